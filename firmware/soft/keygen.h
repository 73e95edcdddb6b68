// Key generation.
#pragma once

#include "settings.h"

// `random` is s || seedSE || z. Leaves secrets on the dead stack, for the caller to wipe.
void soft_make_keys(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* pk,
                    uint8_t* sk, const uint8_t* random);
