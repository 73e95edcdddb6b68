// Keccak-f[1600] for a 32-bit CPU.
//
// Every loop of a round is unrolled, so its tables fold into the code. On a CPU with no and-not,
// five lanes are kept complemented between rounds, which leaves chi seven NOTs instead of 25
// (Bertoni et al., "Keccak implementation overview", section 2.2).
#include "keccak.h"

#include <stdbool.h>

#include "compiler.h"

enum { kRounds = 24, kSide = 5 };

static const uint64_t kRoundConstants[kRounds] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808A, 0x8000000080008000,
    0x000000000000808B, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008A, 0x0000000000000088, 0x0000000080008009, 0x000000008000000A,
    0x000000008000808B, 0x800000000000008B, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800A, 0x800000008000000A,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static const uint8_t kRho[kSide][kSide] = {
    {0, 1, 62, 28, 27},  {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39},
    {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14},
};

SOFT_INLINE bool complemented(int x, int y) {
#ifdef __arm__
  const uint32_t lanes = 0;
#else
  const uint32_t lanes = 1U << 2 | 1U << 3 | 1U << 7 | 1U << 10 | 1U << 18;
#endif
  return (lanes >> (x + kSide * y)) & 1;
}

SOFT_INLINE bool parity_complemented(int x) {
  return complemented(x, 0) ^ complemented(x, 1) ^ complemented(x, 2) ^ complemented(x, 3) ^
         complemented(x, 4);
}

SOFT_INLINE uint64_t complement_if(bool condition, uint64_t lane) {
  return condition ? ~lane : lane;
}

SOFT_INLINE uint64_t rotate(uint64_t lane, int bits) {
  return lane << bits | lane >> ((64 - bits) % 64);
}

// Theta, rho, pi and chi for plane y of the next state.
SOFT_INLINE void make_plane(uint64_t* plane, int y, const uint64_t* from, const uint64_t* theta) {
  uint64_t lane[kSide];
  bool flipped[kSide];
  SOFT_UNROLL for (int x = 0; x < kSide; ++x) {
    const int column = (x + 3 * y) % kSide;
    lane[x] = rotate(from[column + kSide * x] ^ theta[column], kRho[x][column]);
    flipped[x] = complemented(column, x) ^ parity_complemented((column + 4) % kSide) ^
                 parity_complemented((column + 1) % kSide);
  }
  SOFT_UNROLL for (int x = 0; x < kSide; ++x) {
    const int next = (x + 1) % kSide;
    const int after = (x + 2) % kSide;
    const uint64_t left = complement_if(!flipped[next], lane[next]);
    const uint64_t right = complement_if(flipped[after], lane[after]);
    plane[x] = lane[x] ^ (flipped[x] == complemented(x, y) ? left & right : ~left | ~right);
  }
}

SOFT_INLINE void make_round(uint64_t* to, const uint64_t* from, uint64_t constant) {
  uint64_t parity[kSide];
  uint64_t theta[kSide];
  SOFT_UNROLL for (int x = 0; x < kSide; ++x) {
    parity[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];
    SOFT_FENCE();
  }
  SOFT_UNROLL for (int x = 0; x < kSide; ++x) {
    theta[x] = parity[(x + 4) % kSide] ^ rotate(parity[(x + 1) % kSide], 1);
  }
  SOFT_UNROLL for (int y = 0; y < kSide; ++y) {
    SOFT_FENCE();
    make_plane(&to[kSide * y], y, from, theta);
    if (y == 0) to[0] ^= constant;
  }
}

SOFT_INLINE void toggle_complements(uint64_t* lanes) {
  SOFT_UNROLL for (int i = 0; i < kKeccakLanes; ++i) {
    if (complemented(i % kSide, i / kSide)) lanes[i] = ~lanes[i];
  }
}

void soft_keccak(uint64_t lanes[kKeccakLanes]) {
  uint64_t spare[kKeccakLanes];
  uint64_t* from = lanes;
  uint64_t* to = spare;
  toggle_complements(lanes);
  SOFT_FENCE();
  for (int round = 0; round < kRounds; ++round) {
    make_round(to, from, kRoundConstants[round]);
    uint64_t* const made = to;
    to = from;
    from = made;
  }
  SOFT_FENCE();
  toggle_complements(lanes);
}
