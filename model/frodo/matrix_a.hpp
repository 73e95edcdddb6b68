// The rows of the public matrix A, untimed, from each of its generators.
#pragma once

#include <memory>

#include "frodo/parameter_set.hpp"

namespace frodosim {

class RowSource {
 public:
  virtual ~RowSource() = default;

  // Forgets all that came before. Rows will be asked for in rising order, `step` apart.
  virtual void restart(const Bytes& seed_a, int n, int step) = 0;

  // The n entries of a row, not reduced modulo q. They last until the next call.
  virtual const Element* row(int index) = 0;
};

std::unique_ptr<RowSource> make_shake_rows();
std::unique_ptr<RowSource> make_aes_rows();

// BBC23's generator, outside the standard: a SHAKE128 call for every 84 entries.
std::unique_ptr<RowSource> make_chunked_shake_rows();

// HMOR21's generator, outside the standard. Core c has the key seedA[0..10) and the IV
// seedA[10..16) || LE16(c) || 0x0000. The cores take turns to give 32 bits, which are two LE16
// entries, and these fill A in row-major order, running on across rows. Every row is asked for.
std::unique_ptr<RowSource> make_trivium_rows(int cores);

}  // namespace frodosim
