// B' = S'A + E' and C = S'B + E'' + message, a tile of B' at a time (BBC23, 3.2 and 3.3).
//
// A tile is t_ed + 1 rows by one window of columns. No row of S' is held: each is a fork of the
// noise stream, which keeps step with the rows of A.
#include "encrypt.h"

#include "compiler.h"
#include "dsp.h"
#include "matrix_a.h"

enum { kEncryptDomain = 0x96 };

typedef struct {
  int row;
  int rows;
  int first;
  int end;
  SoftShake* s;           // One stream for each row.
  uint16_t* sums[kNbar];  // Each row's entry in column `first`.
  uint16_t v[kNbar][kNbar];
} Tile;

// Packs entries that start at `index` in B' || C, and sends them on.
static void emit(SoftEncryption* job, int index, const uint16_t* entries, int count) {
  const int log_q = job->scheme->log_q;
  int offset = soft_packed_bytes(job->scheme, index);
  for (int i = 0; i < count; i += kNbar, offset += log_q) {
    uint8_t packed[kMaxPackedBytes];
    soft_pack(packed, entries + i, log_q);
    if (job->ct) {
      soft_copy(job->ct + offset, packed, log_q);
      soft_shake_absorb(job->hash, packed, log_q);
    } else {
      for (int j = 0; j < log_q; ++j) job->difference |= packed[j] ^ job->received[offset + j];
    }
  }
}

// One walk along the noise forks the rows of S' and fills the tile with E'. The last tile's walk
// ends where E'' begins.
SOFT_OWN_FRAME void start_tile(const SoftEncryption* job, Tile* tile) {
  const SoftScheme* scheme = job->scheme;
  const int n = scheme->n;
  const int width = tile->end - tile->first;
  SoftShake noise;
  soft_noise_start(&noise, scheme, kEncryptDomain, job->seed_se);
  for (int k = 0; k < tile->rows; ++k) {
    soft_noise_skip(&noise, k == 0 ? tile->row * n : n);
    tile->s[k] = noise;
  }
  for (int k = 0; k < tile->rows; ++k) {
    soft_noise_skip(&noise, k == 0 ? (kNbar + 1 - tile->rows) * n + tile->first : n - width);
    for (int j = 0; j < width; ++j) tile->sums[k][j] = soft_noise_next(&noise, scheme);
  }
  if (tile->row + tile->rows < kNbar || tile->end < n) return;
  for (int k = 0; k < kNbar; ++k) {
    for (int j = 0; j < kNbar; ++j) tile->v[k][j] += soft_noise_next(&noise, scheme);
  }
}

// The row-by-chunk product: `height` rows of A into `rows` rows of B', with S' in registers.
#if SOFT_DSP
SOFT_INLINE void add_products(uint16_t* const* tile_sums, int column, uint16_t (*s)[kTallChunk],
                              const SoftA* a, int height, int rows) {
  enum { kRowPairs = sizeof(SoftARow) / sizeof(SoftPair) };
  uint16_t* sums[2];
  uint32_t factors[2][2];
  SOFT_UNROLL for (int k = 0; k < rows; ++k) {
    sums[k] = tile_sums[k] + column;
    factors[k][0] = height == 1 ? s[k][0] : soft_firsts(s[k][0], s[k][1]);
    factors[k][1] = height == 1 ? 0 : soft_firsts(s[k][2], s[k][3]);
  }
  const SoftPair* pairs = (const SoftPair*)&a->rows->entries[a->offset];
  for (const SoftPair* const end = pairs + a->count / 2; pairs != end; pairs += 2) {
    SOFT_UNROLL for (int step = 0; step < 2; ++step) {
      uint32_t held[kTallChunk];
      SOFT_UNROLL for (int i = 0; i < height; ++i) held[i] = pairs[i * kRowPairs + step];
      if (height == 1) {  // Two columns at once.
        SOFT_UNROLL for (int k = 0; k < rows; ++k) {
          SoftPair* const sum = (SoftPair*)sums[k] + step;
          *sum = soft_add_pairs(*sum, soft_firsts(soft_first_times(held[0], factors[k][0]),
                                                  soft_second_times(held[0], factors[k][0])));
        }
        continue;
      }
      SOFT_UNROLL for (int j = 0; j < 2; ++j) {  // Two rows of A at once, down each column.
        const uint32_t upper = j ? soft_seconds(held[0], held[1]) : soft_firsts(held[0], held[1]);
        const uint32_t lower = j ? soft_seconds(held[2], held[3]) : soft_firsts(held[2], held[3]);
        SOFT_UNROLL for (int k = 0; k < rows; ++k) {
          uint16_t* const sum = &sums[k][2 * step + j];
          *sum = (uint16_t)soft_add_dot(soft_add_dot(*sum, upper, factors[k][0]), lower,
                                        factors[k][1]);
        }
      }
    }
    SOFT_UNROLL for (int k = 0; k < rows; ++k) sums[k] += 4;
  }
}
#else
SOFT_INLINE void add_products(uint16_t* const* tile_sums, int column, uint16_t (*s)[kTallChunk],
                              const SoftA* a, int height, int rows) {
  uint16_t* sums[2];
  uint32_t factors[2][kTallChunk];
  SOFT_UNROLL for (int k = 0; k < rows; ++k) {
    sums[k] = tile_sums[k] + column;
    SOFT_UNROLL for (int i = 0; i < height; ++i) factors[k][i] = s[k][i];
  }
  const SoftARow* chunk = a->rows;
  for (int j = a->offset, end = a->offset + a->count; j != end; j += 4) {
    SOFT_UNROLL for (int step = 0; step < 4; ++step) {
      uint32_t entries[kTallChunk];
      SOFT_UNROLL for (int i = 0; i < height; ++i) entries[i] = chunk[i].entries[j + step];
      SOFT_UNROLL for (int k = 0; k < rows; ++k) {
        uint32_t sum = *sums[k];
        SOFT_UNROLL for (int i = 0; i < height; ++i) sum += factors[k][i] * entries[i];
        *sums[k]++ = (uint16_t)sum;
      }
    }
  }
}
#endif

