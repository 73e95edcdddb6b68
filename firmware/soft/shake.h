// SHAKE128 and SHAKE256 (FIPS 202) as streams. Copying one by assignment forks it.
#pragma once

#include <stdint.h>

#include "keccak.h"

enum { kShake128Rate = 168, kShake256Rate = 136 };

typedef struct {
  union {
    uint64_t lanes[kKeccakLanes];
    uint16_t words[4 * kKeccakLanes];
    uint8_t bytes[8 * kKeccakLanes];
  };
  int32_t rate;
  int32_t position;
} SoftShake;

void soft_shake_start(SoftShake* shake, int rate);
void soft_shake_absorb(SoftShake* shake, const uint8_t* bytes, int count);
// Ends the input; the calls below may follow.
void soft_shake_finish(SoftShake* shake);
void soft_shake_squeeze(SoftShake* shake, uint8_t* bytes, int count);
void soft_shake_skip(SoftShake* shake, int bytes);

// The next two bytes of output, little-endian. An even number must have been taken so far.
static inline uint16_t soft_shake_word(SoftShake* shake) {
  if (shake->position == shake->rate) {
    soft_keccak(shake->lanes);
    shake->position = 0;
  }
  const uint16_t word = shake->words[(uint32_t)shake->position / 2];
  shake->position += 2;
  return word;
}
