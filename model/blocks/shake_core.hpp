// The built-in SHAKE core: a permutation every `period` cycles, behind an output register.
#pragma once

#include <limits>
#include <vector>

#include "blocks/feed.hpp"
#include "frodo/keccak.hpp"
#include "frodo/shake.hpp"
#include "ports/setting.hpp"

namespace frodosim {

class ShakeCore final : public Sponge {
 public:
  ShakeCore(const Setting& setting, Cycles period, Track& busy, Track& valid)
      : setting_(setting),
        period_(period),
        blocks_(setting.design.absorb == Absorb::Blocking),
        busy_(busy),
        feed_(setting.design.generator == GeneratorKind::ShakeChunked ? make_chunked_shake_rows()
                                                                      : make_shake_rows(),
              busy, valid) {}

  void reset() override {
    feed_.reset();
    block_bits_ = 0;
    message_.clear();
    stream_.clear();
  }

  void load_seed(const Bytes& seed_a, int row_step) override {
    feed_.load_seed(seed_a, setting_.shape.n, row_step);
  }

  Source& request_rows(int first, int rows, Cycle now) override {
    const Pace pace{kShake128RateBytes / 2, keccak::kBlockElements, period_, period_};
    return feed_.start_rows(pace, first, rows, now);
  }

  Source& request_stream(const Bytes& message, int elements, Cycle now) override {
    stream_.resize(elements);
    shake(rate(), message, stream_.data(), elements * sizeof(Element));
    // The permutation starts in the very cycle of the request, one sooner than for a row of A.
    const Pace pace{rate() / 2, setting_.set->hash_rate_bytes / 2, period_ - 1, period_};
    return feed_.start_stream(pace, stream_.data(), elements, now);
  }

  Cycle open_at() const override { return 0; }
  int room_bits() const override {
    return blocks_ ? 8 * rate() - block_bits_ : std::numeric_limits<int>::max() / 2;
  }

  Cycle absorb(const Bytes& bytes, int bits, int words, Cycle now) override {
    message_.insert(message_.end(), bytes.begin(), bytes.end());
    Cycle done = now + words;
    if (blocks_) {
      block_bits_ += bits;
      done += block_bits_ / (8 * rate()) * period_;
      block_bits_ %= 8 * rate();
    }
    busy_.mark(now, done);
    return done;
  }

  void close(Cycle at) override {
    digest_at_ = at + period_;
    busy_.mark(at, digest_at_);
  }

  Cycle digest_at() const override { return digest_at_; }

  Bytes take_digest(int bytes, Cycle /*now*/) override {
    Bytes digest(bytes);
    shake(rate(), message_, digest.data(), digest.size());
    message_.clear();
    block_bits_ = 0;
    return digest;
  }

 private:
  int rate() const { return setting_.set->hash_rate_bytes; }

  const Setting& setting_;
  Cycles period_;
  bool blocks_;  // hashing waits for each permutation
  Track& busy_;
  Feed feed_;

  std::vector<Element> stream_;
  Bytes message_;
  int block_bits_ = 0;  // in the block that is filling
  Cycle digest_at_ = kNever;
};

}  // namespace frodosim