SOFT_OWN_FRAME void multiply_chunk(const Tile* tile, uint16_t (*s)[kTallChunk], const SoftA* a) {
  const int column = a->column - tile->first;
  for (int k = 0; k < tile->rows; k += 2) {
    const bool pair = k + 1 < tile->rows;
    if (a->row_count == kTallChunk) {
      if (pair) add_products(tile->sums + k, column, s + k, a, kTallChunk, 2);
      if (!pair) add_products(tile->sums + k, column, s + k, a, kTallChunk, 1);
    } else {
      if (pair) add_products(tile->sums + k, column, s + k, a, 1, 2);
      if (!pair) add_products(tile->sums + k, column, s + k, a, 1, 1);
    }
  }
}

// S'B rides along with the first window, while the same entries of S' are at hand.
SOFT_OWN_FRAME void multiply_b(const SoftEncryption* job, Tile* tile, uint16_t (*s)[kTallChunk],
                               int row) {
  const int log_q = job->scheme->log_q;
  for (int i = 0; i < job->settings->chunk_rows; ++i) {
    uint16_t b[kNbar];
    soft_unpack(b, &job->pk[kSeedABytes + (row + i) * log_q], log_q);
    for (int k = 0; k < tile->rows; ++k) {
      SOFT_UNROLL for (int j = 0; j < kNbar; ++j) {
        tile->v[tile->row + k][j] += (uint16_t)((uint32_t)s[k][i] * b[j]);
      }
    }
  }
}

SOFT_OWN_FRAME void multiply_tile(const SoftEncryption* job, Tile* tile) {
  const int height = job->settings->chunk_rows;
  uint32_t aes_keys[soft_a_key_words(job->scheme)];
  SoftARow chunk[height];
  SoftA a;
  soft_a_start(&a, job->scheme, job->pk, aes_keys, chunk, height);
  for (int row = 0; row < job->scheme->n; row += height) {
    uint16_t s[kNbar][kTallChunk];
    for (int k = 0; k < tile->rows; ++k) {
      for (int i = 0; i < height; ++i) s[k][i] = soft_noise_next(&tile->s[k], job->scheme);
    }
    if (tile->first == 0) multiply_b(job, tile, s, row);
    soft_a_seek(&a, row, tile->first, tile->end);
    while (soft_a_next(&a)) multiply_chunk(tile, s, &a);
  }
}

static void encode(const SoftEncryption* job, uint16_t (*v)[kNbar]) {
  const int bits = job->scheme->message_bits;
  for (int k = 0, i = 0; k < kNbar; ++k) {
    for (int j = 0; j < kNbar; ++j) {
      for (int place = job->scheme->log_q - bits; place < job->scheme->log_q; ++place, ++i) {
        v[k][j] += (uint16_t)((job->message[i / 8] >> i % 8 & 1) << place);
      }
    }
  }
}

// Makes the rows of one pass. Those that are hashed must leave in order, so only the first leaves
// with its window and the others wait whole.
static void make_rows(SoftEncryption* job, Tile* tile, uint16_t* held) {
  const int n = job->scheme->n;
  const int window = job->settings->window;
  const int leaving = job->ct ? 1 : tile->rows;
  for (tile->end = (n - 1) % window + 1; tile->end <= n; tile->end += window) {
    tile->first = soft_window_first(job->settings, tile->end);
    for (int k = 0; k < tile->rows; ++k) {
      tile->sums[k] = &held[k < leaving ? k * window : window + (k - 1) * n + tile->first];
    }
    start_tile(job, tile);
    multiply_tile(job, tile);
    for (int k = 0; k < leaving; ++k) {
      emit(job, (tile->row + k) * n + tile->first, tile->sums[k], tile->end - tile->first);
    }
  }
  emit(job, (tile->row + leaving) * n, held + window, (tile->rows - leaving) * n);
}

void soft_encrypt(SoftEncryption* job) {
  const int rows = job->settings->t_ed + 1;
  _Alignas(uint32_t) uint16_t
      held[soft_held_entries(job->scheme, job->ct ? kSoftEncaps : kSoftDecaps, job->settings)];
  SoftShake s[rows];
  Tile tile = {.s = s};
  encode(job, tile.v);
  for (tile.row = 0; tile.row < kNbar; tile.row += rows) {
    tile.rows = kNbar - tile.row < rows ? kNbar - tile.row : rows;
    make_rows(job, &tile, held);
  }
  for (int k = 0; k < kNbar; ++k) emit(job, (job->scheme->n + k) * kNbar, tile.v[k], kNbar);
}
