// The parameter tables, the sampler and the packing, all without a branch on a value.
#include "scheme.h"

enum { kCdfEnd = 32767 };

static const uint16_t kCdf640[] = {4643,  13363, 20579, 25843, 29227, 31145,  32103,
                                   32525, 32689, 32745, 32762, 32766, kCdfEnd};
static const uint16_t kCdf976[] = {5638,  15915, 23689, 28571, 31116,  32217,
                                   32613, 32731, 32760, 32766, kCdfEnd};
static const uint16_t kCdf1344[] = {9142, 23462, 30338, 32361, 32725, 32765, kCdfEnd};

bool soft_scheme(SoftScheme* scheme, unsigned set, bool tweaked) {
  static const uint16_t* const kCdfs[] = {kCdf640, kCdf976, kCdf1344};
  if (set >= FRODO_SETS) return false;
  const SoftGenerator shake = tweaked ? kSoftTweakedShake : kSoftShake;
  *scheme = (SoftScheme){
      .cdf = kCdfs[FRODO_LEVEL(set)],
      .n = FRODO_N(set),
      .log_q = FRODO_LOG_Q(set),
      .message_bits = FRODO_SS_BYTES(set) * 8 / (kNbar * kNbar),
      .secret_bytes = FRODO_SS_BYTES(set),
      .hash_rate = FRODO_N(set) == 640 ? kShake128Rate : kShake256Rate,
      .sample_bits = FRODO_N(set) == 1344 ? 4 : 5,
      .generator = FRODO_USES_AES(set) ? kSoftAes : shake,
      .salt_bytes = FRODO_SALT_BYTES(set),
      .seed_se_bytes = FRODO_SEED_SE_BYTES(set),
  };
  return true;
}

void soft_noise_start(SoftShake* noise, const SoftScheme* scheme, uint8_t domain,
                      const uint8_t* seed_se) {
  soft_shake_start(noise, scheme->hash_rate);
  soft_shake_absorb(noise, &domain, 1);
  soft_shake_absorb(noise, seed_se, scheme->seed_se_bytes);
  soft_shake_finish(noise);
}

uint16_t soft_noise_next(SoftShake* noise, const SoftScheme* scheme) {
  const uint32_t word = soft_shake_word(noise);
  const uint32_t negative = word & 1;
  uint32_t magnitude = 0;
  for (const uint16_t* bound = scheme->cdf; *bound != kCdfEnd; ++bound) {
    magnitude += (*bound - (word >> 1)) >> 31;
  }
  return (uint16_t)((magnitude ^ -negative) + negative);
}

void soft_pack(uint8_t* bytes, const uint16_t entries[kNbar], int log_q) {
  uint32_t pending = 0;
  int bits = 0;
  for (int i = 0; i < kNbar; ++i) {
    pending = pending << log_q | (entries[i] & ((1U << log_q) - 1));
    for (bits += log_q; bits >= 8; bits -= 8) *bytes++ = (uint8_t)(pending >> (bits - 8));
  }
}

void soft_unpack(uint16_t entries[kNbar], const uint8_t* bytes, int log_q) {
  uint32_t pending = 0;
  int bits = 0;
  for (int i = 0; i < kNbar; ++i) {
    for (; bits < log_q; bits += 8) pending = pending << 8 | *bytes++;
    bits -= log_q;
    entries[i] = (uint16_t)((pending >> bits) & ((1U << log_q) - 1));
  }
}
