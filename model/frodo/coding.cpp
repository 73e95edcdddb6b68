#include "frodo/coding.hpp"

#include <algorithm>
#include <cstring>

#include "frodo/vectors.hpp"

namespace frodosim {
namespace {

// Eight entries of D bits fill D bytes. D is 15 or 16, so that is two overlapping 64-bit words.
constexpr int kGroup = 8;
constexpr int kHalf = kGroup / 2;

std::uint64_t load_big_endian(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return __builtin_bswap64(word);
}

void store_big_endian(std::uint64_t word, std::uint8_t* bytes) {
  word = __builtin_bswap64(word);
  std::memcpy(bytes, &word, sizeof word);
}

template <int D>
void pack_groups(const Element* elements, int count, std::uint8_t* bytes) {
  constexpr Element kMask = (1U << D) - 1;
  constexpr int kSpare = 64 - kHalf * D;
  for (; count > 0; count -= kGroup, elements += kGroup, bytes += D) {
    std::uint64_t high = 0;
    std::uint64_t low = 0;
    for (int k = 0; k < kHalf; ++k) {
      high = high << D | (elements[k] & kMask);
      low = low << D | (elements[kHalf + k] & kMask);
    }
    store_big_endian(high << kSpare, bytes);
    if constexpr (kSpare > 0) low |= high << (kHalf * D);
    store_big_endian(low, bytes + D - 8);
  }
}

template <int D>
void unpack_groups(const std::uint8_t* bytes, int count, Element* elements) {
  constexpr Element kMask = (1U << D) - 1;
  for (; count > 0; count -= kGroup, elements += kGroup, bytes += D) {
    const std::uint64_t high = load_big_endian(bytes);
    const std::uint64_t low = load_big_endian(bytes + D - 8);
    for (int k = 0; k < kHalf; ++k) {
      elements[k] = high >> (64 - (k + 1) * D) & kMask;
      elements[kHalf + k] = low >> ((kHalf - 1 - k) * D) & kMask;
    }
  }
}

void sample_group(const std::vector<Element>& cdf, const Element* uniform, Element* samples) {
  using Signed = Vector<std::int16_t, kGroup * sizeof(Element)>;
  Signed values;
  std::memcpy(&values, uniform, sizeof values);
  const Signed draws = (values >> 1) & 0x7FFF;
  const Signed negative = -(values & 1);
  Signed magnitudes{};
  for (const Element bound : cdf) magnitudes -= draws > static_cast<std::int16_t>(bound);
  values = (magnitudes ^ negative) - negative;
  std::memcpy(samples, &values, sizeof values);
}

}  // namespace

void sample(const ParameterSet& set, const Element* uniform, Element* samples, int count) {
  int j = 0;
  for (; j + kGroup <= count; j += kGroup) sample_group(set.cdf, uniform + j, samples + j);
  if (j == count) return;
  std::array<Element, kGroup> rest{};
  std::copy(uniform + j, uniform + count, rest.begin());
  sample_group(set.cdf, rest.data(), rest.data());
  std::copy_n(rest.begin(), count - j, samples + j);
}

void pack(const ParameterSet& set, const Element* elements, int count, std::uint8_t* bytes) {
  (set.log_q == 15 ? pack_groups<15> : pack_groups<16>)(elements, count, bytes);
}

void unpack(const ParameterSet& set, const std::uint8_t* bytes, int count, Element* elements) {
  (set.log_q == 15 ? unpack_groups<15> : unpack_groups<16>)(bytes, count, elements);
}

Element encode(const ParameterSet& set, const std::uint8_t* message, int index) {
  unsigned value = 0;
  for (int k = 0; k < set.message_bits; ++k) {
    const int bit = index * set.message_bits + k;
    value |= (message[bit / 8] >> (bit % 8) & 1U) << k;
  }
  return static_cast<Element>(value << (set.log_q - set.message_bits));
}

void decode(const ParameterSet& set, Element entry, int index, std::uint8_t* message) {
  const int dropped = set.log_q - set.message_bits;
  const unsigned value = ((entry & set.mask()) + (1U << (dropped - 1))) >> dropped;
  for (int k = 0; k < set.message_bits; ++k) {
    const int bit = index * set.message_bits + k;
    message[bit / 8] |= (value >> k & 1U) << (bit % 8);
  }
}

}  // namespace frodosim
