// FrodoKEM in little memory: the three operations, at the settings of the caller's choice.
//
// They use the stack alone, and wipe what they used. An input buffer is only read, and each byte of
// an output is written once and never read. Buffers need no alignment, and must not overlap.
// Each returns 0; or -1, with nothing written, for invalid settings or when randombytes fails.
#pragma once

#include "settings.h"

int soft_keygen(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* pk, uint8_t* sk);
int soft_encaps(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* ct, uint8_t* ss,
                const uint8_t* pk);
int soft_decaps(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* ss,
                const uint8_t* ct, const uint8_t* sk);
