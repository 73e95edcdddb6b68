// How a register is described. register_map.hpp lists them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace frodosim::reg {

enum class Access { RO, RW, WO, W1C };

struct Field {
  std::string name;
  int low;
  int width;
  std::vector<std::string> choices;  // the names of its values, from 0

  std::uint32_t mask() const { return (~0U >> (32 - width)) << low; }
};

struct Register {
  std::string name;
  std::uint32_t offset;
  Access access;
  std::vector<Field> fields;

  std::uint32_t mask() const {
    std::uint32_t bits = 0;
    for (const Field& field : fields) bits |= field.mask();
    return bits;
  }
};

}  // namespace frodosim::reg
