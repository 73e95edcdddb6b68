// What the distributors and the hasher may ask of a SHAKE, AES or Trivium core.
#pragma once

#include "frodo/parameter_set.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

// The data of one hand-over. They last until the next, unless their source lends them.
struct Block {
  const Element* elements;
  int count;
};

// A core's output register. It offers one block, and holds the core up until that is taken.
class Source {
 public:
  virtual ~Source() = default;

  Cycle offered_at() const { return offered_; }  // kNever while the core cannot say
  virtual Block take(Cycle now) = 0;

  // The cycles of work in a block, or 0 if only a run can tell.
  Cycles period() const { return period_; }

  // Whether a block's data stay in place until the row or the stream is over, and need no copy.
  bool lends() const { return lends_; }

 protected:
  Cycle offered_ = kNever;
  Cycles period_ = 0;
  bool lends_ = false;
};

// A core that makes rows of A.
class Core {
 public:
  struct Traits {
    bool streams = false;     // a block can be loaded in the cycle of a word, in any distributor
    bool one_stream = false;  // blocks run on from row to row, so all rows are asked for at once
  };

  virtual ~Core() = default;

  const Traits& traits() const { return traits_; }

  // Drops whatever it holds of an operation.
  virtual void reset() = 0;

  // Rows will be asked for in rising order, `row_step` apart.
  virtual void load_seed(const Bytes& seed_a, int row_step) = 0;

  // Each row begins with a new block, unless all are one stream.
  virtual Source& request_rows(int first, int rows, Cycle now) = 0;

 protected:
  Traits traits_;
};

// A SHAKE core, which also samples and hashes, at the rate of the operation's parameter set.
class Sponge : public Core {
 public:
  // At least `elements` of SHAKE(message).
  virtual Source& request_stream(const Bytes& message, int elements, Cycle now) = 0;

  // A hash takes a word a cycle from open_at(), until its words have room_bits() or more.
  virtual Cycle open_at() const = 0;
  virtual int room_bits() const = 0;

  // Takes `words` words from `now` on, and returns the cycle in which it is done with them. They
  // hold `bits`, and complete `bytes`: packing lags by up to seven elements.
  virtual Cycle absorb(const Bytes& bytes, int bits, int words, Cycle now) = 0;

  // Pads the message, in the cycle `at`. Its digest can be taken from digest_at().
  virtual void close(Cycle at) = 0;
  virtual Cycle digest_at() const = 0;
  virtual Bytes take_digest(int bytes, Cycle now) = 0;
};

}  // namespace frodosim
