// A Keccak sponge of one round a cycle, which pauses at random, as a core does that waits for the
// randomness of its masks. Put your own module here: ports/own_cores.hpp has the rules.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <systemc>

#include "frodo/keccak.hpp"
#include "ports/own_cores.hpp"

class StallingKeccak : public frodosim::OwnShake {
 public:
  StallingKeccak(const sc_core::sc_module_name& name, double stall_chance)
      : OwnShake(name), stalls_(stall_chance) {
    SC_METHOD(on_edge);
    sensitive << clock.pos();
    dont_initialize();
  }

 private:
  using SC_CURRENT_USER_MODULE = StallingKeccak;  // for SystemC 2.3
  using State = std::array<std::uint64_t, 25>;
  static constexpr int kDone = frodosim::keccak::kRounds;

  void on_edge() {
    if (out_ready.read()) offering_ = false;
    if (reset.read()) {
      round_ = kDone;
      blocks_left_ = 0;
      offering_ = false;
    } else if (in_valid.read() && in_ready.read()) {
      absorb();
    } else if (round_ < kDone && !stalls_(random_)) {
      do_round();
    }
    if (round_ == kDone && blocks_left_ > 0 && !offering_) offer();
    in_ready.write(round_ == kDone && blocks_left_ == 0);
    out_valid.write(offering_);
  }

  // A word of an sc_bv has 32 bits.
  void absorb() {
    if (in_first.read()) state_ = {};
    const Bits& block = in_block.read();
    for (int i = 0; i < block.size(); ++i) {
      state_[i / 2] ^= std::uint64_t{block.get_word(i)} << 32 * (i % 2);
    }
    blocks_left_ = in_squeeze.read();
    round_ = 0;
  }

  void do_round() {
    if (round_ >= 0) {
      const State before = state_;
      frodosim::keccak::round(before, state_, frodosim::keccak::kRoundConstants[round_]);
    }
    ++round_;
  }

  // The output register frees the state for the next block, which begins a cycle later.
  void offer() {
    Bits block;
    for (int i = 0; i < block.size(); ++i) {
      block.set_word(i, static_cast<std::uint32_t>(state_[i / 2] >> 32 * (i % 2)));
    }
    out_block.write(block);
    offering_ = true;
    if (--blocks_left_ > 0) round_ = -1;
  }

  std::minstd_rand random_;
  std::bernoulli_distribution stalls_;
  State state_{};
  int round_ = kDone;
  std::uint32_t blocks_left_ = 0;
  bool offering_ = false;
};
