// Sampling, packing, encoding and decoding, against the specification's bit-by-bit rules.
#include "frodo/coding.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace frodosim {
namespace {

class Coding : public testing::TestWithParam<const char*> {
 protected:
  const ParameterSet& set_ = find_parameter_set(GetParam());
};

TEST_P(Coding, SamplesEveryValueByTheTable) {
  std::vector<Element> values(1 << 16);
  std::iota(values.begin(), values.end(), 0);
  sample(set_, values.data(), values.data(), 13);
  sample(set_, &values[13], &values[13], (1 << 16) - 13);
  for (int r = 0; r < 1 << 16; ++r) {
    const auto magnitude = std::count_if(set_.cdf.begin(), set_.cdf.end(),
                                         [r](Element bound) { return bound < r / 2; });
    ASSERT_EQ(static_cast<std::int16_t>(values[r]), r % 2 == 1 ? -magnitude : magnitude) << r;
  }
}

TEST_P(Coding, PacksMostSignificantBitFirstAndUnpacksModuloQ) {
  constexpr int kCount = 64;
  std::vector<Element> entries(kCount);
  std::generate(entries.begin(), entries.end(), std::mt19937(1));
  Bytes expected(set_.packed_bytes(kCount));
  for (int bit = 0; bit < kCount * set_.log_q; ++bit) {
    const int value = entries[bit / set_.log_q] >> (set_.log_q - 1 - bit % set_.log_q) & 1;
    expected[bit / 8] |= value << (7 - bit % 8);
  }
  Bytes packed(expected.size(), 0xFF);
  pack(set_, entries.data(), kCount, packed.data());
  EXPECT_EQ(packed, expected);

  std::vector<Element> unpacked(kCount);
  unpack(set_, expected.data(), kCount, unpacked.data());
  for (Element& entry : entries) entry &= set_.mask();
  EXPECT_EQ(unpacked, entries);
}

TEST_P(Coding, DecodesThroughNoiseOfUpToHalfAStepAndRoundsHalvesUp) {
  Bytes message(set_.secret_bytes);
  std::generate(message.begin(), message.end(), std::mt19937(2));
  const auto through = [&](int noise) {
    Bytes decoded(message.size());
    for (int i = 0; i < kNbar * kNbar; ++i) {
      decode(set_, static_cast<Element>(encode(set_, message.data(), i) + noise), i,
             decoded.data());
    }
    return decoded;
  };
  const int half = 1 << (set_.log_q - set_.message_bits - 1);
  EXPECT_EQ(through(-half), message);
  EXPECT_EQ(through(half - 1), message);
  EXPECT_NE(through(half), message);
  EXPECT_NE(through(-half - 1), message);
}

INSTANTIATE_TEST_SUITE_P(Levels, Coding,
                         testing::Values("FrodoKEM-640-AES", "FrodoKEM-976-AES",
                                         "FrodoKEM-1344-AES"));

TEST(Encode, ReadsTheMessageLeastSignificantBitFirstAcrossBytes) {
  const ParameterSet& set = find_parameter_set("FrodoKEM-976-AES");
  const Bytes message = {0b10'011'001, 0b1};
  EXPECT_EQ(encode(set, message.data(), 0), 1 << 13);
  EXPECT_EQ(encode(set, message.data(), 1), 3 << 13);
  EXPECT_EQ(encode(set, message.data(), 2), 6 << 13);
}

}  // namespace
}  // namespace frodosim
