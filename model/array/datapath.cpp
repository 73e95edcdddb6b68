#include "array/datapath.hpp"

#include <algorithm>

#include "array/schedule.hpp"

namespace frodosim {

ArrayDatapath::ArrayDatapath(const Design& design)
    : Datapath(design),
      signals_(setting.hardware, tracks),
      sponge_(setting, signals_),
      streams_(setting.hardware, signals_),
      mover_("mover", setting, signals_, registers, sponge_, streams_) {
  auto stages =
      std::make_unique<array::Stages>("matrix", setting, tracks, signals_, registers, sponge_);
  stages_ = stages.get();
  matrix = std::move(stages);
  units = {stages_, &mover_};
  build_rams();
  for (const auto& ram : rams) {
    mover_.rams().bind(ram->id(), ram->socket);
    if (ram->id() != Mem::Strings) stages_->rams().bind(ram->id(), ram->socket);
  }
  mover_.rams().bind(Mem::Output, output().socket);
}

void ArrayDatapath::restart(const Job& job, Resolution resolution) {
  Datapath::restart(job, resolution);
  signals_.restart();
  logs_words_ = job.recording.words;
  output().restart(setting.shape.lanes, job.recording, resolution != Resolution::Burst);
}

Plan ArrayDatapath::load(const Job& job) {
  streams_.load(job);
  return array::schedule(*job.set, job.operation, mover_, *stages_);
}

// The host deals the output stream out to its strings.
void ArrayDatapath::unload(Outcome& outcome) {
  signals_.close(outcome.cycles);
  outcome.row_make_cycles = stages_->row_make_cycles();
  outcome.streams = streams_.take_spans();
  const auto* next = reinterpret_cast<const std::uint8_t*>(
      output().unload(streams_.sent_elements(), outcome.cycles));
  for (const StreamSpan& span : outcome.streams) {
    if (!span.write) continue;
    Bytes& bytes = span.item == HostItem::Pk   ? outcome.pk
                   : span.item == HostItem::Sk ? outcome.sk
                   : span.item == HostItem::Ct ? outcome.ct
                                               : outcome.ss;
    bytes.resize(std::max<std::size_t>(bytes.size(), span.offset + span.bytes));
    std::copy_n(next, span.bytes, bytes.begin() + span.offset);
    next += span.bytes;
  }
  if (logs_words_)
    outcome.write_log.emplace_back(output().basename(), std::move(output().log().writes));
}

void ArrayDatapath::reset() {
  Datapath::reset();
  sponge_.reset();
  streams_.reset();
}

}  // namespace frodosim
