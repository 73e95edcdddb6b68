// The blocks and RAMs of DLS26's Figure 3, built for one design, each wired to what it may touch.
#pragma once

#include <memory>
#include <vector>

#include "blocks/adapter.hpp"
#include "blocks/distributor.hpp"
#include "blocks/dma.hpp"
#include "blocks/ram.hpp"
#include "control/job.hpp"
#include "ports/multiplier.hpp"
#include "ports/own_cores.hpp"

namespace frodosim {

struct Datapath {
  // A user's own cores need a clock.
  explicit Datapath(const Design& design, const OwnCores& own = {},
                    const sc_core::sc_clock* clock = nullptr);

  // Readies every block for a job, before its inputs are loaded.
  void restart(const Job& job, Resolution resolution);
  void reset();
  void zeroize();
  Ram& ram(Mem id);

  // What lies between the blocks.
  Setting setting;
  Tracks tracks;
  Registers registers;
  RowChannel rows;
  FinishedWords finished_words;
  std::vector<std::unique_ptr<Ram>> rams;
  std::vector<std::unique_ptr<Ram>> host_rams;  // stand for the host's, where the keys stay there

  // A block that the design does not need is null.
  std::unique_ptr<Multiplier> matrix;
  std::unique_ptr<Sampler> sampler;
  std::unique_ptr<Unit> mover, codec, comparator, hasher;
  std::vector<std::unique_ptr<Sponge>> shake_cores;
  std::unique_ptr<Core> cipher_cores;
  std::vector<std::unique_ptr<Distributor>> distributors;
  std::unique_ptr<Dma> dma;

  std::vector<Unit*> units;
  std::vector<Adapter*> adapters;  // of the cores that are the user's

 private:
  void build_word_units();
  void build_shake_cores(const OwnCores& own, const sc_core::sc_clock* clock);
  void build_cipher_cores(const OwnCores& own, const sc_core::sc_clock* clock);
  void wire_rams();
};

}  // namespace frodosim
