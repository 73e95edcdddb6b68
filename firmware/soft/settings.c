// The laws of memory and time, and the search that uses them.
#include "settings.h"

#include "matrix_a.h"

// Cycles, counted in the compiled loops. On RV32IM, each instruction is taken as one.
#ifdef __arm__
#define CYCLES(rv32im, cortex_m4) (cortex_m4)
#else
#define CYCLES(rv32im, cortex_m4) (rv32im)
#endif
enum {
  kPermutation = CYCLES(13200, 16240),
  kAesEntry = CYCLES(89, 96),
  kSample = CYCLES(110, 140),
  kColumnOfBytes = CYCLES(28, 18),  // Keygen: one entry of A times eight of S.
  kColumnPacked = CYCLES(46, 40),
  kTallProduct = CYCLES(3, 2),  // Encryption: one entry of A times one of S'.
  kFlatProduct = CYCLES(5, 4),
  kChunkSetUp = CYCLES(250, 350),
  kTileSetUp = 900,
};

// The stack that each operation takes beside its sponges and arrays, as GCC 12 compiles it for
// RV32IM and the Cortex-M4, with a little to spare.
static const uint16_t kFrameBytes[] = {
    [kSoftKeygen] = 720, [kSoftEncaps] = 1072, [kSoftDecaps] = 992};

// Room for the larger frames of another compiler, CPU or set of flags, so that the wipe reaches
// them.
#ifndef SOFT_FRAME_MARGIN_BYTES
#define SOFT_FRAME_MARGIN_BYTES 1024
#endif

// Where S is held whole, more rows than this at a time gain under a thousandth.
enum { kAmpleRows = 16 };

static int ceiling(int a, int b) { return (a + b - 1) / b; }
static int aligned(int bytes) { return (bytes + 15) & ~15; }

bool soft_settings_valid(const SoftScheme* scheme, SoftOperation operation,
                         const SoftSettings* settings) {
  if (settings->window < 1 || settings->window > scheme->n || settings->window % 8) return false;
  if (operation == kSoftKeygen) {
    return settings->t_k >= 1 && settings->t_k <= scheme->n &&
           (settings->s_bits == 8 || settings->s_bits == scheme->sample_bits);
  }
  return settings->t_ed < kNbar &&
         (settings->chunk_rows == 1 || settings->chunk_rows == kTallChunk);
}

int soft_stack_bytes(const SoftScheme* scheme, SoftOperation operation,
                     const SoftSettings* settings) {
  const int sponge = sizeof(SoftShake);
  const int fixed =
      kFrameBytes[operation] + SOFT_FRAME_MARGIN_BYTES + aligned(4 * soft_a_key_words(scheme));
  if (operation == kSoftKeygen) {  // Sponges: A or S, E, and the hash of the key.
    return fixed + 3 * sponge + aligned(settings->window * settings->s_bits) +
           2 * kNbar * settings->t_k;
  }
  const int sponges = settings->chunk_rows + settings->t_ed + 1 + (operation == kSoftEncaps);
  return fixed + sponges * sponge + 2 * soft_held_entries(scheme, operation, settings);
}

// One row of A, made window by window.
static uint32_t row_cost(const SoftScheme* scheme, const SoftSettings* settings) {
  uint32_t cost = scheme->generator == kSoftAes ? kAesEntry * scheme->n : 0;
  for (int end = scheme->n; end > 0; end -= settings->window) {
    const int first = soft_window_first(settings, end);
    if (scheme->generator == kSoftAes) {
      cost += kChunkSetUp * ceiling(end - first, kAesChunk);
    } else {
      const int chunks = ceiling(end, kShakeChunk) - first / kShakeChunk;
      const int skipped = scheme->generator == kSoftShake ? first / kShakeChunk : 0;
      cost += (kPermutation + kChunkSetUp) * chunks + kPermutation * skipped;
    }
  }
  return cost;
}

uint64_t soft_estimate(const SoftScheme* scheme, SoftOperation operation,
                       const SoftSettings* settings) {
  const uint64_t n = scheme->n;
  const uint64_t squeeze = 2 * kPermutation / scheme->hash_rate;  // For one entry; a hash is alike.
  const uint64_t windows = ceiling(scheme->n, settings->window);
  const uint64_t a = n * row_cost(scheme, settings);
  if (operation == kSoftKeygen) {
    const uint64_t blocks = ceiling(scheme->n, settings->t_k);
    const uint64_t makings_of_s = 1 + blocks * (windows - 1);
    const uint64_t s = kNbar * (n * squeeze + (uint64_t)kSample * (scheme->n / (int)windows));
    const uint64_t product = n * n * (settings->s_bits == 8 ? kColumnOfBytes : kColumnPacked);
    return a + product + makings_of_s * s + blocks * windows * kTileSetUp +
           kNbar * n * (2 * squeeze + kSample);
  }
  const int rows = settings->t_ed + 1;
  uint64_t total = n * n * kNbar * (settings->chunk_rows == 1 ? kFlatProduct : kTallProduct) +
                   kNbar * n * (windows * (squeeze + kSample) + 2 * squeeze + kSample);
  for (int row = 0; row < kNbar; row += rows) {
    const uint64_t rows_squeezed = kNbar + (row + rows < kNbar ? row + rows : kNbar);
    total += a + windows * rows_squeezed * n * squeeze;
  }
  return total;
}

typedef struct {
  const SoftScheme* scheme;
  SoftOperation operation;
  int stack_bytes;
  SoftSettings* best;
  uint64_t least;
} Search;

static int room(const Search* search, const SoftSettings* settings) {
  return search->stack_bytes - soft_stack_bytes(search->scheme, search->operation, settings);
}

// Tries every window. What memory it leaves goes to t_k.
static void try_windows(Search* search, SoftSettings settings) {
  const int n = search->scheme->n;
  for (int window = n; window > 0; window -= 8) {
    settings.window = (int16_t)window;
    settings.t_k = 1;
    if (room(search, &settings) < 0) continue;
    if (search->operation == kSoftKeygen) {
      const int fitting = 1 + room(search, &settings) / (2 * kNbar);
      const int useful = window == n ? kAmpleRows : n;
      settings.t_k = (int16_t)(fitting < useful ? fitting : useful);
    }
    const uint64_t estimate = soft_estimate(search->scheme, search->operation, &settings);
    if (estimate < search->least) {
      search->least = estimate;
      *search->best = settings;
    }
    if (window == n) return;  // Nothing is made twice that a narrower window would save.
  }
}

bool soft_plan(SoftSettings* best, const SoftScheme* scheme, SoftOperation operation,
               int stack_bytes) {
  Search search = {scheme, operation, stack_bytes, best, UINT64_MAX};
  if (operation == kSoftKeygen) {
    try_windows(&search, (SoftSettings){.s_bits = 8});
    try_windows(&search, (SoftSettings){.s_bits = scheme->sample_bits});
  } else {
    for (int t_ed = 0; t_ed < kNbar; ++t_ed) {
      try_windows(&search, (SoftSettings){.t_ed = (uint8_t)t_ed, .chunk_rows = 1});
      try_windows(&search, (SoftSettings){.t_ed = (uint8_t)t_ed, .chunk_rows = kTallChunk});
    }
  }
  return search.least != UINT64_MAX;
}
