// The public matrix A, made on the fly (HOKG18): a few rows side by side, a chunk at a time.
#pragma once

#include <stdint.h>

#include "aes.h"
#include "scheme.h"

enum { kShakeChunk = kShake128Rate / 2, kAesChunk = 96 };

// One row's current chunk. Under SHAKE it is read straight from the sponge.
typedef union {
  SoftShake shake;
  uint32_t blocks[kAesChunk / 2];
  uint16_t entries[kAesChunk];
} SoftARow;

typedef struct {
  const uint8_t* seed;
  uint32_t* aes_keys;
  SoftARow* rows;
  uint8_t row_count;
  uint8_t generator;
  // The chunk at hand is rows[...].entries[offset] onwards, and lies at this row and column of A.
  int16_t offset;
  int16_t row;
  int16_t column;
  int16_t count;
  int16_t end;
} SoftA;

// The size of the array that soft_a_start needs. C has no empty arrays.
static inline int soft_a_key_words(const SoftScheme* scheme) {
  return scheme->generator == kSoftAes ? kAesKeyWords : 1;
}

void soft_a_start(SoftA* a, const SoftScheme* scheme, const uint8_t* seed, uint32_t* aes_keys,
                  SoftARow* rows, int row_count);

// Asks for the columns from `first` to before `end`, both multiples of 8, of the rows from `row`.
// The standard's SHAKE has to make all the columns before them as well.
void soft_a_seek(SoftA* a, int row, int first, int end);

// Makes the next chunk, a multiple of four columns, or returns false after the last.
bool soft_a_next(SoftA* a);
