// The distributor: a shift register that cuts a core's blocks into words, for the row channel or
// for the sampler. With a word in hand it emits it; with less, it loads the block on offer.
#pragma once

#include <vector>

#include "blocks/sampler.hpp"
#include "ports/row_channel.hpp"
#include "ports/unit.hpp"

namespace frodosim {

class Distributor : public Unit {
 public:
  Distributor(const sc_core::sc_module_name& name, const Setting& setting, Tracks& tracks,
              const Registers& registers, RowWriter rows, Sampler& sampler);

  void reset() override;

  // The mean cycles to a row of A, leaving out those spent waiting for room in the row channel. A
  // core works ahead during that wait, so its own time is the least.
  Cycles row_cycles() const {
    return rows_made_ > 0 ? std::max(making_, computing_) / rows_made_ : 0;
  }

 private:
  // Words emitted in one go, not always in adjacent cycles.
  struct Cut {
    Cycle first = 0;
    int words = 0;
    int elements = 0;
  };

  void start(const Task& task) override;
  Cycle ready_at() const override;
  void act(Cycle now, Cycles most) override;
  Touched take_touched() override {
    return sample_ != nullptr ? sampler_.take_touched() : rams_.take_touched();
  }

  bool has_word() const { return held_ >= std::min(walk_.word(), walk_.left_in_row()); }
  void request(Cycle now);
  void load(Block block, int kept);
  [[gnu::noinline]] void copy_in(Block block, int kept);
  Cut cut(Cycle until, Cycle open, int room, Track* sampling);
  template <class From>
  Cut cut_from(From& source, Cycle until, Cycle open, int room, Track* sampling);
  void fill_rows(Cycle until);
  void end_row();
  void feed_sampler(Cycle until);

  const Registers& registers_;
  RowWriter channel_;
  Sampler& sampler_;
  Track& busy_;
  Track& ready_;

  Source* source_ = nullptr;
  const Element* head_ = nullptr;  // the next element to emit: in a lent block, or in the register
  std::vector<Element> register_;
  bool copied_ = false;  // it is in the register
  bool requested_ = false;
  bool asks_when_open_ = false;  // a row is asked for only once it has a buffer
  bool concurrent_ = false;      // it loads in the cycle of a word
  int held_ = 0;                 // elements in the shift register
  Cycle load_from_ = 0, emit_from_ = 0;
  Walk walk_;

  const Sample* sample_ = nullptr;
  std::size_t part_ = 0;

  const MakeRows* rows_ = nullptr;
  int row_ = 0;
  int filled_ = 0;  // elements of this piece
  Cycle piece_began_ = 0, row_began_ = 0;
  Cycles making_ = 0, computing_ = 0;
  int rows_made_ = 0;
};

}  // namespace frodosim
