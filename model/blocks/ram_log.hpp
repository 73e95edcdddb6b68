// What a recording keeps of one RAM's accesses: their addresses, and the words themselves.
#pragma once

#include <algorithm>
#include <vector>

#include "frodo/parameter_set.hpp"
#include "ports/ram_ports.hpp"
#include "sim/recording.hpp"
#include "sim/track.hpp"

namespace frodosim {

class RamLog {
 public:
  void restart(const Recording& recording, int word, const Element* cells) {
    *this = {};
    recording_ = recording;
    reads.width = writes.width = word;
    cells_ = cells;
  }

  // Words are logged only when accesses come one at a time.
  void add(const RamAccess& access) {
    settle();
    const Cycle cycle = access.cycle + access.posted;
    if (recording_.accesses) add_addresses(access, cycle);
    if (!recording_.words || !recording_.covers(cycle)) return;
    const int word = writes.width;
    if (access.write) {
      add_words(writes, access, access.count, cycle);
    } else if (recording_.accesses && access.beats > 0) {
      add_words(reads, access, std::min(access.count, word - access.offset % word), cycle);
      fill(reads);
    }
  }

  // A writer fills its cells after the access, so their data are taken at the next one, or here.
  void settle() { fill(writes); }

  std::vector<LoggedAccess> accesses;
  WordLog reads, writes;

 private:
  void add_addresses(const RamAccess& access, Cycle cycle) {
    const int pitch = access.lanes != nullptr ? access.lanes->pitch : writes.width;
    for (int beat = 0; beat < access.beats; ++beat) {
      if (!recording_.covers(cycle + beat)) continue;
      accesses.push_back({static_cast<std::int32_t>(cycle + beat),
                          (access.offset + beat * pitch) / writes.width, access.write ? 1 : 0});
    }
    check_recording_size(accesses.size());
  }

  static void add_words(WordLog& log, const RamAccess& access, int count, Cycle cycle) {
    const int step = access.lanes != nullptr ? access.lanes->step : 1;
    for (int offset = access.offset, span = 0; count > 0; offset += span, count -= span) {
      const int first = offset % log.width;
      span = std::min(count, log.width - first);
      log.rows.push_back({static_cast<std::int32_t>(cycle), offset / log.width, first,
                          ceil_div(span, step), step});
    }
  }

  void fill(WordLog& log) const {
    const auto width = static_cast<std::size_t>(log.width);
    for (std::size_t row = log.data.size() / width; row < log.rows.size(); ++row) {
      const auto [cycle, address, first, lanes, step] = log.rows[row];
      log.data.resize((row + 1) * width);
      for (int lane = first; lane < first + lanes * step; lane += step) {
        log.data[row * width + lane] = cells_[address * width + lane];
      }
    }
  }

  Recording recording_;
  const Element* cells_ = nullptr;
};

}  // namespace frodosim
