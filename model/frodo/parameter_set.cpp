#include "frodo/parameter_set.hpp"

#include <algorithm>
#include <cctype>

#include "frodo/errors.hpp"

namespace frodosim {
namespace {

std::vector<ParameterSet> make_sets() {
  // The three security levels of the FrodoKEM specification, with their error distributions.
  // clang-format off
  const std::vector<ParameterSet> levels = {
      {"", 640, 15, 2, 16, kShake128RateBytes, false, false,
       {4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766, 32767}},
      {"", 976, 16, 3, 24, kShake256RateBytes, false, false,
       {5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766, 32767}},
      {"", 1344, 16, 4, 32, kShake256RateBytes, false, false,
       {9142, 23462, 30338, 32361, 32725, 32765, 32767}}};
  // clang-format on
  std::vector<ParameterSet> sets;
  for (const bool salted : {true, false}) {
    for (ParameterSet set : levels) {
      for (const bool aes : {true, false}) {
        set.salted = salted;
        set.uses_aes = aes;
        set.name = (salted ? "FrodoKEM-" : "eFrodoKEM-") + std::to_string(set.n) +
                   (aes ? "-AES" : "-SHAKE");
        sets.push_back(set);
      }
    }
  }
  return sets;
}

bool same_letters(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

}  // namespace

const std::vector<ParameterSet>& parameter_sets() {
  static const std::vector<ParameterSet> sets = make_sets();
  return sets;
}

const ParameterSet& find_parameter_set(std::string_view name) {
  for (const ParameterSet& set : parameter_sets()) {
    if (same_letters(set.name, name)) return set;
  }
  throw InputError("unknown parameter set '" + std::string(name) +
                   "'. Use FrodoKEM or eFrodoKEM, then -640, -976 or -1344, then -AES or -SHAKE.");
}

Operation find_operation(std::string_view name) {
  for (std::size_t i = 0; i < kOperationNames.size(); ++i) {
    if (name == kOperationNames[i]) return static_cast<Operation>(i);
  }
  throw InputError("unknown operation '" + std::string(name) + "'. Use keygen, encaps or decaps.");
}

}  // namespace frodosim
