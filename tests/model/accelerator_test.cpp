// The accelerator as a C++ user meets it, with no Python.
#include "control/accelerator.hpp"

#include <string>

#include "frodo/errors.hpp"
#include "jobs.hpp"
#include "kernel.hpp"

namespace frodosim {
namespace {

using sc_core::SC_NS;

Bytes from_hex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

// Record 0 of the FrodoKEM-640-AES known answers (microsoft/PQCrypto-LWEKE).
Job known_keygen() {
  Job job;
  job.set = &find_parameter_set("FrodoKEM-640-AES");
  job.randomness = from_hex(
      "7c9935a0b07694aa0c6d10e4db6b1add2fd81a25ccb148032dcd739936737f2d"
      "b505d7cfad1b497499323c8686325e4792f267aafa3f87ca60d01cb54f29202a");
  return job;
}
constexpr const char* kEncapsRandomness =
    "eb4a7c66ef4eba2ddb38c88d8bc706b1d639002198172a7b1942eca8f6c001ba"
    "26202bee59ac275484ea767d41d8d357";
constexpr const char* kSecret = "ee5ba8cebb0b41e9030ca1fbc3beadb9";
// With the ciphertext's first bit flipped.
constexpr const char* kRejectionSecret = "0500cc0b7624b2d207dccf1db9e4121b";

Outcome run(Accelerator& accelerator, const Job& job) {
  accelerator.start(job);
  sc_core::sc_start();
  return accelerator.take();
}

// Key generation, encapsulation, and decapsulation of the true and of a damaged ciphertext.
std::vector<Outcome> exchange(Accelerator& accelerator, const char* set) {
  Job job = known_keygen();
  job.set = &find_parameter_set(set);
  job.recording.tracks = true;
  std::vector<Outcome> outcomes{run(accelerator, job)};
  job.operation = Operation::Encaps;
  job.pk = outcomes[0].pk;
  job.randomness = from_hex(kEncapsRandomness);
  outcomes.push_back(run(accelerator, job));
  job.operation = Operation::Decaps;
  job.sk = outcomes[0].sk;
  job.ct = outcomes[1].ct;
  outcomes.push_back(run(accelerator, job));
  job.ct[0] ^= 1;
  outcomes.push_back(run(accelerator, job));
  return outcomes;
}

struct Case {
  const char* name;
  Knobs knobs;
};

class HardCases : public KernelTest, public testing::WithParamInterface<Case> {};

TEST_P(HardCases, GiveTheKnownAnswerInTheSameCyclesAtBothResolutions) {
  const Design design = design_with(48, GetParam().knobs);
  Accelerator burst("burst", design, Resolution::Burst, {1, SC_NS});
  Accelerator cycle("cycle", design, Resolution::Cycle, {1, SC_NS});

  for (const char* set : {"FrodoKEM-640-AES", "FrodoKEM-640-SHAKE"}) {
    const std::vector<Outcome> fast = exchange(burst, set);
    const std::vector<Outcome> slow = exchange(cycle, set);
    for (std::size_t i = 0; i < fast.size(); ++i) {
      EXPECT_EQ(fast[i].ss, slow[i].ss);
      EXPECT_EQ(fast[i].phases, slow[i].phases);
      EXPECT_EQ(fast[i].stalls, slow[i].stalls);
      EXPECT_EQ(fast[i].accesses, slow[i].accesses);
      EXPECT_TRUE(fast[i].tracks == slow[i].tracks);
    }
    EXPECT_EQ(slow[1].ss, slow[2].ss);
    EXPECT_EQ(slow[2].cycles, slow[3].cycles);
    if (!find_parameter_set(set).uses_aes) continue;
    EXPECT_EQ(slow[2].ss, from_hex(kSecret));
    EXPECT_EQ(slow[3].ss, from_hex(kRejectionSecret));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Accelerator, HardCases,
    testing::Values(
        Case{"LanesThatDoNotDivideN", {}},
        Case{"Padded", {{"matrix.packing", word("padded")}, {"shake.absorb", word("blocking")}}},
        Case{"Fifo", {{"rows.buffers", number(0)}, {"memory.result_ram", word("single-port")}}},
        Case{"TwoShakeCores", {{"shake.cores", number(2)}, {"rows.buffers", number(3)}}},
        Case{"Masked", {{"matrix.masked_decrypt", true}, {"aes.feed", word("streaming")}}},
        Case{"OverlappedPasses",
             {{"shake.hash_core", word("separate")},
              {"schedule.overlap_sampling", true},
              {"schedule.overlap_hashing", true},
              {"schedule.s_rows_per_pass", number(2)},
              {"distributor.mode", word("continuous")}}}),
    [](const testing::TestParamInfo<Case>& info) { return info.param.name; });

class Running : public KernelTest {
 protected:
  Accelerator accelerator_{"accelerator", Design(), Resolution::Burst, {5, SC_NS}};
};

TEST_F(Running, FinishesInTheCycleThatItReportsAndNoSooner) {
  const Cycles cycles = run(accelerator_, known_keygen()).cycles;
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_core::sc_time(5.0 * cycles, SC_NS));

  accelerator_.start(known_keygen());
  sc_core::sc_start(5.0 * cycles - 1, SC_NS);
  EXPECT_TRUE(accelerator_.busy());
  EXPECT_THROW(accelerator_.take(), InputError);
  sc_core::sc_start(2, SC_NS);
  EXPECT_EQ(accelerator_.take().cycles, cycles);
}

TEST_F(Running, RefusesASecondJobAndKeepsTheFirst) {
  const Bytes pk = run(accelerator_, known_keygen()).pk;
  accelerator_.start(known_keygen());
  EXPECT_THROW(accelerator_.start(known_keygen()), InputError);
  sc_core::sc_start();
  EXPECT_EQ(accelerator_.take().pk, pk);
}

TEST_F(Running, IsRightAgainAfterAnAbortInMidOperation) {
  accelerator_.start(known_keygen());
  sc_core::sc_start(1000, SC_NS);
  accelerator_.zeroize();
  EXPECT_FALSE(accelerator_.busy());
  EXPECT_EQ(exchange(accelerator_, "FrodoKEM-640-AES")[2].ss, from_hex(kSecret));
}

TEST_F(Running, SkipsTheHashOfAPublicKeyThatItIsGiven) {
  Job job = known_keygen();
  const Outcome keys = run(accelerator_, job);
  job.operation = Operation::Encaps;
  job.pk = keys.pk;
  job.randomness = from_hex(kEncapsRandomness);
  const Cycles with_hash = run(accelerator_, job).cycles;
  job.pkh = keys.pkh;
  const Outcome outcome = run(accelerator_, job);
  EXPECT_EQ(outcome.ss, from_hex(kSecret));
  EXPECT_EQ(with_hash - outcome.cycles, 1 + 641 + 25 + 1);  // set-up, words, permutation, digest
}

TEST_F(Running, ChecksADesignThatWasFilledInByHand) {
  Design design;
  design.unroll = 5;
  EXPECT_THROW(Accelerator("bad", design, Resolution::Burst, {1, SC_NS}), DesignError);
}

}  // namespace
}  // namespace frodosim
