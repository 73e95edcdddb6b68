#include "blocks/hasher.hpp"

#include <algorithm>
#include <functional>

#include "frodo/coding.hpp"

namespace frodosim {
namespace {

constexpr Cycles kDigestCycles = 1;  // to move a digest into its registers

}  // namespace

void Hasher::reset() {
  Unit::reset();
  unpacked_.clear();
  packed_.clear();
}

void Hasher::start(const Task& task) {
  hash_ = &std::get<Hash>(task);
  const bool reads_ram = std::any_of(hash_->inputs.begin(), hash_->inputs.end(),
                                     [](const Hash::Input& input) { return input.from.exists(); });
  if (reads_ram) at_ += latency().read - 1;
  input_ = 0;
  open_input();
}

void Hasher::open_input() {
  const Hash::Input& input = hash_->inputs[input_];
  walk_ = Walk(input.from, input.word);
  words_ = 0;
}

Cycle Hasher::ready_at() const {
  if (is_closed()) return hash_->core->digest_at();
  const Cycle open = std::max(at_, hash_->core->open_at());
  if (!hash_->inputs[input_].as_finished) return open;
  if (words_ >= finished_.size()) return kNever;
  // Its read cannot be issued ahead, since the word is not yet there.
  return std::max(open, finished_[words_] + latency().read - 1);
}

void Hasher::act(Cycle now, Cycles most) {
  if (is_closed()) return store_digest(now);
  const Hash::Input& input = hash_->inputs[input_];
  input.from.exists() ? absorb_matrix(input, now, most) : absorb_registers(input, now);
  if (!walk_.done()) return;
  if (++input_ < hash_->inputs.size()) return open_input();
  hash_->outputs.empty() ? finish(at_) : hash_->core->close(at_);
}

void Hasher::absorb_registers(const Hash::Input& input, Cycle now) {
  packed_.clear();
  for (const Reg reg : input.registers) {
    const Bytes& bytes = registers_.read(reg, now);
    packed_.insert(packed_.end(), bytes.begin(), bytes.end());
  }
  at_ = hash_->core->absorb(packed_, 8 * static_cast<int>(packed_.size()), 1, now);
}

void Hasher::absorb_matrix(const Hash::Input& input, Cycle now, Cycles most) {
  const ParameterSet& set = *setting_.set;
  const int room = ceil_div(hash_->core->room_bits(), input.word * set.log_q);
  const auto [words, count] = walk_.run(std::min<Cycles>(most, input.as_finished ? 1 : room));
  const Beats beats{now, words};

  const Element* from = rams_.read(input.from.ram, walk_.offset_in(input.from), count, beats);
  Element* sums = &*unpacked_.insert(unpacked_.end(), from, from + count);
  if (input.plus.exists()) {
    const Element* plus = rams_.read(input.plus.ram, walk_.offset_in(input.plus), count, beats);
    std::transform(sums, sums + count, plus, sums, std::plus<Element>());
  }
  if (input.copy.exists()) {
    std::copy_n(sums, count,
                rams_.write(input.copy.ram, walk_.offset_in(input.copy), count, beats.after(1)));
  }
  words_ += words;
  walk_.advance(count);

  const int whole = static_cast<int>(unpacked_.size()) / 8 * 8;
  packed_.resize(set.packed_bytes(whole));
  pack(set, unpacked_.data(), whole, packed_.data());
  unpacked_.erase(unpacked_.begin(), unpacked_.begin() + whole);
  at_ = hash_->core->absorb(packed_, count * set.log_q, words, now);
}

void Hasher::store_digest(Cycle now) {
  int length = 0;
  for (const auto& [reg, bytes] : hash_->outputs) length += bytes;
  const Bytes digest = hash_->core->take_digest(length, now);

  const Cycle end = now + kDigestCycles;
  auto from = digest.begin();
  for (const auto& [reg, bytes] : hash_->outputs) {
    registers_.write(reg, Bytes(from, from + bytes), end);
    from += bytes;
  }
  finish(end);
}

}  // namespace frodosim
