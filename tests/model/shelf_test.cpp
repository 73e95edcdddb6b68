// Kept results serve only the input that they were made from.
#include "frodo/shelf.hpp"

#include <gtest/gtest.h>

#include "frodo/matrix_a.hpp"

namespace frodosim {
namespace {

struct ShelfTest : testing::Test {
  void TearDown() override { keep_results(false); }
};

// Inputs that differ only in their last byte, their generator or their size.
std::vector<Bytes> many_results() {
  std::vector<Bytes> results;
  for (const std::uint8_t last : {0, 1}) {
    Bytes seed(kSeedABytes, 7);
    seed.back() = last;
    for (const auto make : {make_shake_rows, make_aes_rows, make_chunked_shake_rows}) {
      for (const int n : {96, 128}) {
        const auto rows = make();
        rows->restart(seed, n, 3);
        const auto* row = reinterpret_cast<const std::uint8_t*>(rows->row(n - 1));
        results.emplace_back(row, row + n * sizeof(Element));
      }
    }
  }
  return results;
}

TEST_F(ShelfTest, ItChangesNoByte) {
  const std::vector<Bytes> computed = many_results();
  keep_results(true);
  EXPECT_EQ(many_results(), computed);
  EXPECT_EQ(many_results(), computed);
}

TEST_F(ShelfTest, AResultIsMadeOnceUntilTheShelfIsFull) {
  int made = 0;
  const auto ask = [&](std::uint8_t input) {
    return kept_matrix({input}, 1800, [&](Element* out) {  // 6 MB
      ++made;
      *out = input;
    });
  };
  EXPECT_EQ(ask(1), nullptr);
  keep_results(true);
  const Kept first = ask(1);
  for (const std::uint8_t input : {2, 1, 2}) EXPECT_EQ(ask(input)->front(), input);
  EXPECT_EQ(made, 2);
  for (const std::uint8_t input : {3, 1}) EXPECT_EQ(ask(input)->front(), input);
  EXPECT_EQ(made, 4);
  EXPECT_EQ(first->front(), 1);  // whoever holds one keeps it
}

}  // namespace
}  // namespace frodosim
