#include "blocks/matrix_unit.hpp"

namespace frodosim {

MatrixUnit::MatrixUnit(const sc_core::sc_module_name& name, const Setting& setting, Tracks& tracks,
                       RowReader rows, FinishedWords& finished)
    : Multiplier(name, setting, Stall::RowWait),
      rows_(rows),
      busy_(tracks.block(basename())),
      ready_(tracks.signal(std::string(basename()) + ".ready")),
      as_(setting, rams_, rows_, finished),
      small_(setting, rams_) {
  ready_.waiting = [this](Cycle now) { return is_running() && needs_piece() && at_ <= now; };
}

void MatrixUnit::reset() {
  Unit::reset();
  activity_.clear();
  matrix_a_.clear();
}

void MatrixUnit::start(const Task& task) {
  task_ = std::get_if<MultiplyA>(&task);
  period_ = task_ != nullptr && task_->a_on_left ? 1 : accumulation_period(setting_.design);
  if (task_ == nullptr) {
    beats_left_ = piece_beats_ = small_.start(std::get<MultiplySmall>(task));
    return;
  }
  const Shape& shape = setting_.shape;
  beats_left_ = piece_beats_ = ceil_div(shape.held_rows * rows_.piece_elements(), shape.lanes);
  stretch_ = {};
  stretch_.row_beats = piece_beats_ * rows_.pieces_per_row();
  row_cycles_ = period_ * stretch_.row_beats + setting_.design.row_gap_cycles;
  if (task_->a_on_left) as_.start();
  rows_.seek(task_->pass * shape.n);
}

Cycle MatrixUnit::ready_at() const { return needs_piece() ? std::max(at_, rows_.ready_at()) : at_; }

void MatrixUnit::act(Cycle now, Cycles most) {
  const Cycles fit = period_ == 1 ? most : (most + 1) / 2;
  const Beats beats{now, static_cast<int>(std::min<Cycles>(fit, beats_left_))};
  task_ != nullptr ? multiply_a(beats) : small_.run(beats);
  beats_left_ -= beats.count;

  if (period_ == 1) {
    spend(Activity::Multiplying, now, beats.count);
    busy_.mark(now, at_);
  } else {
    spend(Activity::TakingTurns, now, period_ * beats.count);
    busy_.mark_every_other(now, beats.count);
  }
  if (beats_left_ == 0) task_ != nullptr ? end_piece() : drain();
}

void MatrixUnit::multiply_a(Beats beats) {
  const Shape& shape = setting_.shape;
  const int piece = rows_.piece_elements();
  if (needs_piece()) {
    rows_.accept(beats.cycle);
    ready_.mark(at_, beats.cycle + 1);
    if (setting_.golden && task_->pass == 0) keep_piece(beats.cycle);
  }

  const int left = (shape.held_rows - stretch_.held_row) * piece - stretch_.column;
  stretch_.products = std::min(beats.count * shape.lanes, left);
  stretch_.beats = beats;
  task_->a_on_left ? as_.run(*task_, stretch_) : run_sa(setting_, rams_, rows_, *task_, stretch_);
  stretch_.beat += beats.count;
  for (stretch_.column += stretch_.products; stretch_.column >= piece; stretch_.column -= piece) {
    ++stretch_.held_row;
  }
}

void MatrixUnit::end_piece() {
  rows_.release(stretch_.row, at_);
  beats_left_ = piece_beats_;
  stretch_.held_row = 0;
  stretch_.first_column += rows_.piece_elements();
  if (stretch_.first_column < setting_.shape.stride) return;

  stretch_.first_column = stretch_.beat = 0;
  if (++stretch_.row == setting_.shape.n) return drain();
  spend(Activity::RowGap, at_, setting_.design.row_gap_cycles);
}

void MatrixUnit::keep_piece(Cycle now) {
  const int count = std::min(rows_.piece_elements(), setting_.shape.n - stretch_.first_column);
  const Element* piece = rows_.read(rams_, 0, count, {now, 0});
  matrix_a_.insert(matrix_a_.end(), piece, piece + count);
}

void MatrixUnit::spend(Activity activity, Cycle from, Cycles cycles) {
  at_ = from + cycles;
  append(activity_, {from, at_, static_cast<int>(activity)});
}

void MatrixUnit::drain() {
  spend(Activity::Draining, at_, latency().product);
  finish(at_);
}

}  // namespace frodosim
