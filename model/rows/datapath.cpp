#include "rows/datapath.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "blocks/aes_adapter.hpp"
#include "blocks/cipher_cores.hpp"
#include "blocks/codec.hpp"
#include "blocks/comparator.hpp"
#include "blocks/hasher.hpp"
#include "blocks/matrix_unit.hpp"
#include "blocks/mover.hpp"
#include "blocks/shake_adapter.hpp"
#include "blocks/shake_core.hpp"
#include "frodo/errors.hpp"
#include "rows/io.hpp"
#include "rows/schedule.hpp"

namespace frodosim {
namespace {

template <class Module>
std::unique_ptr<Module> make_own(const std::function<std::unique_ptr<Module>(const char*)>& make,
                                 const std::string& name) {
  std::unique_ptr<Module> module = make(name.c_str());
  if (!module) throw InputError("OwnCores gave no module for " + name + ".");
  return module;
}

}  // namespace

RowsDatapath::RowsDatapath(const Design& design, const OwnCores& own,
                           const sc_core::sc_clock* clock)
    : Datapath(design), rows(setting.hardware, tracks) {
  const Hardware& hardware = setting.hardware;
  matrix = std::make_unique<MatrixUnit>("matrix", setting, tracks, RowReader(rows), finished_words);
  units.push_back(matrix.get());
  sampler = std::make_unique<Sampler>("sampler", setting, tracks.block("sampler"));
  build_word_units();
  build_shake_cores(own, clock);
  build_cipher_cores(own, clock);
  for (std::size_t i = 0; i < hardware.distributor_bits.size(); ++i) {
    const std::string name = "distributor" + std::to_string(i);
    distributors.push_back(std::make_unique<Distributor>(name.c_str(), setting, tracks, registers,
                                                         RowWriter(rows), *sampler));
    units.push_back(distributors.back().get());
  }
  if (hardware.has("dma")) {
    dma = std::make_unique<Dma>("dma", setting, tracks.block("dma"));
    units.push_back(dma.get());
  }
  build_rams();
  wire_rams();
}

void RowsDatapath::build_word_units() {
  if (setting.hardware.has("mover")) {
    mover = std::make_unique<Mover>("mover", setting, tracks.block("mover"));
    units.push_back(mover.get());
  }
  if (setting.hardware.has("codec")) {
    codec = std::make_unique<Codec>("codec", setting, tracks.block("codec"), registers);
    units.push_back(codec.get());
  }
  if (setting.hardware.has("comparator")) {
    comparator =
        std::make_unique<Comparator>("comparator", setting, tracks.block("comparator"), registers);
    units.push_back(comparator.get());
  }
}

void RowsDatapath::build_shake_cores(const OwnCores& own, const sc_core::sc_clock* clock) {
  const Hardware& hardware = setting.hardware;
  for (int i = 0; i < hardware.shake_cores; ++i) {
    const bool hashes = i == hardware.hash_core;
    const std::string name = i > 0 && hashes ? "hash_core" : "shake" + std::to_string(i);
    Track& busy = tracks.block(name);
    Track& valid = tracks.signal(name + ".valid");
    if (own.shake) {
      auto adapter = std::make_unique<ShakeAdapter>(make_own(own.shake, "own_" + name), *clock,
                                                    setting, busy, valid, own.patience);
      adapters.push_back(adapter.get());
      shake_cores.push_back(std::move(adapter));
    } else {
      const Cycles period = hashes ? hardware.hash_block_cycles : hardware.block_cycles;
      shake_cores.push_back(std::make_unique<ShakeCore>(setting, period, busy, valid));
    }
    if (!hashes) continue;
    hasher = std::make_unique<Hasher>(name.c_str(), setting, registers, finished_words);
    units.push_back(hasher.get());
  }
}

void RowsDatapath::build_cipher_cores(const OwnCores& own, const sc_core::sc_clock* clock) {
  const Hardware& hardware = setting.hardware;
  if (hardware.aes_cores + hardware.trivium_cores == 0) return;
  const std::string name = hardware.aes_cores > 0 ? "aes" : "trivium";
  Track& busy = tracks.block(name);
  Track& valid = tracks.signal(name + ".valid");
  if (!own.aes || hardware.aes_cores == 0) {
    cipher_cores = std::make_unique<CipherCores>(setting, busy, valid);
    return;
  }
  std::vector<std::unique_ptr<OwnAes>> modules(hardware.aes_cores);
  for (std::size_t i = 0; i < modules.size(); ++i) {
    modules[i] = make_own(own.aes, "own_aes" + std::to_string(i));
  }
  auto adapter = std::make_unique<AesAdapter>(std::move(modules), *clock, setting.shape, busy,
                                              valid, own.patience);
  adapters.push_back(adapter.get());
  cipher_cores = std::move(adapter);
}

// The one list of which block may touch which RAM.
void RowsDatapath::wire_rams() {
  const auto wire = [this](const auto& block, std::initializer_list<Mem> ids) {
    if (!block) return;
    for (const auto& ram : rams) {
      const Mem kind = std::min(ram->id(), Mem::RowBuffer);
      if (std::count(ids.begin(), ids.end(), kind) > 0) block->rams().bind(ram->id(), ram->socket);
    }
  };
  using M = Mem;
  wire(matrix, {M::RowBuffer, M::S0, M::S1, M::Result0, M::Result1, M::BPrime, M::PublicKey,
                M::SecretKey, M::Ciphertext, M::Window});
  wire(sampler, {M::S0, M::S1, M::Result0, M::E, M::BPrime, M::EDouble, M::SecretKey});
  wire(mover, {M::Result0, M::E, M::BPrime, M::EDouble});
  wire(codec, {M::Result0, M::EDouble, M::Ciphertext, M::Window});
  wire(comparator, {M::Result0, M::BPrime, M::EDouble, M::Ciphertext, M::Window});
  wire(hasher, {M::Result0, M::E, M::BPrime, M::EDouble, M::PublicKey, M::Ciphertext, M::Window});
  for (const auto& distributor : distributors) wire(distributor, {M::RowBuffer});
  if (!dma) return;
  wire(matrix, {M::E});  // which holds S while decrypting
  wire(dma, {M::S0, M::S1, M::Result0, M::E, M::BPrime, M::EDouble, M::Window});
  for (const auto& ram : host_rams) dma->rams().bind(ram->id(), ram->socket);
}

void RowsDatapath::restart(const Job& job, Resolution resolution) {
  Datapath::restart(job, resolution);
  rows.restart(setting.shape);
  finished_words.clear();
}

Plan RowsDatapath::load(const Job& job) {
  load_inputs(*this, job);
  return schedule(*this);
}

void RowsDatapath::unload(Outcome& outcome) {
  unload_outputs(*this, setting.shape.operation, outcome);
  if (dma) outcome.traffic = dma->take_traffic();
  outcome.row_make_cycles = distributors.front()->row_cycles();
}

void RowsDatapath::reset() {
  Datapath::reset();
  for (const auto& core : shake_cores) core->reset();
  if (cipher_cores) cipher_cores->reset();
}

Ram& RowsDatapath::ram(Mem id) {
  const auto& list = dma && is_key_or_ciphertext(id) ? host_rams : rams;
  return **std::find_if(list.begin(), list.end(), [id](const auto& r) { return r->id() == id; });
}

}  // namespace frodosim
