// The parameter set's hash and XOF, from libcrypto.
#pragma once

#include <cstddef>

#include "frodo/parameter_set.hpp"

namespace frodosim {

// SHAKE128 or SHAKE256, chosen by its rate.
void shake(int rate_bytes, const Bytes& input, void* output, std::size_t output_bytes);

}  // namespace frodosim
