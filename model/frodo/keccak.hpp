// SHAKE128 (FIPS 202) of several short messages at once, one in each lane of a vector.
// libcrypto hashes only one message at a time, and the rows of A are most of a run's work.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "frodo/parameter_set.hpp"

namespace frodosim::keccak {

constexpr int kRounds = 24;
constexpr int kRateWords = kShake128RateBytes / 8;
constexpr int kBlockElements = kShake128RateBytes / 2;
constexpr int kBatchSize = 8;
constexpr int kMessageWords = 3;
constexpr std::uint8_t kEndOfMessage = 0x1F;

// Each message is followed by kEndOfMessage, then zeros.
using Message = std::array<std::uint8_t, sizeof(std::uint64_t) * kMessageWords>;
using Batch = std::array<Message, kBatchSize>;

// FIPS 202, algorithms 5 and 6.
constexpr std::array<std::uint64_t, kRounds> round_constants() {
  std::array<std::uint64_t, kRounds> constants{};
  unsigned lfsr = 1;
  for (std::uint64_t& constant : constants) {
    for (int j = 0; j < 7; ++j) {
      constant |= std::uint64_t{lfsr & 1U} << ((1 << j) - 1);
      lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
    }
  }
  return constants;
}

// FIPS 202, algorithm 2. Word (x, y) is at x + 5y.
constexpr std::array<int, 25> rotations() {
  std::array<int, 25> bits{};
  for (int t = 0, x = 1, y = 0; t < 24; ++t) {
    bits[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
    const int next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return bits;
}

inline constexpr std::array<std::uint64_t, kRounds> kRoundConstants = round_constants();
inline constexpr std::array<int, 25> kRotations = rotations();

// The loops must unroll for the state to stay in registers.
template <typename Words>
[[gnu::always_inline]] inline void round(const std::array<Words, 25>& in,
                                         std::array<Words, 25>& out, std::uint64_t constant) {
  std::array<Words, 5> parity;
  std::array<Words, 5> theta;
#pragma GCC unroll 5
  for (int x = 0; x < 5; ++x) parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
#pragma GCC unroll 5
  for (int x = 0; x < 5; ++x) {
    const Words next = parity[(x + 1) % 5];
    theta[x] = parity[(x + 4) % 5] ^ ((next << 1) | (next >> 63));
  }
#pragma GCC unroll 5
  for (int y = 0; y < 5; ++y) {
    std::array<Words, 5> plane;
#pragma GCC unroll 5
    for (int x = 0; x < 5; ++x) {
      const int column = (x + 3 * y) % 5;
      const int bits = kRotations[column + 5 * x];
      const Words word = in[column + 5 * x] ^ theta[column];
      plane[x] = (word << bits) | (word >> ((64 - bits) % 64));
    }
#pragma GCC unroll 5
    for (int x = 0; x < 5; ++x) {
      out[x + 5 * y] = plane[x] ^ (~plane[(x + 1) % 5] & plane[(x + 2) % 5]);
    }
  }
  out[0] ^= constant;
}

// `Words` is a vector of 64-bit integers. See Kernels::squeeze.
template <typename Words>
[[gnu::always_inline]] inline void squeeze(const Batch& messages, int blocks, Element* out,
                                           std::ptrdiff_t stride) {
  constexpr int kLanes = sizeof(Words) / sizeof(std::uint64_t);
  for (int first = 0; first < kBatchSize; first += kLanes) {
    std::array<Words, 25> state{};
    for (int lane = 0; lane < kLanes; ++lane) {
      std::array<std::uint64_t, kMessageWords> words;
      std::memcpy(words.data(), messages[first + lane].data(), sizeof words);
      for (int w = 0; w < kMessageWords; ++w) state[w][lane] = words[w];
    }
    state[kRateWords - 1] ^= std::uint64_t{1} << 63;

    for (std::ptrdiff_t block = 0; block < blocks; ++block) {
      for (int r = 0; r < kRounds; r += 2) {
        std::array<Words, 25> between;
        round(state, between, kRoundConstants[r]);
        round(between, state, kRoundConstants[r + 1]);
      }
      std::array<std::array<std::uint64_t, kLanes>, kRateWords> rate;
#pragma GCC unroll 21
      for (int w = 0; w < kRateWords; ++w) std::memcpy(&rate[w], &state[w], sizeof(Words));
      for (int lane = 0; lane < kLanes; ++lane) {
        Element* to = out + (first + lane) * stride + block * kBlockElements;
#pragma GCC unroll 21
        for (int w = 0; w < kRateWords; ++w, to += 4) std::memcpy(to, &rate[w][lane], 8);
      }
    }
  }
}

}  // namespace frodosim::keccak
