#include "blocks/shake_core.hpp"

#include <functional>

#include "frodo/coding.hpp"
#include "frodo/shake.hpp"

namespace frodosim {
namespace {

constexpr Cycles kDigestCycles = 1;  // to move a digest into its registers

}  // namespace

ShakeCore::ShakeCore(const sc_core::sc_module_name& name, Fabric& fabric)
    : Unit(name, fabric, Stall::Hashing),
      Core({kShake128RateBytes / 2, fabric.hardware.block_cycles, fabric.hardware.block_cycles},
           fabric.design.generator == GeneratorKind::ShakeChunked ? make_chunked_shake_rows()
                                                                  : make_shake_rows(),
           busy_, fabric.tracks.signal(std::string(basename()) + ".valid")) {}

void ShakeCore::reset() {
  Unit::reset();
  block_bits_ = 0;
  unpacked_.clear();
  message_.clear();
  stream_.clear();
}

const Element* ShakeCore::request_stream(std::uint8_t domain, int count, Cycle now) {
  const int rate = fabric_.set->hash_rate_bytes;
  Bytes seed = fabric_.registers.read(Reg::SeedSE, now);
  seed.insert(seed.begin(), domain);
  stream_.resize(count);
  shake(rate, seed, stream_.data(), count * sizeof(Element));

  // The permutation starts in the very cycle of the request, one sooner than for a row of A.
  const Cycles period = fabric_.hardware.block_cycles;
  request({rate / 2, period - 1, period}, now);
  return stream_.data();
}

void ShakeCore::start(const Task& task) {
  hash_ = &std::get<Hash>(task);
  const bool reads_ram = std::any_of(hash_->inputs.begin(), hash_->inputs.end(),
                                     [](const Hash::Input& input) { return input.from.exists(); });
  if (reads_ram) at_ += fabric_.design.read_latency - 1;
  input_ = 0;
  open_input();
}

void ShakeCore::open_input() {
  const Hash::Input& input = hash_->inputs[input_];
  walk_ = Walk(input.from, input.word);
  words_ = 0;
  unpacked_.clear();
}

Cycle ShakeCore::ready_at() const {
  if (!hash_->inputs[input_].as_finished) return at_;
  const std::vector<Cycle>& finished = fabric_.finished_words;
  if (words_ >= finished.size()) return kNever;
  // Its read cannot be issued ahead, since the word is not yet there.
  return std::max(at_, finished[words_] + fabric_.design.read_latency - 1);
}

void ShakeCore::act(Cycle now, Cycles most) {
  const Hash::Input& input = hash_->inputs[input_];
  input.from.exists() ? absorb_matrix(input, now, most) : absorb_registers(input, now);
  if (!walk_.done()) return;
  if (++input_ < hash_->inputs.size()) return open_input();
  hash_->outputs.empty() ? finish(at_) : squeeze();
}

void ShakeCore::absorb_registers(const Hash::Input& input, Cycle now) {
  const std::size_t before = message_.size();
  for (const Reg reg : input.registers) {
    const Bytes& bytes = fabric_.registers.read(reg, now);
    message_.insert(message_.end(), bytes.begin(), bytes.end());
  }
  absorbed(now, 1, 8 * static_cast<int>(message_.size() - before));
}

void ShakeCore::absorb_matrix(const Hash::Input& input, Cycle now, Cycles most) {
  const ParameterSet& set = *fabric_.set;
  if (input.as_finished) most = 1;
  if (fabric_.design.absorb == Absorb::Blocking) {
    const int room = 8 * set.hash_rate_bytes - block_bits_;
    most = std::min<Cycles>(most, ceil_div(room, input.word * set.log_q));
  }
  const auto [words, count] = walk_.run(most);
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
  absorbed(now, words, count * set.log_q);

  if (walk_.done()) {
    const std::size_t before = message_.size();
    const int elements = static_cast<int>(unpacked_.size());
    message_.resize(before + set.packed_bytes(elements));
    pack(set, unpacked_.data(), elements, &message_[before]);
  }
}

void ShakeCore::absorbed(Cycle now, int words, int bits) {
  at_ = now + words;
  if (fabric_.design.absorb == Absorb::Blocking) {
    const int rate_bits = 8 * fabric_.set->hash_rate_bytes;
    block_bits_ += bits;
    at_ += Cycles{block_bits_ / rate_bits} * fabric_.hardware.block_cycles;
    block_bits_ %= rate_bits;
  }
  busy_.mark(now, at_);
}

void ShakeCore::squeeze() {
  const Cycle permuted = at_ + fabric_.hardware.block_cycles;
  busy_.mark(at_, permuted);

  std::size_t length = 0;
  for (const auto& [reg, bytes] : hash_->outputs) length += bytes;
  Bytes digest(length);
  shake(fabric_.set->hash_rate_bytes, message_, digest.data(), length);
  message_.clear();
  block_bits_ = 0;

  const Cycle end = permuted + kDigestCycles;
  auto from = digest.begin();
  for (const auto& [reg, bytes] : hash_->outputs) {
    fabric_.registers.write(reg, Bytes(from, from + bytes), end);
    from += bytes;
  }
  finish(end);
}

}  // namespace frodosim
