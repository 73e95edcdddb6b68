// What a step can ask of the streaming array's two units.
#pragma once

#include <cstdint>
#include <optional>

#include "design/hardware.hpp"

namespace frodosim::array {

// How elements stand in a string of bytes.
enum class Coding {
  Raw,      // 16 bits each, low byte first
  Packed,   // D bits each
  Sampled,  // 16 uniform bits for each sample
  Message   // B bits each, encoded or decoded
};

// A matrix of 8 rows, and the order in which a move walks it.
struct Matrix {
  enum class Place { None, X, C, S };
  Place place = Place::None;
  bool by_columns = false;
};

// Some bytes of one of the host's strings.
struct HostBytes {
  HostItem item;
  int offset;
};

// Mover: `elements` along the path, which is source, unpack or sample, add, and pack.
struct Move {
  enum class Source { None, Input, Hash, Strings };
  // The result, from the source's word and the matrix's old one.
  enum class Result { New, Old, Sum, NewMinusOld, OldUnlessRejected };

  int elements = 0;

  Source source = Source::None;
  HostBytes input{};
  int from_string = 0;  // a byte of `strings`
  Coding takes = Coding::Raw;

  Matrix matrix{};
  Result result = Result::New;
  bool writes = false;  // the result, to the matrix
  bool tests = false;   // the old word, for zero

  Coding gives = Coding::Raw;
  bool to_hash = false;
  bool to_seed_a = false;
  std::optional<int> to_string{};
  std::optional<HostBytes> to_output{};

  bool begins_hash = false;
  std::optional<std::uint8_t> domain{};  // the byte that the hash begins with
  int squeezed_bytes = 0;                // if it pads: by this step and those after it

  bool gives_bytes() const { return to_hash || to_seed_a || to_string || to_output; }
};

// Array: S'A onto X; AS onto X by columns; or the rows of X times the rows of `s`, into C.
enum class Product { SA, AS, Small };

}  // namespace frodosim::array
