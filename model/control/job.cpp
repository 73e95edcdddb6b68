#include "control/job.hpp"

#include <string>

#include "design/hardware.hpp"
#include "design/shape.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
namespace {

void check_length(const ParameterSet& set, const char* what, const Bytes& bytes, int length) {
  if (bytes.size() == static_cast<std::size_t>(length)) return;
  throw InputError(std::string(what) + " has " + std::to_string(bytes.size()) + " bytes, but " +
                   set.name + " needs " + std::to_string(length) + ".");
}

void check_secret(const ParameterSet& set, const Bytes& sk, int least, int most,
                  const std::string& limit) {
  const std::uint8_t* bytes = &sk[set.secret_bytes + set.pk_bytes()];
  for (int i = 0; i < kNbar * set.n; ++i, bytes += 2) {
    const auto entry = static_cast<std::int16_t>(bytes[0] | bytes[1] << 8);
    if (entry >= least && entry <= most) continue;
    throw InputError("entry " + std::to_string(i) + " of the secret key's S is too wide for " +
                     limit + ".");
  }
}

void check_secret(const ParameterSet& set, const Bytes& sk, const char* knob, int bits) {
  if (bits == kElementBits) return;
  const int half = 1 << (bits - 1);
  check_secret(set, sk, -half, half - 1, knob + (" = " + std::to_string(bits)));
}

}  // namespace

void check_job(const Design& design, const Job& job) {
  if (job.set == nullptr) throw InputError("the job names no parameter set.");
  const ParameterSet& set = *job.set;
  if (!supports(design, set)) {
    throw InputError(set.name + " is not among this design's supports.parameter_sets.");
  }
  if (!supports(design, job.operation)) {
    throw InputError(std::string(kOperationNames.at(static_cast<std::size_t>(job.operation))) +
                     " is not among this design's supports.operations.");
  }
  if (job.operation == Operation::Keygen) {
    check_length(set, "the randomness for keygen", job.randomness, set.keygen_random_bytes());
  } else if (job.operation == Operation::Encaps) {
    check_length(set, "the public key", job.pk, set.pk_bytes());
    check_length(set, "the randomness for encaps", job.randomness, set.encaps_random_bytes());
    if (!job.pkh.empty()) check_length(set, "the public key's hash", job.pkh, set.secret_bytes);
  } else {
    check_length(set, "the secret key", job.sk, set.sk_bytes());
    check_length(set, "the ciphertext", job.ct, set.ct_bytes());
    check_secret(set, job.sk, "matrix.multiplier_bits", design.multiplier_bits);
    check_secret(set, job.sk, "memory.sample_bits", design.sample_bits);
    if (design.dataflow == Dataflow::Array) {
      const std::string most = std::to_string(kLargestSample);
      check_secret(set, job.sk, -kLargestSample, kLargestSample,
                   "an array, whose lanes take -" + most + " to " + most);
    }
  }
}

}  // namespace frodosim
