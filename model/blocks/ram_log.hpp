// What a recording keeps of one RAM's accesses: their addresses, and the words themselves.
#pragma once

#include <algorithm>
#include <vector>

#include "frodo/parameter_set.hpp"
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

  // Of `beats` accesses from `cycle` on. Words are logged only when accesses come one at a time.
  void add(bool write, int offset, int count, Cycle cycle, int beats) {
    settle();
    if (recording_.accesses) add_addresses(write, offset, cycle, beats);
    if (!recording_.words || !recording_.covers(cycle)) return;
    const int word = writes.width;
    if (write) {
      add_words(writes, offset, count, cycle);
    } else if (recording_.accesses && beats > 0) {
      add_words(reads, offset, std::min(count, word - offset % word), cycle);
      fill(reads);
    }
  }

  // A writer fills its cells after the access, so their data are taken at the next one, or here.
  void settle() { fill(writes); }

  std::vector<LoggedAccess> accesses;
  WordLog reads, writes;

 private:
  void add_addresses(bool write, int offset, Cycle cycle, int beats) {
    for (int beat = 0; beat < beats; ++beat) {
      if (!recording_.covers(cycle + beat)) continue;
      accesses.push_back(
          {static_cast<std::int32_t>(cycle + beat), offset / writes.width + beat, write ? 1 : 0});
    }
    check_recording_size(accesses.size());
  }

  static void add_words(WordLog& log, int offset, int count, Cycle cycle) {
    for (int lanes = 0; count > 0; offset += lanes, count -= lanes) {
      const int first = offset % log.width;
      lanes = std::min(count, log.width - first);
      log.rows.push_back({static_cast<std::int32_t>(cycle), offset / log.width, first, lanes});
    }
  }

  void fill(WordLog& log) const {
    const auto width = static_cast<std::size_t>(log.width);
    for (std::size_t row = log.data.size() / width; row < log.rows.size(); ++row) {
      const auto [cycle, address, first, lanes] = log.rows[row];
      log.data.resize((row + 1) * width);
      std::copy_n(cells_ + address * width + first, lanes, &log.data[row * width + first]);
    }
  }

  Recording recording_;
  const Element* cells_ = nullptr;
};

}  // namespace frodosim
