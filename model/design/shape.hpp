// How a design lays out one operation on one parameter set: the knobs with `auto` and caps applied.
#pragma once

#include <algorithm>

#include "design/design.hpp"
#include "frodo/parameter_set.hpp"

namespace frodosim {

// The kind of core that makes A.
enum class Maker { Shake, Aes, Trivium };

struct Shape {
  Shape(const Design& design, const ParameterSet& set, Operation operation);

  // Of a small product. A second share takes lanes that the first leaves idle.
  int lanes_for_shares(int shares) const { return std::min(lanes, shares * small_lanes); }

  Operation operation;
  int n;
  int lanes;          // in use, and so the elements in a word
  int small_lanes;    // for one share of a small product
  int sampler_lanes;  // samples a cycle
  int stride;         // elements in a stored row of A, S, E' or B', with any padding
  int held_rows;      // of S, in one pass over A
  int passes;

  Maker maker;
  int row_makers;  // distributors that work on different rows of A

  bool overlap_sampling;  // asked for, and the sampler's core is free during a product
  bool hash_b_by_rows;    // the same for hashing the new public key

  // Sums start from zero, and the errors join them from the E memory on their way out. Needed
  // whenever a product begins before its errors have a place in the result RAM.
  bool late_errors;

  // The result RAM holds only one pass's sums and has no port to spare, so with several passes or a
  // hash that trails it, key generation makes B in the B' memory, for which it has no other use.
  bool b_in_b_prime;
};

bool supports(const Design& design, const ParameterSet& set);
bool supports(const Design& design, Operation operation);

}  // namespace frodosim
