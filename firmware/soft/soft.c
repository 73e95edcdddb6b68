// The KEM around the encryption, and the wiping of the stack after each operation.
#include "soft.h"

#include "compiler.h"
#include "encrypt.h"
#include "kem.h"
#include "keygen.h"

// seedSE || k
typedef uint8_t Seeds[3 * kMaxSecretBytes];

static void derive(Seeds seeds, SoftShake* hash, const SoftScheme* scheme, const uint8_t* pkh,
                   const uint8_t* message, const uint8_t* salt) {
  soft_shake_start(hash, scheme->hash_rate);
  soft_shake_absorb(hash, pkh, scheme->secret_bytes);
  soft_shake_absorb(hash, message, scheme->secret_bytes);
  soft_shake_absorb(hash, salt, scheme->salt_bytes);
  soft_shake_finish(hash);
  soft_shake_squeeze(hash, seeds, scheme->seed_se_bytes + scheme->secret_bytes);
}

// Absorbs the last of a hash's input, and gives its digest.
static void conclude(uint8_t* digest, SoftShake* hash, const SoftScheme* scheme,
                     const uint8_t* last, int count) {
  soft_shake_absorb(hash, last, count);
  soft_shake_finish(hash);
  soft_shake_squeeze(hash, digest, scheme->secret_bytes);
}

SOFT_OWN_FRAME int keygen(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* pk,
                          uint8_t* sk) {
  uint8_t random[FRODO_MAX_RANDOM_BYTES];
  if (randombytes(random, scheme->secret_bytes + scheme->seed_se_bytes + kSeedABytes)) return -1;
  soft_make_keys(scheme, settings, pk, sk, random);
  return 0;
}

SOFT_OWN_FRAME int encaps(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* ct,
                          uint8_t* ss, const uint8_t* pk) {
  uint8_t random[3 * kMaxSecretBytes];  // u || salt
  if (randombytes(random, scheme->secret_bytes + scheme->salt_bytes)) return -1;
  const uint8_t* salt = random + scheme->secret_bytes;
  Seeds seeds;
  SoftShake hash;
  soft_shake_start(&hash, scheme->hash_rate);
  conclude(seeds, &hash, scheme, pk, soft_pk_bytes(scheme));
  derive(seeds, &hash, scheme, /*pkh=*/seeds, random, salt);

  soft_shake_start(&hash, scheme->hash_rate);
  soft_encrypt(&(SoftEncryption){scheme, settings, pk, seeds, random, .ct = ct, .hash = &hash});
  soft_copy(ct + soft_ct_salt_offset(scheme), salt, scheme->salt_bytes);
  soft_shake_absorb(&hash, salt, scheme->salt_bytes);
  conclude(ss, &hash, scheme, seeds + scheme->seed_se_bytes, scheme->secret_bytes);
  return 0;
}

// Decodes C - B'S, a row at a time, from where they lie, and derives the seeds from that message.
SOFT_OWN_FRAME void decrypt(uint8_t* message, Seeds seeds, const SoftScheme* scheme,
                            const uint8_t* ct, const uint8_t* sk) {
  const int n = scheme->n;
  const int bits = scheme->message_bits;
  const int dropped = scheme->log_q - bits;
  for (int row = 0; row < kNbar; ++row) {
    uint16_t m[kNbar];
    soft_unpack(m, ct + soft_packed_bytes(scheme, (n + row) * kNbar), scheme->log_q);
    for (int column = 0; column < n; column += kNbar) {
      uint16_t b[kNbar];
      soft_unpack(b, ct + soft_packed_bytes(scheme, row * n + column), scheme->log_q);
      for (int k = 0; k < kNbar; ++k) {
        const uint8_t* s = &sk[soft_sk_s_offset(scheme) + 2 * (k * n + column)];
        SOFT_UNROLL for (int j = 0; j < kNbar; ++j, s += 2) {
          m[k] -= (uint16_t)(b[j] * (s[0] | (uint32_t)s[1] << 8));
        }
      }
    }
    uint32_t decoded = 0;
    for (int k = 0; k < kNbar; ++k) {
      decoded |= ((m[k] + (1U << (dropped - 1))) >> dropped & ((1U << bits) - 1)) << k * bits;
    }
    for (int i = 0; i < bits; ++i) message[row * bits + i] = (uint8_t)(decoded >> 8 * i);
  }
  SoftShake hash;
  derive(seeds, &hash, scheme, sk + soft_sk_pkh_offset(scheme), message,
         ct + soft_ct_salt_offset(scheme));
}

// Hashes the ciphertext with k, or with s if any of the eight bits of `difference` is set.
SOFT_OWN_FRAME void accept_or_reject(uint8_t* ss, const SoftScheme* scheme, const uint8_t* ct,
                                     uint8_t* k, const uint8_t* s, uint32_t difference) {
  // Volatile, so that no compiler can see that the mask has two values and branch on it.
  const volatile uint8_t reject = (uint8_t)(-difference >> 8);
  for (int i = 0; i < scheme->secret_bytes; ++i) k[i] ^= reject & (k[i] ^ s[i]);
  SoftShake hash;
  soft_shake_start(&hash, scheme->hash_rate);
  soft_shake_absorb(&hash, ct, soft_ct_salt_offset(scheme) + scheme->salt_bytes);
  conclude(ss, &hash, scheme, k, scheme->secret_bytes);
}

SOFT_OWN_FRAME void decaps(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* ss,
                           const uint8_t* ct, const uint8_t* sk) {
  uint8_t message[kMaxSecretBytes];
  Seeds seeds;
  decrypt(message, seeds, scheme, ct, sk);
  SoftEncryption again = {scheme, settings, sk + scheme->secret_bytes,
                          seeds,  message,  .received = ct};
  soft_encrypt(&again);
  accept_or_reject(ss, scheme, ct, seeds + scheme->seed_se_bytes, sk, again.difference);
}

// Clears the frames that an operation has just left, with the registers that were spilled in them.
SOFT_CLEARS_REGISTERS SOFT_OWN_FRAME void wipe_stack(int bytes) {
  const int words = bytes / 4;
  volatile uint32_t dead[words];
  for (volatile uint32_t* word = dead; word != dead + words; ++word) *word = 0;
}

int soft_keygen(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* pk, uint8_t* sk) {
  if (!soft_settings_valid(scheme, kSoftKeygen, settings)) return -1;
  const int status = keygen(scheme, settings, pk, sk);
  wipe_stack(soft_stack_bytes(scheme, kSoftKeygen, settings));
  return status;
}

int soft_encaps(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* ct, uint8_t* ss,
                const uint8_t* pk) {
  if (!soft_settings_valid(scheme, kSoftEncaps, settings)) return -1;
  const int status = encaps(scheme, settings, ct, ss, pk);
  wipe_stack(soft_stack_bytes(scheme, kSoftEncaps, settings));
  return status;
}

int soft_decaps(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* ss,
                const uint8_t* ct, const uint8_t* sk) {
  if (!soft_settings_valid(scheme, kSoftDecaps, settings)) return -1;
  decaps(scheme, settings, ss, ct, sk);
  wipe_stack(soft_stack_bytes(scheme, kSoftDecaps, settings));
  return 0;
}
