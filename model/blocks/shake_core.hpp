// A SHAKE core. It hashes as a unit of its own; for A and for sampling, a distributor draws on it.
#pragma once

#include <vector>

#include "blocks/core.hpp"
#include "blocks/unit.hpp"

namespace frodosim {

class ShakeCore : public Unit, public Core {
 public:
  ShakeCore(const sc_core::sc_module_name& name, Fabric& fabric);

  // Starts the stream SHAKE(domain || seedSE), and returns its first `count` elements.
  const Element* request_stream(std::uint8_t domain, int count, Cycle now);

  void reset() override;

 private:
  void start(const Task& task) override;
  Cycle ready_at() const override;
  void act(Cycle now, Cycles most) override;

  void open_input();
  void absorb_registers(const Hash::Input& input, Cycle now);
  void absorb_matrix(const Hash::Input& input, Cycle now, Cycles most);
  void absorbed(Cycle now, int words, int bits);
  void squeeze();

  const Hash* hash_ = nullptr;
  std::size_t input_ = 0;
  Walk walk_;
  std::size_t words_ = 0;          // absorbed, of this input
  int block_bits_ = 0;             // in the block that is filling
  std::vector<Element> unpacked_;  // of this input
  Bytes message_;
  std::vector<Element> stream_;
};

}  // namespace frodosim
