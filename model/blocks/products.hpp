// The three modes of the matrix unit: what its lanes compute, and which RAMs they touch, in a run
// of beats. A beat is one cycle's worth of products. When beats happen is up to MatrixUnit.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "blocks/fabric.hpp"
#include "blocks/ram_ports.hpp"
#include "blocks/tasks.hpp"
#include "frodo/trivium.hpp"

namespace frodosim {

// A piece of A meets each held row of S in turn, as one stream of products, and a run is a stretch
// of that stream.
struct Stretch {
  RowStore::Place place;
  int row;           // of A
  int first_column;  // of the piece
  int held_row;      // of S, where the run begins
  int column;        // in the piece, where the run begins
  int products;
  int beat;  // of the row of A, where the run begins
  int row_beats;
  Beats beats;
};

// AS: dot products, through the adder. Finished elements of B are gathered into words.
class ProductAS {
 public:
  ProductAS(Fabric& fabric, RamPorts& rams) : fabric_(fabric), rams_(rams) {}

  void start();
  void run(const MultiplyA& task, const Stretch& stretch);

 private:
  void fetch(const MultiplyA& task, const Stretch& stretch);
  void store(const MultiplyA& task, const Stretch& stretch, int beats_after);

  Fabric& fabric_;
  RamPorts& rams_;
  std::vector<Element> gathered_;  // by place in B
  int fetched_ = 0, stored_ = 0;
};

// S'A: one element of S' on all lanes, each of which adds to a partial sum of its own.
void run_sa(Fabric& fabric, RamPorts& rams, const MultiplyA& task, const Stretch& stretch);

// S'B and B'S: like S'A with rows of 8, and with beats that run on from row to row.
class SmallProduct {
 public:
  SmallProduct(Fabric& fabric, RamPorts& rams) : fabric_(fabric), rams_(rams) {}

  // Returns the beats in the product.
  int start(const MultiplySmall& task);
  void run(Beats beats);

 private:
  void fetch_row(Beats beats);

  Fabric& fabric_;
  RamPorts& rams_;
  const MultiplySmall* task_ = nullptr;
  int lanes_ = 0, width_ = 0, sums_ = 0, row_beats_ = 0;
  int row_ = 0, sum_ = 0;
  std::array<Element, std::size_t{2} * kNbar> factors_{};  // the row of B or S, share by share
  std::optional<Trivium> masks_;
};

// With one port, the write of a sum takes the cycle after its read.
inline Cycles accumulation_period(const Design& design) {
  return design.result_ram == ResultRam::SinglePort ? 2 : 1;
}

// From a product's last beat to its last cycle: the read, the operand registers, the product
// registers, the adder's stages and the sum's register.
inline Cycles drain_cycles(const Design& design) {
  return design.read_latency + 3 + design.adder_stages;
}

}  // namespace frodosim
