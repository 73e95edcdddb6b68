// The built-in AES or Trivium cores. They run in lockstep, and offer their blocks side by side.
#pragma once

#include <algorithm>

#include "blocks/feed.hpp"
#include "frodo/aes.hpp"
#include "frodo/trivium.hpp"
#include "ports/setting.hpp"

namespace frodosim {

class CipherCores final : public Core {
 public:
  CipherCores(const Setting& setting, Track& busy, Track& valid)
      : shape_(setting.shape),
        trivium_cores_(setting.hardware.trivium_cores),
        pace_(trivium_cores_ > 0 ? trivium_pace(trivium_cores_) : aes_pace(setting.design)),
        feed_(trivium_cores_ > 0 ? make_trivium_rows(trivium_cores_) : make_aes_rows(), busy,
              valid) {
    traits_.one_stream = pace_.one_stream;
    traits_.streams = trivium_cores_ == 0 && setting.design.aes_feed == AesFeed::Streaming;
  }

  void reset() override { feed_.reset(); }
  void load_seed(const Bytes& seed_a, int row_step) override {
    feed_.load_seed(seed_a, shape_.n, row_step);
  }
  Source& request_rows(int first, int rows, Cycle now) override {
    return feed_.start_rows(pace_, first, rows, now);
  }

 private:
  static Pace aes_pace(const Design& design) {
    const int block = aes_block_elements(design);
    const int turns = kAesRounds / design.aes_unroll;  // that a block takes in each built round
    if (design.aes_feed == AesFeed::Chunked) {
      // A chunk is ten and a half blocks. A whole pipeline may be set to more than one a cycle.
      const Cycles period = std::max(design.aes_chunk_cycles, turns > 1 ? (21 * turns + 1) / 2 : 0);
      return {block, block, period, period};
    }
    const int yield = design.aes_cores * kAesBlockBytes / 2;
    const Cycles latency = std::max(design.aes_latency_cycles, turns);
    if (design.aes_feed == AesFeed::Streaming) return {block, yield, latency, turns};
    // DLS26's RTL sees an answer in the pipeline's last cycle, and takes two more to ask again.
    return {block, yield, latency - 1, latency + 2, /*one_in_flight=*/true};
  }

  static Pace trivium_pace(int cores) {
    constexpr Cycles kWarmUp = Trivium::kWarmUpSteps / (kTriviumElements * kElementBits);
    const int yield = cores * static_cast<int>(sizeof(std::uint32_t) / sizeof(Element));
    return {cores * kTriviumElements, yield, kWarmUp, 1, false, /*one_stream=*/true};
  }

  const Shape& shape_;
  int trivium_cores_;
  Pace pace_;
  Feed feed_;
};

}  // namespace frodosim
