// The Cortex-M4's instructions on pairs of 16-bit entries. A pair is a word, with the first entry
// in its low half. Products are signed, which modulo 2^16 makes no difference.
#pragma once

#include <stdint.h>

#include "compiler.h"

#ifdef __ARM_FEATURE_SIMD32
#define SOFT_DSP 1

typedef uint32_t __attribute__((may_alias)) SoftPair;

#define SOFT_INSTRUCTION(name, text)                  \
  SOFT_INLINE uint32_t name(uint32_t a, uint32_t b) { \
    uint32_t result;                                  \
    __asm__(text : "=r"(result) : "r"(a), "r"(b));    \
    return result;                                    \
  }

SOFT_INSTRUCTION(soft_firsts, "pkhbt %0, %1, %2, lsl #16")   // of a and of b, as a pair
SOFT_INSTRUCTION(soft_seconds, "pkhtb %0, %2, %1, asr #16")  // likewise
SOFT_INSTRUCTION(soft_add_pairs, "uadd16 %0, %1, %2")
SOFT_INSTRUCTION(soft_first_times, "smulbb %0, %1, %2")   // a's first entry, by b's first
SOFT_INSTRUCTION(soft_second_times, "smultb %0, %1, %2")  // a's second entry, by b's first

// Adds the inner product of two pairs to a sum, in one cycle.
SOFT_INLINE uint32_t soft_add_dot(uint32_t sum, uint32_t a, uint32_t b) {
  __asm__("smlad %0, %1, %2, %0" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

// Bytes `first` and `first` + 2 of a word, each with its sign, as a pair.
SOFT_INLINE uint32_t soft_widen(uint32_t bytes, int first) {
  uint32_t pair;
  if (first == 0) __asm__("sxtb16 %0, %1" : "=r"(pair) : "r"(bytes));
  if (first == 1) __asm__("sxtb16 %0, %1, ror #8" : "=r"(pair) : "r"(bytes));
  return pair;
}

#else
#define SOFT_DSP 0
#endif
