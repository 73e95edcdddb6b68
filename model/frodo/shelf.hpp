// What the ciphers gave, kept for a process that simulates many designs on the same few inputs.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "frodo/parameter_set.hpp"

namespace frodosim {

enum class Cipher { Shake128, Shake256, ShakeRows, ChunkedShakeRows, AesRows };

using Kept = std::shared_ptr<const std::vector<Element>>;

// The shelf is off until this turns it on. It changes no byte and no cycle, since a result is found
// only by the whole of the input that the simulated blocks delivered.
void keep_results(bool on);

// The `count` elements that the cipher gives for `input`, which `make` writes the first time. It is
// null while the shelf is off.
Kept kept(Cipher cipher, const Bytes& input, std::size_t count,
          const std::function<void(Element*)>& make);

}  // namespace frodosim
