// The encryption inside encapsulation and decapsulation.
#pragma once

#include "settings.h"

typedef struct {
  const SoftScheme* scheme;
  const SoftSettings* settings;
  const uint8_t* pk;
  const uint8_t* seed_se;
  const uint8_t* message;
  // Encapsulation: c1 || c2 is written to `ct` and absorbed by `hash`.
  uint8_t* ct;
  SoftShake* hash;
  // Decapsulation, where those are null: it is compared, and differing bits gather here.
  const uint8_t* received;
  uint32_t difference;
} SoftEncryption;

void soft_encrypt(SoftEncryption* job);
