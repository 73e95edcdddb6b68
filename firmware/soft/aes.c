// AES-128 by four tables of 1 kB, which are constant and so live in flash.
//
// Neighbouring blocks of a row differ in one byte, the low one of the column number. That byte
// reaches one look-up of the first round and four of the second, so the other 27 are made once.
#include "aes.h"

#include "compiler.h"

// clang-format off
#define SBOX(X) \
  X(0x63) X(0x7C) X(0x77) X(0x7B) X(0xF2) X(0x6B) X(0x6F) X(0xC5) X(0x30) X(0x01) X(0x67) X(0x2B) \
  X(0xFE) X(0xD7) X(0xAB) X(0x76) X(0xCA) X(0x82) X(0xC9) X(0x7D) X(0xFA) X(0x59) X(0x47) X(0xF0) \
  X(0xAD) X(0xD4) X(0xA2) X(0xAF) X(0x9C) X(0xA4) X(0x72) X(0xC0) X(0xB7) X(0xFD) X(0x93) X(0x26) \
  X(0x36) X(0x3F) X(0xF7) X(0xCC) X(0x34) X(0xA5) X(0xE5) X(0xF1) X(0x71) X(0xD8) X(0x31) X(0x15) \
  X(0x04) X(0xC7) X(0x23) X(0xC3) X(0x18) X(0x96) X(0x05) X(0x9A) X(0x07) X(0x12) X(0x80) X(0xE2) \
  X(0xEB) X(0x27) X(0xB2) X(0x75) X(0x09) X(0x83) X(0x2C) X(0x1A) X(0x1B) X(0x6E) X(0x5A) X(0xA0) \
  X(0x52) X(0x3B) X(0xD6) X(0xB3) X(0x29) X(0xE3) X(0x2F) X(0x84) X(0x53) X(0xD1) X(0x00) X(0xED) \
  X(0x20) X(0xFC) X(0xB1) X(0x5B) X(0x6A) X(0xCB) X(0xBE) X(0x39) X(0x4A) X(0x4C) X(0x58) X(0xCF) \
  X(0xD0) X(0xEF) X(0xAA) X(0xFB) X(0x43) X(0x4D) X(0x33) X(0x85) X(0x45) X(0xF9) X(0x02) X(0x7F) \
  X(0x50) X(0x3C) X(0x9F) X(0xA8) X(0x51) X(0xA3) X(0x40) X(0x8F) X(0x92) X(0x9D) X(0x38) X(0xF5) \
  X(0xBC) X(0xB6) X(0xDA) X(0x21) X(0x10) X(0xFF) X(0xF3) X(0xD2) X(0xCD) X(0x0C) X(0x13) X(0xEC) \
  X(0x5F) X(0x97) X(0x44) X(0x17) X(0xC4) X(0xA7) X(0x7E) X(0x3D) X(0x64) X(0x5D) X(0x19) X(0x73) \
  X(0x60) X(0x81) X(0x4F) X(0xDC) X(0x22) X(0x2A) X(0x90) X(0x88) X(0x46) X(0xEE) X(0xB8) X(0x14) \
  X(0xDE) X(0x5E) X(0x0B) X(0xDB) X(0xE0) X(0x32) X(0x3A) X(0x0A) X(0x49) X(0x06) X(0x24) X(0x5C) \
  X(0xC2) X(0xD3) X(0xAC) X(0x62) X(0x91) X(0x95) X(0xE4) X(0x79) X(0xE7) X(0xC8) X(0x37) X(0x6D) \
  X(0x8D) X(0xD5) X(0x4E) X(0xA9) X(0x6C) X(0x56) X(0xF4) X(0xEA) X(0x65) X(0x7A) X(0xAE) X(0x08) \
  X(0xBA) X(0x78) X(0x25) X(0x2E) X(0x1C) X(0xA6) X(0xB4) X(0xC6) X(0xE8) X(0xDD) X(0x74) X(0x1F) \
  X(0x4B) X(0xBD) X(0x8B) X(0x8A) X(0x70) X(0x3E) X(0xB5) X(0x66) X(0x48) X(0x03) X(0xF6) X(0x0E) \
  X(0x61) X(0x35) X(0x57) X(0xB9) X(0x86) X(0xC1) X(0x1D) X(0x9E) X(0xE1) X(0xF8) X(0x98) X(0x11) \
  X(0x69) X(0xD9) X(0x8E) X(0x94) X(0x9B) X(0x1E) X(0x87) X(0xE9) X(0xCE) X(0x55) X(0x28) X(0xDF) \
  X(0x8C) X(0xA1) X(0x89) X(0x0D) X(0xBF) X(0xE6) X(0x42) X(0x68) X(0x41) X(0x99) X(0x2D) X(0x0F) \
  X(0xB0) X(0x54) X(0xBB) X(0x16)
