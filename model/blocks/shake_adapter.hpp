// A user's own SHAKE core as a Sponge: it pads each message, and cuts it into blocks.
#pragma once

#include <algorithm>
#include <array>
#include <deque>

#include "blocks/adapter.hpp"
#include "frodo/keccak.hpp"
#include "ports/setting.hpp"

namespace frodosim {

class ShakeAdapter final : public Sponge, public Adapter {
 public:
  ShakeAdapter(std::unique_ptr<OwnShake> module, const sc_core::sc_clock& clock,
               const Setting& setting, Track& busy, Track& valid, Cycles patience)
      : Adapter(busy, valid, patience), setting_(setting), link_(std::move(module), clock) {
    link_.module->in_first(in_first_);
    link_.module->in_squeeze(in_squeeze_);
  }

  void reset() override {
    forget();
    queue_.clear();
    filling_ = {};
    filled_ = owed_ = 0;
    shown_ = false;
    block_.fill(0);
  }

  void load_seed(const Bytes& seed_a, int row_step) override {
    seed_a_ = seed_a;
    row_step_ = row_step;
  }

  Source& request_rows(int first, int rows, Cycle now) override {
    const int n = setting_.shape.n;
    const bool chunked = setting_.design.generator == GeneratorKind::ShakeChunked;
    const int per_call = chunked ? keccak::kBlockElements : n;
    rate_ = kShake128RateBytes;
    for (int row = first; rows > 0; row += row_step_, --rows) {
      for (int column = 0; column < n; column += per_call) {
        append_index(row, now);
        if (chunked) append_index(column, now);
        append(seed_a_, now);
        pad(ceil_div(per_call, keccak::kBlockElements), now);
      }
    }
    return *this;
  }

  Source& request_stream(const Bytes& message, int elements, Cycle now) override {
    rate_ = setting_.set->hash_rate_bytes;
    append(message, now);
    pad(ceil_div(2 * elements, rate_), now);
    return *this;
  }

  Block take(Cycle /*now*/) override {
    link_.take(block_.data());
    --owed_;
    note_taken();
    return {block_.data(), rate_ / 2};
  }

  // There is one block register, so hashing waits until the core has taken the last full block.
  Cycle open_at() const override { return queue_.empty() ? now_ : kNever; }
  int room_bits() const override { return 1; }

  Cycle absorb(const Bytes& bytes, int /*bits*/, int /*words*/, Cycle now) override {
    rate_ = setting_.set->hash_rate_bytes;
    fed_ = true;
    append(bytes, now + 1);
    return now + 1;
  }

  void close(Cycle at) override { pad(1, at); }
  Cycle digest_at() const override { return offered_; }
  Bytes take_digest(int bytes, Cycle now) override {
    const auto* first = reinterpret_cast<const std::uint8_t*>(take(now).elements);
    return {first, first + bytes};
  }

  void edge(Cycle now) override {
    check_offer_held(link_, now);
    if (!link_.input_crosses()) return;
    owed_ += queue_.front().squeeze;
    queue_.pop_front();
    shown_ = false;
    heard_ = now;
  }

  void rest() override { link_.rest(); }

 private:
  struct Input {
    std::array<std::uint8_t, kShake128RateBytes> bytes{};
    bool first = true;
    int squeeze = 0;
    Cycle from = 0;
  };

  bool owes() const override { return !queue_.empty() || owed_ > 0; }

  bool offers(Cycle now) const override {
    if (link_.out_valid.read() && owed_ == 0) fail(now, kUnasked);
    return link_.out_valid.read();
  }

  void drive_signals(Cycle now) override {
    const bool valid = !queue_.empty() && queue_.front().from <= now;
    link_.reset.write(now == 0);
    link_.in_valid.write(valid);
    link_.out_ready.write(took_);
    if (!valid || std::exchange(shown_, true)) return;
    link_.in_block.write(link_.bits_of(queue_.front().bytes.data()));
    in_first_.write(queue_.front().first);
    in_squeeze_.write(queue_.front().squeeze);
  }

  void append_index(int index, Cycle from) {
    append({static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(index >> 8)}, from);
  }

  void append(const Bytes& bytes, Cycle from) {
    for (const std::uint8_t byte : bytes) {
      filling_.bytes[filled_] = byte;
      if (++filled_ == rate_) send(0, from);
    }
  }

  // FIPS 202, appendix B.2.
  void pad(int squeeze, Cycle from) {
    filling_.bytes[filled_] = keccak::kEndOfMessage;
    filling_.bytes[rate_ - 1] |= 0x80;
    send(squeeze, from);
  }

  void send(int squeeze, Cycle from) {
    queue_.push_back({filling_.bytes, filling_.first, squeeze, from});
    filling_ = {{}, /*first=*/squeeze > 0};
    filled_ = 0;
  }

  const Setting& setting_;
  Link<OwnShake> link_;
  Wire<bool> in_first_{link_.named("in_first").c_str()};
  Wire<std::uint32_t> in_squeeze_{link_.named("in_squeeze").c_str()};

  Bytes seed_a_;
  int row_step_ = 1;
  int rate_ = kShake128RateBytes;

  Input filling_;
  int filled_ = 0;
  std::deque<Input> queue_;
  bool shown_ = false;  // the first of the queue is on the signals
  int owed_ = 0;        // blocks
  std::array<Element, keccak::kBlockElements> block_{};
};

}  // namespace frodosim
