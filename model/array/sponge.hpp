// Keccak core 0 as a sponge: an input register, the permutation, and an output register.
#pragma once

#include <algorithm>
#include <optional>

#include "array/signals.hpp"
#include "frodo/shake.hpp"
#include "ports/setting.hpp"
#include "sim/fault.hpp"

namespace frodosim::array {

class Sponge {
 public:
  Sponge(const Setting& setting, Signals& signals)
      : setting_(setting),
        signals_(signals),
        word_bytes_(2 * setting.hardware.word),
        period_(setting.hardware.block_cycles) {}

  void reset() {
    message_.clear();
    stream_.clear();
    held_ = left_ = 0;
    open_at_ = idle_at_ = 0;
    loaded_ = kNever;
  }

  // Stops any permutation, and empties both registers.
  void clear(Cycle now) {
    reset();
    signals_.keccak.front()->cancel_from(now);
    signals_.offered.cancel_from(now);
  }

  // The byte shifts the words that follow it, and so takes no cycle.
  void prefix(std::uint8_t domain) { message_.push_back(domain); }

  // The input register takes room() more words from open_at() on.
  Cycle open_at() const { return open_at_; }
  int room() const { return block_words() - held_; }

  // Words on consecutive cycles.
  void give(const std::uint8_t* bytes, int words, Cycle now) {
    if (now < open_at_ || words > room()) {
      throw SimulationError("shake0", now, "a word for an input register that is full");
    }
    message_.insert(message_.end(), bytes, bytes + std::ptrdiff_t{words} * word_bytes_);
    held_ += words;
    if (room() == 0) absorb(now + words);
  }

  // Ends the message, of whose hash so many bytes will be taken.
  void pad(Cycle now, int bytes) {
    absorb(std::max(now, open_at_) + 1);
    stream_.resize(bytes);
    shake(setting_.set->hash_rate_bytes, message_, stream_.data(), stream_.size());
    taken_ = 0;
    load(idle_at_);
  }

  // The output register offers offered() words from offered_at() on.
  Cycle offered_at() const { return loaded_ + 1; }
  int offered() const { return left_; }

  const std::uint8_t* take(int words, Cycle now) {
    const std::uint8_t* bytes = &stream_.at(taken_);
    taken_ += static_cast<std::size_t>(words) * word_bytes_;
    left_ -= words;
    if (left_ == 0) {
      signals_.offered.cancel_from(now + words);
      load(std::max(loaded_ + period_, now + words));
    }
    return bytes;
  }

 private:
  int block_words() const { return setting_.set->hash_rate_bytes / word_bytes_; }

  void absorb(Cycle full_from) {
    open_at_ = std::max(full_from, idle_at_) + 1;
    idle_at_ = open_at_ + period_;
    held_ = 0;
    signals_.keccak.front()->book(open_at_, idle_at_);
  }

  // The cycle that loads the register is also the first of the next permutation.
  void load(Cycle cycle) {
    loaded_ = cycle;
    left_ = block_words();
    signals_.keccak.front()->book(cycle, cycle + period_);
    signals_.offered.book(offered_at(), kNever);
  }

  const Setting& setting_;
  Signals& signals_;
  int word_bytes_;
  Cycles period_;

  Bytes message_, stream_;
  int held_ = 0, left_ = 0;  // words, in the input and the output register
  std::size_t taken_ = 0;    // bytes of the stream
  Cycle open_at_ = 0, idle_at_ = 0, loaded_ = kNever;
};

}  // namespace frodosim::array
