// The Keccak-f[1600] permutation (FIPS 202).
#pragma once

#include <stdint.h>

enum { kKeccakLanes = 25 };

void soft_keccak(uint64_t lanes[kKeccakLanes]);
