// Every vector variant that this machine runs, against scalar arithmetic and libcrypto.
#include "frodo/kernels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "frodo/shake.hpp"

namespace frodosim {
namespace {

constexpr int kLongest = 140;

std::vector<Element> random_entries(unsigned seed) {
  std::vector<Element> entries(kLongest + 1);
  std::generate(entries.begin(), entries.end(), std::mt19937(seed));
  return entries;
}

class Variant : public testing::TestWithParam<const Kernels*> {};

TEST_P(Variant, ScalesAndAddsAnyCountInPlaceAndTouchesNothingElse) {
  const std::vector<Element> row = random_entries(1);
  for (int count = 0; count <= kLongest; ++count) {
    std::vector<Element> sums = random_entries(2);
    std::vector<Element> expected = sums;
    for (int j = 1; j <= count; ++j) expected[j] -= 3 * row[j];
    GetParam()->scale_add(&sums[1], &sums[1], &row[1], static_cast<Element>(-3), count);
    ASSERT_EQ(sums, expected) << count;
  }
}

TEST_P(Variant, DotProductSeesOnlyTheSecretsLowBits) {
  const std::vector<Element> row = random_entries(3);
  const std::vector<Element> secret = random_entries(4);
  Element wide = 0;
  Element five_bits = 0;
  for (int count = 0; count <= kLongest; ++count) {
    ASSERT_EQ(GetParam()->dot(row.data(), secret.data(), 16, count), wide) << count;
    ASSERT_EQ(GetParam()->dot(row.data(), secret.data(), 5, count), five_bits) << count;
    wide += unsigned{row[count]} * secret[count];
    five_bits += row[count] * ((secret[count] & 15) - (secret[count] & 16));
  }
}

TEST_P(Variant, SqueezesWhatLibcryptoDoes) {
  constexpr int kBlocks = 3;
  constexpr std::ptrdiff_t kStride = kBlocks * keccak::kBlockElements + 5;
  keccak::Batch batch{};
  std::vector<Element> expected(kStride * keccak::kBatchSize);
  for (int k = 0; k < keccak::kBatchSize; ++k) {
    Bytes message(16 + k);
    std::generate(message.begin(), message.end(), std::mt19937(k));
    *std::copy(message.begin(), message.end(), batch[k].begin()) = keccak::kEndOfMessage;
    shake(kShake128RateBytes, message, &expected[k * kStride],
          std::size_t{kBlocks} * kShake128RateBytes);
  }
  std::vector<Element> squeezed(expected.size());
  GetParam()->squeeze(batch, kBlocks, squeezed.data(), kStride);
  EXPECT_EQ(squeezed, expected);
}

INSTANTIATE_TEST_SUITE_P(Kernels, Variant, testing::ValuesIn(supported_kernels()),
                         [](const auto& variant) { return variant.param->name; });

TEST(Kernels, TheWidestIsChosen) { EXPECT_EQ(&kernels(), supported_kernels().back()); }

}  // namespace
}  // namespace frodosim
