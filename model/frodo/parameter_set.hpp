// The twelve parameter sets of FrodoKEM, and the sizes that follow from them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace frodosim {

using Element = std::uint16_t;
using Bytes = std::vector<std::uint8_t>;

constexpr int kNbar = 8;
constexpr int kElementBits = 16;
constexpr int kSeedABytes = 16;
constexpr int kShake128RateBytes = 168;
constexpr int kShake256RateBytes = 136;
constexpr int kLargestSample = 12;  // of any set, in magnitude

// The byte before seedSE, in the hash that S and the errors are sampled from.
constexpr std::uint8_t kKeygenDomain = 0x5F;
constexpr std::uint8_t kEncryptDomain = 0x96;

enum class Operation { Keygen, Encaps, Decaps };
constexpr std::array<const char*, 3> kOperationNames = {"keygen", "encaps", "decaps"};

struct ParameterSet {
  std::string name;
  int n;
  int log_q;            // D
  int message_bits;     // B, for each entry of the message matrix
  int secret_bytes;     // s, u, k, pkh and the shared secret
  int hash_rate_bytes;  // of SHAKE128 or SHAKE256
  bool uses_aes;
  bool salted;
  std::vector<Element> cdf;

  Element mask() const { return static_cast<Element>((1U << log_q) - 1); }
  int packed_bytes(int elements) const { return elements * log_q / 8; }
  int salt_bytes() const { return salted ? 2 * secret_bytes : 0; }
  int seed_se_bytes() const { return salted ? 2 * secret_bytes : secret_bytes; }
  int pk_bytes() const { return kSeedABytes + packed_bytes(n * kNbar); }
  int sk_bytes() const { return 2 * secret_bytes + pk_bytes() + 2 * n * kNbar; }
  int ct_bytes() const { return packed_bytes((n + kNbar) * kNbar) + salt_bytes(); }
  int keygen_random_bytes() const { return secret_bytes + seed_se_bytes() + kSeedABytes; }
  int encaps_random_bytes() const { return secret_bytes + salt_bytes(); }
};

// Salted sets first; within each half by n, then AES before SHAKE.
const std::vector<ParameterSet>& parameter_sets();

// Takes a name in any letter case. Throws InputError for an unknown one.
const ParameterSet& find_parameter_set(std::string_view name);

// Throws InputError for a name that is not in kOperationNames.
Operation find_operation(std::string_view name);

}  // namespace frodosim
