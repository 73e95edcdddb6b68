// The T-lane matrix unit: when its beats happen, and what it does in the cycles between them.
#pragma once

#include <vector>

#include "blocks/products.hpp"
#include "blocks/unit.hpp"

namespace frodosim {

// The values of MatrixUnit::activity(). In the holes between them it has no work, or no row.
enum class Activity { Multiplying, TakingTurns, RowGap, Draining };

class MatrixUnit : public Unit {
 public:
  MatrixUnit(const sc_core::sc_module_name& name, Fabric& fabric);

  void reset() override;

  // Always kept, since stalls are accounted from it. TakingTurns multiplies in every other cycle.
  const std::vector<Interval>& activity() const { return activity_; }

  // The cycles to use a row of A that is there, with the gap after it.
  Cycles row_cycles() const { return row_cycles_; }

  // In a golden recording: A, as it was read from the row store.
  std::vector<Element>& matrix_a() { return matrix_a_; }

 private:
  void start(const Task& task) override;
  Cycle ready_at() const override;
  void act(Cycle now, Cycles most) override;

  void multiply_a(Beats beats);
  void end_piece();
  void keep_piece(Cycle now);
  void spend(Activity activity, Cycle from, Cycles cycles);
  void drain();

  Track& ready_;
  ProductAS as_;
  SmallProduct small_;

  const MultiplyA* task_ = nullptr;  // none in a small product
  Cycles period_ = 1;                // from beat to beat
  int piece_beats_ = 0;              // a small product is one piece
  int beats_left_ = 0;
  Stretch stretch_{};
  Cycle piece_began_ = 0;

  std::vector<Interval> activity_;
  Cycles row_cycles_ = 0;
  std::vector<Element> matrix_a_;
};

}  // namespace frodosim
