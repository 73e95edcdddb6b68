// Encodes the message into the E'' memory, and recovers it from there: subtract, then decode.
#pragma once

#include <algorithm>
#include <array>

#include "blocks/word_unit.hpp"
#include "frodo/coding.hpp"

namespace frodosim {

constexpr Region kEDoubleRegion{Mem::EDouble, 0, kNbar, kNbar, kNbar};

class Codec : public WordUnit {
 public:
  Codec(const sc_core::sc_module_name& name, const Setting& setting, Track& busy,
        Registers& registers)
      : WordUnit(name, setting, busy, Stall::Coding), registers_(registers) {}

  void reset() override {
    Unit::reset();
    message_.clear();
  }

 private:
  // The drains are those of DLS26's published RTL: 68, 11 and 10 cycles in all.
  void start(const Task& task) override {
    task_ = &task;
    if (const auto* subtract = std::get_if<Subtract>(task_)) {
      walk(subtract->sums, subtract->word, latency().walk);
    } else if (std::holds_alternative<Encode>(task)) {
      message_ = registers_.read(Reg::Message, at_);
      walk(kEDoubleRegion, 1, latency().walk + 1);
    } else {
      message_.assign(setting_.set->secret_bytes, 0);
      walk(kEDoubleRegion, kNbar, latency().write);
    }
  }

  void move(int count, Beats beats) override {
    const ParameterSet& set = *setting_.set;
    const int row = kNbar * walk_.row();
    const int column = walk_.column();
    if (std::holds_alternative<Decode>(*task_)) {
      const Element* entries = read(kEDoubleRegion, count, beats);
      for (int j = 0; j < count; ++j) decode(set, entries[j], row + j, message_.data());
      return;
    }

    // A row is read with its first word, changed in a register, and written with its last.
    const auto* subtract = std::get_if<Subtract>(task_);
    if (column == 0) {
      const Region& source = subtract != nullptr ? subtract->c : kEDoubleRegion;
      std::copy_n(read(source, kNbar, {beats.cycle, 1}), kNbar, row_.begin());
    }
    if (subtract != nullptr) {
      const Element* sums = read(subtract->sums, count, beats);
      for (int j = 0; j < count; ++j) row_[(column + j) % kNbar] -= sums[j];
    } else {
      for (int j = column; j < column + count; ++j)
        row_[j] += encode(set, message_.data(), row + j);
    }
    if (count == walk_.left_in_row()) {
      Beats last{beats.cycle + beats.count - 1 + latency().write, 1};
      // Encoding reads a row every 8 cycles. A write that would meet one waits a cycle.
      if (subtract == nullptr && latency().write % kNbar == 1) ++last.cycle;
      std::copy(row_.begin(), row_.end(), rams_.write(Mem::EDouble, row, kNbar, last));
    }
  }

  void conclude(Cycle end) override {
    if (std::holds_alternative<Decode>(*task_)) registers_.write(Reg::Message, message_, end);
  }

  Registers& registers_;
  const Task* task_ = nullptr;
  std::array<Element, kNbar> row_{};
  Bytes message_;
};

}  // namespace frodosim
