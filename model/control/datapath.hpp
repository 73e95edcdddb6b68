// The blocks and RAMs of DLS26's Figure 3, built for one design and wired together.
#pragma once

#include <memory>
#include <vector>

#include "blocks/cipher_cores.hpp"
#include "blocks/codec.hpp"
#include "blocks/comparator.hpp"
#include "blocks/distributor.hpp"
#include "blocks/matrix_unit.hpp"
#include "blocks/mover.hpp"
#include "blocks/shake_core.hpp"
#include "control/job.hpp"

namespace frodosim {

struct Datapath {
  explicit Datapath(const Design& design);

  // Readies every block for a job, before its inputs are loaded.
  void restart(const Job& job, Resolution resolution);
  void reset();
  void zeroize();
  Ram& ram(Mem id);

  Fabric fabric;
  std::vector<std::unique_ptr<Ram>> rams;
  MatrixUnit matrix;
  std::vector<std::unique_ptr<ShakeCore>> shake_cores;
  std::unique_ptr<CipherCores> cipher_cores;
  Sampler sampler;
  std::vector<std::unique_ptr<Distributor>> distributors;
  Mover mover;
  Codec codec;
  Comparator comparator;
  std::vector<Unit*> units;
};

}  // namespace frodosim
