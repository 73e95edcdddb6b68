// The ciphers against their published vectors, and the rows of A against their definitions.
#include <gtest/gtest.h>

#include <cstring>

#include "frodo/aes.hpp"
#include "frodo/errors.hpp"
#include "frodo/matrix_a.hpp"
#include "frodo/shake.hpp"
#include "frodo/trivium.hpp"

namespace frodosim {
namespace {

constexpr const char* kSeed = "000102030405060708090a0b0c0d0e0f";

Bytes hex(const std::string& digits) {
  Bytes bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(std::stoi(digits.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

Bytes little_endian(std::initializer_list<int> indices, const Bytes& rest) {
  Bytes bytes;
  for (const int index : indices) {
    bytes.push_back(index % 256);
    bytes.push_back(index / 256);
  }
  for (const std::uint8_t byte : rest) bytes.push_back(byte);
  return bytes;
}

Bytes xof(int rate_bytes, const Bytes& input, int length) {
  Bytes output(length);
  shake(rate_bytes, input, output.data(), length);
  return output;
}

Bytes entries(const Element* row, int count) {
  Bytes bytes(sizeof(Element) * count);
  std::memcpy(bytes.data(), row, bytes.size());
  return bytes;
}

Bytes keystream(const std::string& key, const std::string& iv, std::size_t length) {
  std::array<Trivium::Seed, 2> seeds{};
  std::memcpy(seeds.data(), hex(key + iv).data(), sizeof seeds);
  Trivium cipher(seeds[0], seeds[1]);
  Bytes stream(length);
  for (std::size_t i = 0; i < length; i += 8) {
    const std::uint64_t word = cipher.next();
    std::memcpy(&stream[i], &word, 8);
  }
  return stream;
}

TEST(Shake, GivesNistsDigestsOfTheEmptyMessage) {
  EXPECT_EQ(xof(kShake128RateBytes, {}, 8), hex("7f9c2ba4e88f827d"));
  EXPECT_EQ(xof(kShake256RateBytes, {}, 8), hex("46b9dd2b0ba88d13"));
}

TEST(Aes, GivesTheExampleOfFips197AndRefusesWrongLengths) {
  const Bytes key = hex(std::string(kSeed) + "101112131415161718191a1b1c1d1e1f");
  EXPECT_EQ(aes256_encrypt(key, hex("00112233445566778899aabbccddeeff")),
            hex("8ea2b7ca516745bfeafc49904b496089"));
  EXPECT_THROW(aes256_encrypt(hex(kSeed), Bytes(16)), InputError);
  EXPECT_THROW(aes256_encrypt(key, Bytes(17)), InputError);
}

TEST(Trivium, GivesEstreamsVectors) {
  EXPECT_EQ(keystream("80000000000000000000", "00000000000000000000", 16),
            hex("38EB86FF730D7A9CAF8DF13A4420540D"));
  EXPECT_EQ(keystream("00000000000000000000", "00000000000000000000", 16),
            hex("FBE0BF265859051B517A2E4E239FC97F"));
  EXPECT_EQ(keystream("0053A6F94C9FF24598EB", "0D74DB42A91077DE45AC", 16),
            hex("F4CD954A717F26A7D6930830C4E7CF08"));
}

TEST(Rows, OfShakeAreOneCallEachWhateverTheStepAndWhateverCameBefore) {
  const auto source = make_shake_rows();
  for (const auto& [n, step] : {std::pair{1344, 1}, {640, 3}, {976, 16}}) {
    source->restart(Bytes(kSeedABytes, 0xAA), n, step);
    source->row(step - 1);
    source->restart(hex(kSeed), n, step);
    for (int i = step - 1; i < n; i += step) {
      ASSERT_EQ(entries(source->row(i), n),
                xof(kShake128RateBytes, little_endian({i}, hex(kSeed)), 2 * n));
    }
  }
}

TEST(Rows, OfChunkedShakeAreOneCallForEvery84Entries) {
  const auto source = make_chunked_shake_rows();
  source->restart(hex(kSeed), 640, 29);
  for (int i = 0; i < 640; i += 29) {
    for (int j = 0; j < 640; j += 84) {
      const int count = std::min(84, 640 - j);
      ASSERT_EQ(entries(source->row(i) + j, count),
                xof(kShake128RateBytes, little_endian({i, j}, hex(kSeed)), 2 * count));
    }
  }
}

TEST(Rows, OfAesEncryptTheirOwnCoordinates) {
  const auto source = make_aes_rows();
  source->restart(Bytes(kSeedABytes, 0xAA), 1344, 1);
  source->restart(hex(kSeed), 976, 1);
  // Block 0 under this key is a common test vector.
  EXPECT_EQ(entries(source->row(0), 8), hex("c6a13b37878f5b826f4f8162a1c8d879"));
  Aes aes;
  aes.set_key(hex(kSeed));
  for (int j = 0; j < 976; j += 8) {
    Bytes block = little_endian({300, j}, Bytes(12));
    aes.encrypt(block.data(), block.data(), kAesBlockBytes);
    ASSERT_EQ(entries(source->row(300) + j, 8), block);
  }
}

TEST(Rows, OfTriviumTake32BitsFromEachCoreInTurnAndRunOnAcrossRows) {
  constexpr int kRows = 5;
  for (const int cores : {1, 3, 256}) {
    std::vector<Bytes> streams;
    for (int core = 0; core < cores; ++core) {
      const std::string number = {"0123456789abcdef"[core / 16], "0123456789abcdef"[core % 16]};
      streams.push_back(
          keystream("00010203040506070809", "0a0b0c0d0e0f" + number + "000000", 6400));
    }
    const auto source = make_trivium_rows(cores);
    source->restart(Bytes(kSeedABytes, 0xAA), 976, 1);
    source->row(0);
    source->restart(hex(kSeed), 640, 1);
    for (int i = 0, turn = 0; i < kRows; ++i) {
      const Element* row = source->row(i);
      for (int j = 0; j < 640; j += 2, ++turn) {
        const auto from = streams[turn % cores].begin() + 4L * (turn / cores);
        ASSERT_EQ(entries(row + j, 2), Bytes(from, from + 4)) << cores << " cores, row " << i;
      }
    }
  }
}

}  // namespace
}  // namespace frodosim
