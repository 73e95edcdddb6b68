#include "control/datapath.hpp"

namespace frodosim {

void Datapath::build_rams() {
  for (const Memory& memory : setting.hardware.memories) {
    rams.push_back(std::make_unique<Ram>(memory.name.c_str(), memory));
  }
  for (const Memory& memory : setting.hardware.host_memories) {
    host_rams.push_back(std::make_unique<Ram>(memory.name.c_str(), memory));
  }
}

void Datapath::restart(const Job& job, Resolution resolution) {
  reset();
  setting.set = job.set;
  setting.shape = Shape(setting.design, *job.set, job.operation);
  setting.mask_seed = job.mask_seed;
  setting.golden = job.recording.golden;
  tracks.restart(job.recording);
  const bool stepped = resolution != Resolution::Burst;
  for (const auto& each : rams) each->restart(setting.shape.lanes, job.recording, stepped);
  for (const auto& each : host_rams) each->restart(setting.shape.lanes, {}, stepped);
}

void Datapath::reset() {
  for (Unit* unit : units) unit->reset();
  registers.clear();
}

void Datapath::zeroize() {
  reset();
  for (const auto& each : rams) each->zeroize();
  for (const auto& each : host_rams) each->zeroize();
}

}  // namespace frodosim
