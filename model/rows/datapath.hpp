// The blocks and RAMs of DLS26's Figure 3, built for one design, each wired to what it may touch.
#pragma once

#include <memory>
#include <vector>

#include "blocks/distributor.hpp"
#include "blocks/dma.hpp"
#include "control/datapath.hpp"
#include "ports/own_cores.hpp"

namespace frodosim {

struct RowsDatapath final : Datapath {
  // A user's own cores need a clock.
  explicit RowsDatapath(const Design& design, const OwnCores& own = {},
                        const sc_core::sc_clock* clock = nullptr);

  void restart(const Job& job, Resolution resolution) override;
  Plan load(const Job& job) override;
  void unload(Outcome& outcome) override;
  void reset() override;
  Ram& ram(Mem id);

  // What lies between the blocks.
  RowChannel rows;
  FinishedWords finished_words;

  // A block that the design does not need is null.
  std::unique_ptr<Sampler> sampler;
  std::unique_ptr<Unit> mover, codec, comparator, hasher;
  std::vector<std::unique_ptr<Sponge>> shake_cores;
  std::unique_ptr<Core> cipher_cores;
  std::vector<std::unique_ptr<Distributor>> distributors;
  std::unique_ptr<Dma> dma;

 private:
  void build_word_units();
  void build_shake_cores(const OwnCores& own, const sc_core::sc_clock* clock);
  void build_cipher_cores(const OwnCores& own, const sc_core::sc_clock* clock);
  void wire_rams();
};

}  // namespace frodosim
