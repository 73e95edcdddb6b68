// The AES or Trivium cores. They run in lockstep, and offer their blocks side by side.
#pragma once

#include <systemc>

#include "blocks/core.hpp"
#include "blocks/fabric.hpp"
#include "frodo/trivium.hpp"

namespace frodosim {

class CipherCores : public sc_core::sc_module, public Core {
 public:
  CipherCores(const sc_core::sc_module_name& name, Fabric& fabric)
      : sc_module(name),
        Core(
            is_trivium(fabric) ? trivium_feed(fabric.hardware) : aes_feed(fabric.design),
            is_trivium(fabric) ? make_trivium_rows(fabric.hardware.trivium_cores) : make_aes_rows(),
            fabric.tracks.block(basename()),
            fabric.tracks.signal(std::string(basename()) + ".valid")) {}

  static bool is_trivium(const Fabric& fabric) { return fabric.hardware.trivium_cores > 0; }

 private:
  static Feed aes_feed(const Design& design) {
    const int block = aes_block_elements(design);
    const Cycles latency = design.aes_latency_cycles;
    if (design.aes_feed == AesFeed::Chunked) {
      return {block, design.aes_chunk_cycles, design.aes_chunk_cycles};
    }
    if (design.aes_feed == AesFeed::Streaming) return {block, latency, 1, false, /*streams=*/true};
    // DLS26's RTL sees an answer in the pipeline's last cycle, and takes two more to ask again.
    return {block, latency - 1, latency + 2, /*one_in_flight=*/true};
  }

  static Feed trivium_feed(const Hardware& hardware) {
    constexpr Cycles kWarmUp = Trivium::kWarmUpSteps / (kTriviumElements * kElementBits);
    return {hardware.trivium_cores * kTriviumElements,
            kWarmUp,
            1,
            false,
            false,
            /*one_stream=*/true};
  }
};

}  // namespace frodosim
