// The T-lane matrix unit: when its beats happen, and what it does in the cycles between them.
#pragma once

#include <vector>

#include "blocks/products.hpp"
#include "ports/multiplier.hpp"

namespace frodosim {

class MatrixUnit final : public Multiplier {
 public:
  MatrixUnit(const sc_core::sc_module_name& name, const Setting& setting, Tracks& tracks,
             RowReader rows, FinishedWords& finished);

  void reset() override;

  const std::vector<Interval>& activity() const override { return activity_; }
  Cycles row_cycles() const override { return row_cycles_; }
  std::vector<Element> take_matrix_a() override { return std::move(matrix_a_); }

 private:
  void start(const Task& task) override;
  Cycle ready_at() const override;
  void act(Cycle now, Cycles most) override;

  bool needs_piece() const { return task_ != nullptr && beats_left_ == piece_beats_; }
  void multiply_a(Beats beats);
  void end_piece();
  void keep_piece(Cycle now);
  void spend(Activity activity, Cycle from, Cycles cycles);
  void drain();

  RowReader rows_;
  Track& busy_;
  Track& ready_;
  ProductAS as_;
  SmallProduct small_;

  const MultiplyA* task_ = nullptr;  // none in a small product
  Cycles period_ = 1;                // from beat to beat
  int piece_beats_ = 0;              // a small product is one piece
  int beats_left_ = 0;
  Stretch stretch_{};

  std::vector<Interval> activity_;
  Cycles row_cycles_ = 0;
  std::vector<Element> matrix_a_;
};

}  // namespace frodosim
