// What an accelerator is asked to do.
#pragma once

#include <cstdint>

#include "design/design.hpp"
#include "frodo/parameter_set.hpp"
#include "sim/recording.hpp"

namespace frodosim {

struct Job {
  const ParameterSet* set = nullptr;
  Operation operation = Operation::Keygen;
  Bytes randomness;             // keygen: s || seedSE || z. encaps: u || salt.
  Bytes pk;                     // encaps
  Bytes sk, ct;                 // decaps
  std::uint64_t mask_seed = 0;  // of the shares in a masked decryption
  Recording recording;
  Bytes pkh{};  // encaps: the hash of `pk`, if it is known. It is then not made again.
};

// Throws InputError for a job that the design cannot take.
void check_job(const Design& design, const Job& job);

}  // namespace frodosim
