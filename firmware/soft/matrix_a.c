// The three generators of A.
#include "matrix_a.h"

static int least(int a, int b) { return a < b ? a : b; }

void soft_a_start(SoftA* a, const SoftScheme* scheme, const uint8_t* seed, uint32_t* aes_keys,
                  SoftARow* rows, int row_count) {
  a->seed = seed;
  a->aes_keys = aes_keys;
  a->rows = rows;
  a->row_count = (uint8_t)row_count;
  a->generator = scheme->generator;
  if (a->generator == kSoftAes) soft_aes_expand(aes_keys, seed);
}

// Absorbs `row || seed`, or for the tweaked generator `row || column || seed`.
static void open_shake(SoftA* a, int index, int column) {
  SoftShake* shake = &a->rows[index].shake;
  soft_shake_start(shake, kShake128Rate);
  shake->words[0] = (uint16_t)(a->row + index);
  shake->position = 2;
  if (a->generator == kSoftTweakedShake) {
    shake->words[1] = (uint16_t)column;
    shake->position = 4;
  }
  soft_shake_absorb(shake, a->seed, kSeedABytes);
  soft_shake_finish(shake);
}

void soft_a_seek(SoftA* a, int row, int first, int end) {
  a->row = (int16_t)row;
  a->column = (int16_t)first;
  a->count = 0;
  a->end = (int16_t)end;
  if (a->generator != kSoftShake) return;
  for (int i = 0; i < a->row_count; ++i) {
    open_shake(a, i, 0);
    soft_shake_skip(&a->rows[i].shake, first / kShakeChunk * kShake128Rate);
  }
}

bool soft_a_next(SoftA* a) {
  a->column = (int16_t)(a->column + a->count);
  if (a->column == a->end) return false;
  const bool aes = a->generator == kSoftAes;
  a->offset = (int16_t)(aes ? 0 : a->column % kShakeChunk);
  a->count = (int16_t)least((aes ? kAesChunk : kShakeChunk) - a->offset, a->end - a->column);
  for (int i = 0; i < a->row_count; ++i) {
    if (aes) {
      soft_aes_row(a->rows[i].blocks, a->aes_keys, a->row + i, a->column,
                   a->count / kAesBlockEntries);
    } else {
      if (a->generator == kSoftTweakedShake) open_shake(a, i, a->column - a->offset);
      soft_keccak(a->rows[i].shake.lanes);
    }
  }
  return true;
}
