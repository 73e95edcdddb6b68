// The settings that trade time for memory, what they cost, and the best ones for a budget.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "scheme.h"

typedef enum { kSoftKeygen, kSoftEncaps, kSoftDecaps } SoftOperation;

// Each operation reads only those that concern it. None changes a result.
typedef struct {
  // All: the columns of A that are worked on at once. A multiple of 8, up to n.
  int16_t window;
  // Keygen: the rows of A that each making of S serves, from 1 to n.
  int16_t t_k;
  // Keygen: the bits in which an entry of S is held: 8, or the scheme's sample_bits.
  uint8_t s_bits;
  // Encaps, decaps: each making of A serves t_ed + 1 rows of S'. From 0 to 7.
  uint8_t t_ed;
  // Encaps, decaps: the rows of A in a chunk of the row-by-chunk product: 1 or kTallChunk.
  uint8_t chunk_rows;
} SoftSettings;

enum { kTallChunk = 4 };

// Windows are counted from the right, so that the odd one is the one that SHAKE reaches first.
static inline int soft_window_first(const SoftSettings* settings, int end) {
  return end > settings->window ? end - settings->window : 0;
}

// The entries of B' that are held. Encapsulation hashes B' in order, so all rows of a pass but the
// first must wait whole; decapsulation only compares, in any order.
static inline int soft_held_entries(const SoftScheme* scheme, SoftOperation operation,
                                    const SoftSettings* settings) {
  return settings->window +
         settings->t_ed * (operation == kSoftEncaps ? scheme->n : settings->window);
}

bool soft_settings_valid(const SoftScheme* scheme, SoftOperation operation,
                         const SoftSettings* settings);

// The stack that the operation may use, and that it wipes.
int soft_stack_bytes(const SoftScheme* scheme, SoftOperation operation,
                     const SoftSettings* settings);

// Roughly how many cycles it takes. Good for choosing; the platform measures.
uint64_t soft_estimate(const SoftScheme* scheme, SoftOperation operation,
                       const SoftSettings* settings);

// Finds the settings with the least estimate within so much stack, or returns false.
bool soft_plan(SoftSettings* best, const SoftScheme* scheme, SoftOperation operation,
               int stack_bytes);
