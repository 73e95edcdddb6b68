// The model's inner loops, built once for each vector unit, and the choice among them at run time.
#pragma once

#include "frodo/keccak.hpp"
#include "frodo/parameter_set.hpp"

namespace frodosim {

struct Kernels {
  const char* name;
  void (*scale_add)(Element* out, const Element* sums, const Element* row, Element scalar,
                    int count);
  Element (*dot)(const Element* row, const Element* secret, int secret_bits, int count);

  // SHAKE128 of each message. Message k leaves `blocks` whole blocks at out + k * stride.
  void (*squeeze)(const keccak::Batch& messages, int blocks, Element* out, int stride);
};

// Those that this machine can run, the widest last.
std::vector<const Kernels*> supported_kernels();

// The widest.
const Kernels& kernels();

}  // namespace frodosim
