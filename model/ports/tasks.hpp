// What a step can ask of each unit.
#pragma once

#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "ports/array_tasks.hpp"
#include "ports/cores.hpp"
#include "ports/region.hpp"
#include "ports/registers.hpp"

namespace frodosim {

// Hasher: absorb these, in order.
struct Hash {
  // Either registers, which together are one word, or a matrix, which is packed on its way in.
  struct Input {
    std::vector<Reg> registers;
    Region from{};
    int word = 0;
    Region plus{};             // added to the matrix
    Region copy{};             // receives the sum
    bool as_finished = false;  // each word waits for the multiplier to finish it
  };
  Sponge* core;
  std::vector<Input> inputs{};

  // Registers and their lengths in bytes. With none, the next Hash on this core carries on.
  std::vector<std::pair<Reg, int>> outputs{};
};

// Distributor: make the rows first_row, first_row + row_step, ... of A.
struct MakeRows {
  Core* core;
  int pass;
  int first_row;
  int row_step;
};

// Distributor: cut the stream SHAKE(domain || seedSE) into words for the sampler.
struct Sample {
  struct Part {
    Region into;  // in no RAM, for a part of the stream that is passed over
    int word;
    Region copy{};
  };
  Sponge* core;
  std::uint8_t domain;
  int stream_elements;  // 0 carries on with the stream of the Sample before
  std::vector<Part> parts;
};

// Matrix unit: add AS, or S'A, for the rows of S that `secret` holds, to the sums.
struct MultiplyA {
  bool a_on_left;
  Mem secret;
  int pass;
  bool from_zero;
  Mem sums;      // S'A: always result RAM 0
  bool publish;  // AS: the hash follows it, word by word
};

// Matrix unit: add left x right to the sums in result RAM 0. `right` has a row of 8 for each column
// of `left`: B, or S as its transpose.
struct MultiplySmall {
  Region left;
  Mem right;
  bool transposed;
  int shares = 1;
};

// Mover or DMA: into = from + plus. With no `from`, it clears.
struct Copy {
  Region from;
  Region into;
  int word;
  Region plus{};
};

// Codec: E'' += Encode(u).
struct Encode {};

// Codec: E'' memory = C - the sums, in which each row has its shares side by side.
struct Subtract {
  Region c;
  Region sums;
  int word;
};

// Codec: u = Decode(E'' memory).
struct Decode {};

// Comparator. The last comparison of an operation chooses between k and s.
struct Compare {
  Region ours;
  Region received;
  int word;
  bool chooses_key;
};

using Task = std::variant<Hash, MakeRows, Sample, MultiplyA, MultiplySmall, Copy, Encode, Subtract,
                          Decode, Compare, array::Move, array::Product>;

}  // namespace frodosim
