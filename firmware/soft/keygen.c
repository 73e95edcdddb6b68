// B = AS + E, t_k rows at a time, each packed and hashed as soon as it is whole (BBC23, 3.1).
//
// BBC23 holds t_k rows of A while S streams past. Here A streams past a window of S, and only the
// t_k rows of B are held: 16 bytes a row instead of 2n.
#include "keygen.h"

#include "compiler.h"
#include "dsp.h"
#include "matrix_a.h"

enum { kKeygenDomain = 0x5F };

typedef struct {
  const SoftScheme* scheme;
  const uint8_t* seed_se;
  uint8_t seed_a[kSeedABytes];
  // The rows of S from `first` to before `end`. Eight entries of s_bits make s_bits bytes a row.
  uint8_t* s;
  int s_bits;
  int first;
  int end;
  SoftShake e;
} Keygen;

// Samples the window of S. The stream gives S by columns, so all eight are passed through, and it
// ends where E begins. The first time round, which `sk_s` marks, the key and E are set from it.
SOFT_OWN_FRAME void sample_window(Keygen* job, uint8_t* sk_s) {
  const int n = job->scheme->n;
  const int bits = job->s_bits;
  for (int i = 0; i < (job->end - job->first) * bits; ++i) job->s[i] = 0;
  SoftShake noise;
  soft_noise_start(&noise, job->scheme, kKeygenDomain, job->seed_se);
  for (int k = 0; k < kNbar; ++k) {
    soft_noise_skip(&noise, job->first);
    uint8_t* place = &job->s[k * bits / 8];
    const int shift = k * bits % 8;
    for (int j = job->first; j < job->end; ++j, place += bits) {
      const uint32_t entry = soft_noise_next(&noise, job->scheme);
      const uint32_t field = (entry & ((1U << bits) - 1)) << shift;
      place[0] |= (uint8_t)field;
      if (shift + bits > 8) place[1] |= (uint8_t)(field >> 8);
      if (sk_s) {
        sk_s[2 * (k * n + j)] = (uint8_t)entry;
        sk_s[2 * (k * n + j) + 1] = (uint8_t)(entry >> 8);
      }
    }
    soft_noise_skip(&noise, n - job->end);
  }
  if (sk_s) job->e = noise;
}

SOFT_INLINE uint32_t held_entry(const uint8_t* row, int k, int bits) {
  if (bits == 8) return (uint32_t)(int32_t)(int8_t)row[k];
  const int shift = k * bits % 8;
  uint32_t field = row[k * bits / 8];
  if (shift + bits > 8) field |= (uint32_t)row[k * bits / 8 + 1] << 8;
  return (uint32_t)((int32_t)(field << (32 - shift - bits)) >> (32 - bits));
}

// Eight inner products at once, with the sums in registers (HOKG18).
SOFT_INLINE void add_products(uint16_t* b, const uint16_t* a, int count, const uint8_t* s,
                              int bits) {
  uint32_t sums[kNbar];
  SOFT_UNROLL for (int k = 0; k < kNbar; ++k) sums[k] = b[k];
  for (const uint16_t* end = a + count; a != end; a += 2, s += 2 * bits) {
    SOFT_UNROLL for (int k = 0; k < kNbar; ++k) {
      sums[k] += a[0] * held_entry(s, k, bits) + a[1] * held_entry(s + bits, k, bits);
    }
  }
  SOFT_UNROLL for (int k = 0; k < kNbar; ++k) b[k] = (uint16_t)sums[k];
}

#if SOFT_DSP
// The same for S in bytes, two entries of A at a time. There are registers for four sums.
SOFT_INLINE void add_byte_products(uint16_t* b, const uint16_t* a, int count, const uint8_t* s) {
  const SoftPair* const end = (const SoftPair*)(a + count);
  for (int half = 0; half < 2; ++half, b += 4) {
    uint32_t sums[4] = {b[0], b[1], b[2], b[3]};
    const SoftPair* rows = (const SoftPair*)s + half;
    for (const SoftPair* pairs = (const SoftPair*)a; pairs != end; pairs += 2, rows += 8) {
      SOFT_UNROLL for (int i = 0; i < 2; ++i) {
        const uint32_t pair = pairs[i], upper = rows[4 * i], lower = rows[4 * i + 2];
        const uint32_t columns[] = {soft_firsts(upper, lower), soft_seconds(upper, lower)};
        SOFT_UNROLL for (int k = 0; k < 4; ++k) {
          sums[k] = soft_add_dot(sums[k], pair, soft_widen(columns[k / 2], k % 2));
        }
      }
    }
    SOFT_UNROLL for (int k = 0; k < 4; ++k) b[k] = (uint16_t)sums[k];
  }
}
#else
SOFT_INLINE void add_byte_products(uint16_t* b, const uint16_t* a, int count, const uint8_t* s) {
  add_products(b, a, count, s, 8);
}
#endif

