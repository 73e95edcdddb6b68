#include "control/datapath.hpp"

#include <string>

namespace frodosim {

Datapath::Datapath(const Design& design)
    : fabric(design),
      matrix("matrix", fabric),
      sampler("sampler", fabric),
      mover("mover", fabric),
      codec("codec", fabric),
      comparator("comparator", fabric),
      units{&matrix, &mover, &codec, &comparator} {
  const Hardware& hardware = fabric.hardware;
  for (int i = 0; i < hardware.shake_cores; ++i) {
    const std::string name =
        i > 0 && i == hardware.hash_core ? "hash_core" : "shake" + std::to_string(i);
    shake_cores.push_back(std::make_unique<ShakeCore>(name.c_str(), fabric));
    units.push_back(shake_cores.back().get());
  }
  if (hardware.aes_cores + hardware.trivium_cores > 0) {
    const char* name = CipherCores::is_trivium(fabric) ? "trivium" : "aes";
    cipher_cores = std::make_unique<CipherCores>(name, fabric);
  }
  for (std::size_t i = 0; i < hardware.distributor_bits.size(); ++i) {
    const std::string name = "distributor" + std::to_string(i);
    distributors.push_back(std::make_unique<Distributor>(name.c_str(), fabric, sampler));
    units.push_back(distributors.back().get());
  }
  for (const Memory& memory : hardware.memories) {
    Ram& added = *rams.emplace_back(std::make_unique<Ram>(memory.name.c_str(), memory));
    sampler.bind(added);
    for (Unit* unit : units) unit->bind(added);
  }
}

void Datapath::restart(const Job& job, Resolution resolution) {
  reset();
  fabric.set = job.set;
  fabric.shape = Shape(fabric.design, *job.set, job.operation);
  fabric.mask_seed = job.mask_seed;
  fabric.recording = job.recording;
  fabric.tracks.restart(job.recording);
  fabric.rows.restart(fabric.shape);
  fabric.finished_words.clear();
  const bool stepped = resolution != Resolution::Burst;
  for (const auto& each : rams) each->restart(fabric.shape.lanes, job.recording, stepped);
}

void Datapath::reset() {
  for (Unit* unit : units) unit->reset();
  fabric.registers.clear();
}

void Datapath::zeroize() {
  reset();
  for (const auto& each : rams) each->zeroize();
}

Ram& Datapath::ram(Mem id) {
  return **std::find_if(rams.begin(), rams.end(), [id](const auto& r) { return r->id() == id; });
}

}  // namespace frodosim
