// The three modes of the matrix unit: what its lanes compute, and which RAMs they touch, in a run
// of beats. A beat is one cycle's worth of products. When beats happen is up to MatrixUnit.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "frodo/trivium.hpp"
#include "ports/row_channel.hpp"
#include "ports/unit.hpp"

namespace frodosim {

// A piece of A meets each held row of S in turn, as one stream of products, and a run is a stretch
// of that stream.
struct Stretch {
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
  ProductAS(const Setting& setting, RamPorts& rams, const RowReader& rows, FinishedWords& finished)
      : setting_(setting), rams_(rams), rows_(rows), finished_(finished) {}

  void start();
  void run(const MultiplyA& task, const Stretch& stretch);

 private:
  void fetch(const MultiplyA& task, const Stretch& stretch);
  void store(const MultiplyA& task, const Stretch& stretch, int beats_after);

  const Setting& setting_;
  RamPorts& rams_;
  const RowReader& rows_;
  FinishedWords& finished_;
  std::vector<Element> gathered_;  // by place in B
  int fetched_ = 0, stored_ = 0;
};

// S'A: one element of S' on all lanes, each of which adds to a partial sum of its own.
void run_sa(const Setting& setting, RamPorts& rams, const RowReader& rows, const MultiplyA& task,
            const Stretch& stretch);

// S'B and B'S: like S'A with rows of 8, and with beats that run on from row to row.
class SmallProduct {
 public:
  SmallProduct(const Setting& setting, RamPorts& rams) : setting_(setting), rams_(rams) {}

  // Returns the beats in the product.
  int start(const MultiplySmall& task);
  void run(Beats beats);

 private:
  void fetch_row(Beats beats);

  const Setting& setting_;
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

}  // namespace frodosim
