// SHAKE's matrix A, kept for a process that simulates many designs on the same few inputs. Making
// it is half of such a run.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "frodo/parameter_set.hpp"

namespace frodosim {

using Kept = std::shared_ptr<const std::vector<Element>>;

// The shelf is off until this turns it on. It changes no byte and no cycle, since a matrix is found
// only by the seed that the simulated blocks delivered.
void keep_results(bool on);

// The n x n matrix of that seed, which `make` writes the first time. Null while the shelf is off.
Kept kept_matrix(const Bytes& seed_a, int n, const std::function<void(Element*)>& make);

}  // namespace frodosim
