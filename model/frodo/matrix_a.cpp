#include "frodo/matrix_a.hpp"

#include <algorithm>
#include <cstring>

#include "frodo/aes.hpp"
#include "frodo/kernels.hpp"
#include "frodo/shelf.hpp"
#include "frodo/trivium.hpp"

namespace frodosim {
namespace {

void put_le16(int value, std::uint8_t* bytes) {
  bytes[0] = static_cast<std::uint8_t>(value);
  bytes[1] = static_cast<std::uint8_t>(value >> 8);
}

// Makes a batch of rows whenever one is asked for that the last batch did not hold.
class ShakeRows final : public RowSource {
 public:
  explicit ShakeRows(bool chunked) : chunked_(chunked) {}

  void restart(const Bytes& seed_a, int n, int step) override {
    blocks_ = (n + keccak::kBlockElements - 1) / keccak::kBlockElements;
    stride_ = blocks_ * keccak::kBlockElements;
    step_ = step;
    first_ = kNone;
    rows_.resize(static_cast<std::size_t>(stride_) * keccak::kBatchSize);
    keccak::Message message{};
    const int index_bytes = chunked_ ? 4 : 2;
    std::copy_n(seed_a.begin(), kSeedABytes, &message[index_bytes]);
    message[index_bytes + kSeedABytes] = keccak::kEndOfMessage;
    messages_.fill(message);
  }

  const Element* row(int index) override {
    const int ahead = index - first_;
    if (first_ != kNone && ahead >= 0 && ahead % step_ == 0 && ahead / step_ < keccak::kBatchSize) {
      return &rows_[static_cast<std::size_t>(ahead / step_) * stride_];
    }
    make_batch(index);
    return rows_.data();
  }

 private:
  static constexpr int kNone = -1;

  void make_batch(int first) {
    first_ = first;
    for (int k = 0; k < keccak::kBatchSize; ++k) put_le16(first + k * step_, messages_[k].data());
    if (!chunked_) {
      kernels().squeeze(messages_, blocks_, rows_.data(), stride_);
      return;
    }
    for (int column = 0; column < stride_; column += keccak::kBlockElements) {
      for (keccak::Message& message : messages_) put_le16(column, &message[2]);
      kernels().squeeze(messages_, 1, &rows_[column], stride_);
    }
  }

  bool chunked_;
  int blocks_ = 0;
  int stride_ = 0;
  int step_ = 1;
  int first_ = kNone;
  keccak::Batch messages_{};
  std::vector<Element> rows_;
};

class AesRows final : public RowSource {
 public:
  void restart(const Bytes& seed_a, int n, int /*step*/) override {
    aes_.set_key(seed_a);
    counters_.assign(n, 0);
    row_.resize(n);
    for (int j = 0; j < n; j += kBlockElements) counters_[j + 1] = static_cast<Element>(j);
  }

  const Element* row(int index) override {
    const int n = static_cast<int>(row_.size());
    for (int j = 0; j < n; j += kBlockElements) counters_[j] = static_cast<Element>(index);
    aes_.encrypt(counters_.data(), row_.data(), 2 * n);
    return row_.data();
  }

 private:
  static constexpr int kBlockElements = kAesBlockBytes / 2;

  Aes aes_;
  std::vector<Element> counters_;
  std::vector<Element> row_;
};

class TriviumRows final : public RowSource {
 public:
  explicit TriviumRows(int cores) : core_count_(cores) {}

  void restart(const Bytes& seed_a, int n, int /*step*/) override {
    Trivium::Seed key{};
    Trivium::Seed iv{};
    std::copy_n(seed_a.begin(), key.size(), key.begin());
    std::copy_n(&seed_a[key.size()], kSeedABytes - key.size(), iv.begin());
    cores_.clear();
    for (int core = 0; core < core_count_; ++core) {
      put_le16(core, &iv[kSeedABytes - key.size()]);
      cores_.emplace_back(key, iv);
    }
    n_ = n;
    held_ = 0;
    stream_.resize(n + 4 * cores_.size());
  }

  const Element* row(int /*index*/) override {
    if (held_ > 0) {
      std::copy(stream_.begin() + n_, stream_.begin() + held_, stream_.begin());
      held_ -= n_;
    }
    // A core's 64 bits serve two of its turns.
    const int turn = 2 * core_count_;
    while (held_ < n_) {
      Element* out = &stream_[held_];
      for (Trivium& core : cores_) {
        const std::uint64_t bits = core.next();
        const std::uint64_t later = bits >> 32;
        std::memcpy(out, &bits, 4);
        std::memcpy(out + turn, &later, 4);
        out += 2;
      }
      held_ += 2 * turn;
    }
    return stream_.data();
  }

 private:
  int core_count_;
  int n_ = 0;
  int held_ = 0;  // the last row, and the entries that ran on past it
  std::vector<Trivium> cores_;
  std::vector<Element> stream_;
};

// SHAKE's rows, from the shelf while that is on.
class KeptRows final : public RowSource {
 public:
  void restart(const Bytes& seed_a, int n, int step) override {
    n_ = n;
    step_ = step;
    matrix_ = kept_matrix(seed_a, n, [&](Element* out) {
      source_.restart(seed_a, n, 1);
      for (int i = 0; i < n; ++i) out = std::copy_n(source_.row(i), n, out);
    });
    if (!matrix_) source_.restart(seed_a, n, step);
  }

  const Element* row(int index) override {
    if (!matrix_) return source_.row(index);
    const Element* row = &(*matrix_)[static_cast<std::size_t>(index) * n_];
    // A matrix outgrows the cache, so the next row is fetched while this one is multiplied.
    constexpr int kLineElements = 32;
    for (int j = 0; index + step_ < n_ && j < n_; j += kLineElements) {
      __builtin_prefetch(row + step_ * n_ + j, 0, 2);
    }
    return row;
  }

 private:
  ShakeRows source_{/*chunked=*/false};
  Kept matrix_;
  int n_ = 0, step_ = 1;
};

}  // namespace

std::unique_ptr<RowSource> make_shake_rows() { return std::make_unique<KeptRows>(); }

std::unique_ptr<RowSource> make_aes_rows() { return std::make_unique<AesRows>(); }

std::unique_ptr<RowSource> make_chunked_shake_rows() {
  return std::make_unique<ShakeRows>(/*chunked=*/true);
}

std::unique_ptr<RowSource> make_trivium_rows(int cores) {
  return std::make_unique<TriviumRows>(cores);
}

}  // namespace frodosim
