// What a dataflow gives the sequencer: its blocks and RAMs, and its steps for each job.
#pragma once

#include <memory>
#include <vector>

#include "blocks/adapter.hpp"
#include "blocks/ram.hpp"
#include "control/job.hpp"
#include "control/outcome.hpp"
#include "control/plan.hpp"
#include "ports/multiplier.hpp"

namespace frodosim {

class Datapath {
 public:
  explicit Datapath(const Design& design) : setting(design) {}
  virtual ~Datapath() = default;
  Datapath(const Datapath&) = delete;
  Datapath& operator=(const Datapath&) = delete;

  // Readies every block for a job.
  virtual void restart(const Job& job, Resolution resolution);
  // Then takes the job's inputs, and lists its steps.
  virtual Plan load(const Job& job) = 0;
  // Once the outcome has its cycles: the outputs, and what else only the dataflow knows.
  virtual void unload(Outcome& outcome) = 0;

  // Drops whatever the blocks hold of an operation.
  virtual void reset();
  // That, and the contents of every RAM.
  void zeroize();

  Setting setting;
  Tracks tracks;
  Registers registers;
  std::vector<std::unique_ptr<Ram>> rams;
  std::vector<std::unique_ptr<Ram>> host_rams;  // not built: they stand for the host's

  std::unique_ptr<Multiplier> matrix;
  std::vector<Unit*> units;
  std::vector<Adapter*> adapters;  // of the cores that are the user's

 protected:
  void build_rams();
};

}  // namespace frodosim
