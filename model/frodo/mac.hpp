// Multiply-accumulate modulo 2^16, on the widest vector unit of the machine that runs it.
#pragma once

#include "frodo/parameter_set.hpp"

namespace frodosim {

// What a multiplier whose signed operand has `bits` bits sees of `value`.
constexpr Element narrow(Element value, int bits) {
  const int shift = kElementBits - bits;
  return static_cast<Element>(static_cast<std::int16_t>(value << shift) >> shift);
}

// out[j] = sums[j] + scalar * row[j]. `out` may be `sums`.
void scale_add(Element* out, const Element* sums, const Element* row, Element scalar, int count);

// The sum of row[j] * narrow(secret[j], secret_bits).
Element dot(const Element* row, const Element* secret, int secret_bits, int count);

}  // namespace frodosim
