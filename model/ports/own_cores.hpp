// Your own clocked module as the accelerator's SHAKE or AES core. See examples/own_core.
//
// Data cross at a rising edge at which valid and ready are both high. As in AXI4-Stream, valid may
// not wait for ready, and stays high with the same data until they cross. Byte i of a block is bits
// [8i +: 8]. `reset` is synchronous, and is high between operations and in the first cycle of each.
//
// Drive `out_valid` and `out_block` with no delay after the edge: the accelerator reads them one
// unit of the time resolution later, and raises `out_ready` in the same cycle if it takes the
// block. A block that nobody asked for, or one that changes in the cycle in which it is taken, ends
// the operation with a SimulationError.
//
// Your core sets its own pace, so of the shake and aes knobs only the numbers of cores apply.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <systemc>

#include "sim/cycle.hpp"

namespace frodosim {

template <int kBits>
struct OwnCore : sc_core::sc_module {
  using Bits = sc_dt::sc_bv<kBits>;

  explicit OwnCore(const sc_core::sc_module_name& name) : sc_module(name) {}

  sc_core::sc_in<bool> clock{"clock"};
  sc_core::sc_in<bool> reset{"reset"};

  sc_core::sc_in<bool> in_valid{"in_valid"};
  sc_core::sc_out<bool> in_ready{"in_ready"};
  sc_core::sc_in<Bits> in_block{"in_block"};

  sc_core::sc_out<bool> out_valid{"out_valid"};
  sc_core::sc_in<bool> out_ready{"out_ready"};
  sc_core::sc_out<Bits> out_block{"out_block"};
};

// A Keccak sponge. It XORs `in_block` into its state and permutes. It then gives `in_squeeze`
// blocks, each the first 1344 bits of the state, and permutes between two. Blocks come padded, and
// SHAKE256's end in zeros, so the core need not know the rate. It makes A, samples and hashes.
//
// If it offers a block P cycles after its input and then every P, rows of A take as long as with a
// built-in core of period P, and sampling starts a cycle later. A long message is gathered during
// the permutations, which is somewhat faster than shake.absorb = "blocking".
struct OwnShake : OwnCore<1344> {
  using OwnCore::OwnCore;

  sc_core::sc_in<bool> in_first{"in_first"};               // start from a state of zeros
  sc_core::sc_in<std::uint32_t> in_squeeze{"in_squeeze"};  // 0 if the message goes on
};

// AES-128. It answers each block with its encryption, in order. `key` comes with each block. A
// pipeline that takes a block every cycle gives the counts of aes.feed = "streaming", as long as
// its answers are taken at once.
struct OwnAes : OwnCore<128> {
  using OwnCore::OwnCore;

  sc_core::sc_in<Bits> key{"key"};
};

// Each function is called once for every such core that the design has, and the accelerator binds
// the ports. An empty one leaves the built-in cores in place.
struct OwnCores {
  std::function<std::unique_ptr<OwnShake>(const char* name)> shake{};
  std::function<std::unique_ptr<OwnAes>(const char* name)> aes{};

  // A core that keeps the accelerator waiting this long ends the operation with a SimulationError.
  Cycles patience = 100'000;
};

}  // namespace frodosim
