#include "peripheral/stream_dma.hpp"

#include <algorithm>

#include "array/latency.hpp"
#include "design/shape.hpp"

namespace frodosim {
namespace {

// From one burst's announcement to the next: offer and cut; or also fetch and load a segment.
constexpr Cycles kNextBurst = 3, kNextSegment = 5;
constexpr Cycles kIntoFifo = 2;  // from a read beat to its word
constexpr Cycles kLaunch = 3;    // from the first read beat to the engine's cycle 0

}  // namespace

// Four moves, a word a cycle: X with S, C, the strings, and C again to flush the path. Each drains
// before the next, and only the strings' gives bytes. One more cycle raises done.
Cycles wipe_cycles(const Design& design) {
  const Hardware hardware(design);
  const int elements = hardware.largest_n + 2 * kNbar + kStringElements;
  return array::kFirstStep + elements / hardware.word + 3 * array::kWrite + array::kGive + 1;
}

StreamDma::StreamDma(const Design& design, const Addresses& addresses, const Outcome& timing,
                     Cycle begin)
    : word_bytes_(stream_word_bits(design) / 8),
      latency_(design.bus_latency_cycles),
      engine_cycles_(timing.cycles),
      addresses_(addresses),
      cut_(begin + 3) {
  for (const bool write : {false, true}) {
    for (const StreamSpan& span : timing.streams) {
      if (span.write != write) continue;
      for (Cycle at = span.begin; at < span.end; ++at) (write ? out_ : in_).due.push_back(at);
      const auto buffer = static_cast<Buffer>(span.item);
      if (segments_.empty() || segments_.back().buffer != buffer ||
          segments_.back().offset + segments_.back().bytes != span.offset) {
        segments_.push_back({buffer, write, span.offset, 0});
      }
      segments_.back().bytes += span.bytes;
    }
  }
}

std::optional<StreamBurst> StreamDma::next() {
  if (segment_ == segments_.size()) return std::nullopt;
  const Segment& segment = segments_[segment_];
  const int offset = segment.offset + done_, longest = kBeats * word_bytes_;
  const std::uint64_t address =
      std::uint64_t{addresses_.at(static_cast<std::size_t>(segment.buffer))} + offset;
  const int bytes = std::min(segment.bytes - done_, longest - static_cast<int>(address % longest));
  StreamBurst burst{
      {segment.buffer, offset, bytes, beats(8 * word_bytes_, address, bytes), address}};
  burst.write = segment.write;
  burst.last = &segment == &segments_.back() && done_ + bytes == segment.bytes;
  // Every read is answered before the first write is cut.
  if (segment.write && out_.freed.empty() && done_ == 0) cut_ = std::max(cut_, quiet() + 2);
  burst.announced = burst.cut = cut_;
  const auto wait_for = [&](Cycle cycle) { burst.announced = std::max(burst.announced, cycle); };
  if (answers_.size() >= kOutstanding) wait_for(answers_[answers_.size() - kOutstanding] + 2);

  // A word of an unaligned buffer lies in two beats. It is read by the second, and written from
  // the first.
  const int round = segment.write ? word_bytes_ - 1 : 0;
  words_ = (done_ + bytes + round) / word_bytes_ - (done_ + round) / word_bytes_;
  const Stream& stream = segment.write ? out_ : in_;
  const auto first = static_cast<int>(stream.freed.size());
  if (segment.write) {
    for (int word = first; word < first + words_; ++word) {
      const Cycle room = word < kFifoWords ? 0 : out_.freed[word - kFifoWords] + 1;
      wait_for(meet(out_.due[word], room) + 1);
    }
  } else if (first + words_ > kFifoWords) {
    wait_for(in_.freed[first + words_ - kFifoWords - 1] + 1);
  }
  burst.first_beat = std::max(port_free_, burst.announced + (segment.write ? 1 : 2 + latency_));
  if (answers_.empty()) engine_begin_ = burst.first_beat + kLaunch;
  return burst;
}

Cycle StreamDma::crossed(const StreamBurst& burst, Cycles late) {
  if (answers_.empty()) engine_begin_ += late;
  port_free_ = burst.first_beat + late + burst.cycles;
  for (int word = 0; word < words_; ++word) {
    if (burst.write) {
      out_.freed.push_back(burst.first_beat + late + word);
    } else {
      in_.freed.push_back(meet(in_.due[in_.freed.size()], port_free_ - words_ + word + kIntoFifo));
    }
  }
  done_ += burst.bytes;
  cut_ = burst.announced + kNextBurst;
  if (done_ == segments_[segment_].bytes) {
    ++segment_;
    done_ = 0;
    cut_ = burst.announced + kNextSegment;
  }
  return answers_.emplace_back(burst.write ? port_free_ + latency_ : port_free_ - 1);
}

// The cycle in which a word crosses its stream. All of the engine stands still until it is ready.
Cycle StreamDma::meet(Cycle due, Cycle ready) {
  const Cycle wanted = engine_begin_ + stalled_ + due;
  if (ready <= wanted) return wanted;
  stalls_.emplace_back(wanted, ready);
  stalled_ += ready - wanted;
  return ready;
}

Cycles StreamDma::computed_by(Cycle cycle) const {
  if (cycle <= engine_begin_) return 0;
  Cycles computed = cycle - engine_begin_;
  for (const auto& [begin, end] : stalls_) computed -= std::clamp(cycle, begin, end) - begin;
  return std::min(computed, engine_cycles_);
}

}  // namespace frodosim
