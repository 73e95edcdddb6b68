// FrodoKEM's rules for single entries: sampling, packing, encoding and decoding.
#pragma once

#include "frodo/parameter_set.hpp"

namespace frodosim {

// Turns uniform 16-bit values into error samples, as 16-bit two's complement.
void sample(const ParameterSet& set, const Element* uniform, Element* samples, int count);

// D bits an entry, most significant first. `count` is a multiple of 8.
void pack(const ParameterSet& set, const Element* elements, int count, std::uint8_t* bytes);
void unpack(const ParameterSet& set, const std::uint8_t* bytes, int count, Element* elements);

// Entry `index`, of 64, of the matrix that carries `message`.
Element encode(const ParameterSet& set, const std::uint8_t* message, int index);

// Rounds entry `index` and sets its bits in `message`, which starts as zeros.
void decode(const ParameterSet& set, Element entry, int index, std::uint8_t* message);

}  // namespace frodosim
