// FrodoKEM's parameter sets, and its rules for single entries: sampling and packing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sets.h"
#include "shake.h"

enum { kNbar = 8, kSeedABytes = 16, kMaxSecretBytes = FRODO_MAX_SS_BYTES, kMaxPackedBytes = 16 };

typedef enum {
  kSoftAes,
  kSoftShake,
  // OUTSIDE THE STANDARD: one SHAKE128 call for each 84 entries of A (BBC23, section 3.5).
  kSoftTweakedShake,
} SoftGenerator;

typedef struct {
  const uint16_t* cdf;  // Ends with 32767.
  uint16_t n;
  uint8_t log_q;         // D, which is also the number of bytes that eight entries pack into.
  uint8_t message_bits;  // B
  uint8_t secret_bytes;  // Of s, u, k, pkh and the shared secret.
  uint8_t hash_rate;
  uint8_t sample_bits;  // Enough for any sample, with its sign.
  uint8_t generator;    // A SoftGenerator.
  uint8_t salt_bytes;
  uint8_t seed_se_bytes;
} SoftScheme;

// Fills in a frodo_set, or returns false. `tweaked` gives a SHAKE set kSoftTweakedShake.
bool soft_scheme(SoftScheme* scheme, unsigned set, bool tweaked);

// Where things lie in the keys and the ciphertext.
static inline int soft_packed_bytes(const SoftScheme* scheme, int entries) {
  return entries / kNbar * scheme->log_q;
}
static inline int soft_pk_bytes(const SoftScheme* scheme) {
  return kSeedABytes + soft_packed_bytes(scheme, scheme->n * kNbar);
}
static inline int soft_sk_s_offset(const SoftScheme* scheme) {
  return scheme->secret_bytes + soft_pk_bytes(scheme);
}
static inline int soft_sk_pkh_offset(const SoftScheme* scheme) {
  return soft_sk_s_offset(scheme) + 2 * scheme->n * kNbar;
}
static inline int soft_ct_salt_offset(const SoftScheme* scheme) {
  return soft_packed_bytes(scheme, (scheme->n + kNbar) * kNbar);
}

// Opens the stream that all of an operation's noise is sampled from.
void soft_noise_start(SoftShake* noise, const SoftScheme* scheme, uint8_t domain,
                      const uint8_t* seed_se);
static inline void soft_noise_skip(SoftShake* noise, int samples) {
  soft_shake_skip(noise, 2 * samples);
}
// The next sample, in two's complement.
uint16_t soft_noise_next(SoftShake* noise, const SoftScheme* scheme);

void soft_pack(uint8_t* bytes, const uint16_t entries[kNbar], int log_q);
void soft_unpack(uint16_t entries[kNbar], const uint8_t* bytes, int log_q);

static inline void soft_copy(uint8_t* to, const uint8_t* from, int count) {
  for (int i = 0; i < count; ++i) to[i] = from[i];
}