SOFT_OWN_FRAME void multiply_chunk(const Keygen* job, uint16_t* b, const SoftA* a) {
  const uint16_t* entries = &a->rows->entries[a->offset];
  const uint8_t* s = &job->s[(a->column - job->first) * job->s_bits];
  switch (job->s_bits) {
    case 4:
      add_products(b, entries, a->count, s, 4);
      break;
    case 5:
      add_products(b, entries, a->count, s, 5);
      break;
    default:
      add_byte_products(b, entries, a->count, s);
  }
}

SOFT_OWN_FRAME void multiply_window(const Keygen* job, uint16_t (*b)[kNbar], int row, int rows) {
  uint32_t aes_keys[soft_a_key_words(job->scheme)];
  SoftARow chunk;
  SoftA a;
  soft_a_start(&a, job->scheme, job->seed_a, aes_keys, &chunk, 1);
  for (int i = 0; i < rows; ++i) {
    soft_a_seek(&a, row + i, job->first, job->end);
    while (soft_a_next(&a)) multiply_chunk(job, b[i], &a);
  }
}

// Visits every window, starting with the one that the rows before left in memory.
static void multiply_rows(Keygen* job, const SoftSettings* settings, uint16_t (*b)[kNbar], int row,
                          int rows, uint8_t* sk_s) {
  const int n = job->scheme->n;
  for (int done = 0; done < n; done += job->end - job->first) {
    if (done > 0 || row == 0) {
      job->end = job->first > 0 ? job->first : n;
      job->first = soft_window_first(settings, job->end);
      sample_window(job, row == 0 ? sk_s : 0);
    }
    multiply_window(job, b, row, rows);
  }
}

void soft_make_keys(const SoftScheme* scheme, const SoftSettings* settings, uint8_t* pk,
                    uint8_t* sk, const uint8_t* random) {
  _Alignas(uint32_t) uint8_t s[settings->window * settings->s_bits];
  uint16_t b[settings->t_k][kNbar];
  Keygen job;
  job.scheme = scheme;
  job.seed_se = random + scheme->secret_bytes;
  job.s = s;
  job.s_bits = settings->s_bits;
  job.first = 0;

  SoftShake hash;
  soft_shake_start(&hash, scheme->hash_rate);
  soft_shake_absorb(&hash, job.seed_se + scheme->seed_se_bytes, kSeedABytes);
  soft_shake_finish(&hash);
  soft_shake_squeeze(&hash, job.seed_a, kSeedABytes);

  uint8_t* const sk_pk = sk + scheme->secret_bytes;
  soft_copy(sk, random, scheme->secret_bytes);
  soft_copy(sk_pk, job.seed_a, kSeedABytes);
  soft_copy(pk, job.seed_a, kSeedABytes);
  soft_shake_start(&hash, scheme->hash_rate);
  soft_shake_absorb(&hash, job.seed_a, kSeedABytes);

  for (int row = 0; row < scheme->n; row += settings->t_k) {
    const int rows = scheme->n - row < settings->t_k ? scheme->n - row : settings->t_k;
    for (int i = 0; i < rows; ++i) {
      for (int k = 0; k < kNbar; ++k) b[i][k] = 0;
    }
    multiply_rows(&job, settings, b, row, rows, sk + soft_sk_s_offset(scheme));
    for (int i = 0; i < rows; ++i) {
      for (int k = 0; k < kNbar; ++k) b[i][k] += soft_noise_next(&job.e, scheme);
      uint8_t packed[kMaxPackedBytes];
      soft_pack(packed, b[i], scheme->log_q);
      const int offset = kSeedABytes + (row + i) * scheme->log_q;
      soft_copy(pk + offset, packed, scheme->log_q);
      soft_copy(sk_pk + offset, packed, scheme->log_q);
      soft_shake_absorb(&hash, packed, scheme->log_q);
    }
  }
  soft_shake_finish(&hash);
  soft_shake_squeeze(&hash, sk + soft_sk_pkh_offset(scheme), scheme->secret_bytes);
}
