// AES-128 (FIPS 197) on the blocks that make A. It looks up tables, so its key must be public.
#pragma once

#include <stdint.h>

enum { kAesKeyWords = 44, kAesBlockEntries = 8 };

void soft_aes_expand(uint32_t keys[kAesKeyWords], const uint8_t key[16]);

// Encrypts `row || column || zeros` for `blocks` columns eight apart, into four words each.
void soft_aes_row(uint32_t* out, const uint32_t keys[kAesKeyWords], int row, int column,
                  int blocks);