// clang-format on

#define TWICE(s) (((s) << 1 ^ ((s) >> 7) * 0x11BU))
#define COLUMN(a, b, c, d) ((uint32_t)(a) | (b) << 8 | (c) << 16 | (uint32_t)(d) << 24),
#define PLAIN(s) (s),
#define MIXED_0(s) COLUMN(TWICE(s), s, s, TWICE(s) ^ (s))
#define MIXED_1(s) COLUMN(TWICE(s) ^ (s), TWICE(s), s, s)
#define MIXED_2(s) COLUMN(s, TWICE(s) ^ (s), TWICE(s), s)
#define MIXED_3(s) COLUMN(s, s, TWICE(s) ^ (s), TWICE(s))

static const uint8_t kSbox[256] = {SBOX(PLAIN)};
static const uint32_t kMixed0[256] = {SBOX(MIXED_0)};
static const uint32_t kMixed1[256] = {SBOX(MIXED_1)};
static const uint32_t kMixed2[256] = {SBOX(MIXED_2)};
static const uint32_t kMixed3[256] = {SBOX(MIXED_3)};

enum { kRounds = 10, kColumns = 4 };

typedef struct {
  uint32_t column[kColumns];
} State;

// What byte `row` of a column adds to the next state, after SubBytes and MixColumns. Scaling the
// index as it is cut out saves a shift that compilers do not find.
SOFT_INLINE uint32_t mixed(uint32_t column, int row) {
  const uint32_t* const tables[] = {kMixed0, kMixed1, kMixed2, kMixed3};
  const uint32_t offset = (row == 0 ? column << 2 : column >> (8 * row - 2)) & 0x3FC;
  return *(const uint32_t*)((const uint8_t*)tables[row] + offset);
}

SOFT_INLINE uint32_t substituted(uint32_t column, int row) {
  return (uint32_t)kSbox[(column >> 8 * row) & 0xFF] << 8 * row;
}

SOFT_INLINE State make_round(State from, const uint32_t* keys, int round) {
  State to;
  SOFT_UNROLL for (int c = 0; c < kColumns; ++c) {
    to.column[c] = keys[kColumns * round + c];
    SOFT_UNROLL for (int row = 0; row < 4; ++row) {
      const uint32_t shifted = from.column[(c + row) % kColumns];
      to.column[c] ^= round < kRounds ? mixed(shifted, row) : substituted(shifted, row);
    }
  }
  return to;
}

// Adds to a state, or takes from it, all that column 2 of the state before it contributes.
SOFT_INLINE State toggle_column_2(State state, uint32_t before) {
  SOFT_UNROLL for (int row = 0; row < 4; ++row) {
    state.column[(6 - row) % kColumns] ^= mixed(before, row);
  }
  return state;
}

void soft_aes_expand(uint32_t keys[kAesKeyWords], const uint8_t key[16]) {
  for (int i = 0; i < kColumns; ++i, key += 4) {
    keys[i] = key[0] | key[1] << 8 | key[2] << 16 | (uint32_t)key[3] << 24;
  }
  uint32_t constant = 1;
  for (int i = kColumns; i < kAesKeyWords; ++i) {
    uint32_t word = keys[i - 1];
    if (i % kColumns == 0) {
      word = word >> 8 | word << 24;
      word = substituted(word, 0) ^ substituted(word, 1) ^ substituted(word, 2) ^
             substituted(word, 3) ^ constant;
      constant = TWICE(constant);
    }
    keys[i] = keys[i - kColumns] ^ word;
  }
}

void soft_aes_row(uint32_t* out, const uint32_t keys[kAesKeyWords], int row, int column,
                  int blocks) {
  const uint32_t* const end = &out[kColumns * blocks];
  uint32_t counter = (uint32_t)row | (uint32_t)column << 16;
  while (out != end) {
    const State first =
        make_round((State){{counter ^ keys[0], keys[1], keys[2], keys[3]}}, keys, 1);
    const State fixed_second = toggle_column_2(make_round(first, keys, 2), first.column[2]);
    const uint32_t fixed_first = first.column[2] ^ mixed(counter ^ keys[0], 2);
    do {
      State state = toggle_column_2(fixed_second, fixed_first ^ mixed(counter ^ keys[0], 2));
      SOFT_UNROLL for (int round = 3; round <= kRounds; ++round) {
        state = make_round(state, keys, round);
      }
      SOFT_UNROLL for (int c = 0; c < kColumns; ++c)* out++ = state.column[c];
      counter += kAesBlockEntries << 16;
    } while (out != end && (counter & 0xFF0000) != 0);
  }
}
