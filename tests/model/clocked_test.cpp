// The clocked driver, its wires, and a user's own cores.
#include <deque>
#include <utility>

#include "../../examples/own_core/stalling_keccak.hpp"
#include "frodo/aes.hpp"
#include "frodo/errors.hpp"
#include "jobs.hpp"
#include "kernel.hpp"

namespace frodosim {
namespace {

using sc_core::SC_NS;

class Clocked : public KernelTest {
 protected:
  static Outcome run(Accelerator& accelerator, const Job& job) {
    accelerator.start(job);
    while (accelerator.busy()) sc_core::sc_start(100, SC_NS);
    return accelerator.take();
  }

  static Job decaps(Accelerator& accelerator, const char* set) {
    Job job = keygen(set);
    const Outcome keys = run(accelerator, job);
    job.operation = Operation::Encaps;
    job.pk = keys.pk;
    job.randomness.resize(job.set->encaps_random_bytes());
    job.ct = run(accelerator, job).ct;
    job.operation = Operation::Decaps;
    job.sk = keys.sk;
    return job;
  }

  static Cycles phase(const Outcome& outcome, Phase which) {
    return outcome.phases.at(static_cast<std::size_t>(which));
  }

  sc_core::sc_time period_{1, SC_NS};
  sc_core::sc_clock clock_{"clock", period_};
};

// Notes the cycles in which a wire is high, for an operation that began at `start`.
struct Analyser : sc_core::sc_module {
  using SC_CURRENT_USER_MODULE = Analyser;
  Analyser(const sc_core::sc_module_name& name, const sc_core::sc_signal_in_if<bool>& probed)
      : sc_module(name), wire(probed) {
    SC_METHOD(note);
    sensitive << wire;
    dont_initialize();
  }
  void note() {
    const auto now = static_cast<Cycle>(sc_core::sc_time_stamp() / sc_core::sc_time(1, SC_NS));
    wire.read() ? high.push_back({now, kNever, 0}) : void(high.back().end = now);
  }
  const sc_core::sc_signal_in_if<bool>& wire;
  std::vector<Interval> high;
};

struct Wiring {
  const char* name;
  const char* set;
  Knobs knobs;
  std::vector<std::string> wires;
};

class Wires : public Clocked, public testing::WithParamInterface<Wiring> {};

TEST_P(Wires, AreHighInTheCyclesThatBurstRecords) {
  const Design design = design_with(128, GetParam().knobs);
  Accelerator burst("burst", design, Resolution::Burst, period_);
  Accelerator clocked("clocked", design, clock_);
  std::map<std::string, Analyser> analysers;
  std::vector<std::string> names{"matrix",       "matrix.ready",      "sampler", "mover",
                                 "codec",        "comparator",        "shake0",  "shake0.valid",
                                 "distributor0", "distributor0.ready"};
  names.insert(names.end(), GetParam().wires.begin(), GetParam().wires.end());
  for (const std::string& name : names) {
    analysers.try_emplace(name, sc_core::sc_gen_unique_name("analyser"), clocked.wire(name));
  }
  Job job = decaps(burst, GetParam().set);
  job.recording.tracks = true;
  const Outcome expected = run(burst, job);
  const auto start = static_cast<Cycle>(sc_core::sc_time_stamp() / period_);
  EXPECT_EQ(run(clocked, job).ss, expected.ss);

  for (auto [name, intervals] : expected.tracks) {
    if (analysers.count(name) == 0) continue;
    for (Interval& each : intervals) each = {each.begin + start, each.end + start, 0};
    EXPECT_FALSE(intervals.empty()) << name;
    EXPECT_TRUE(analysers.at(name).high == intervals) << name;
  }
  EXPECT_THROW(clocked.wire("matrix.valid"), InputError);
}

class ArrayWires : public Clocked, public testing::WithParamInterface<const char*> {};

TEST_P(ArrayWires, AreHighInTheCyclesThatBurstRecords) {
  const Design design = array_with(/*cores=*/7);
  Accelerator burst("burst", design, Resolution::Burst, period_);
  Accelerator clocked("clocked", design, clock_);
  std::map<std::string, Analyser> analysers;
  for (const char* name : {"matrix", "mover", "sampler", "shake0", "shake6", "aes", "shake0.valid",
                           "input.ready", "output.valid"}) {
    analysers.try_emplace(name, sc_core::sc_gen_unique_name("analyser"), clocked.wire(name));
  }
  Job job = decaps(burst, GetParam());
  job.recording.tracks = true;
  const Outcome expected = run(burst, job);
  const auto start = static_cast<Cycle>(sc_core::sc_time_stamp() / period_);
  EXPECT_EQ(run(clocked, job).ss, expected.ss);

  for (auto [name, intervals] : expected.tracks) {
    if (analysers.count(name) == 0) continue;
    for (Interval& each : intervals) each = {each.begin + start, each.end + start, 0};
    EXPECT_TRUE(analysers.at(name).high == intervals) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Clocked, ArrayWires,
                         testing::Values("FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"));

INSTANTIATE_TEST_SUITE_P(
    Clocked, Wires,
    testing::Values(Wiring{"Shake",
                           "FrodoKEM-640-SHAKE",
                           {{"shake.unroll", number(12)}, {"shake.absorb", word("blocking")}},
                           {"row_buffer0.valid", "row_buffer1.valid"}},
                    Wiring{"AesThroughAFifo",
                           "FrodoKEM-640-AES",
                           {{"rows.buffers", number(0)},
                            {"aes.cores", number(3)},
                            {"aes.feed", word("streaming")},
                            {"distributor.mode", word("continuous")},
                            {"memory.result_ram", word("single-port")},
                            {"memory.io", word("external")}},
                           {"aes", "aes.valid", "row_fifo.valid", "dma"}}),
    [](const testing::TestParamInfo<Wiring>& info) { return info.param.name; });

TEST_F(Clocked, BeginsAtTheNextEdgeAndFinishesInTheCycleThatItReports) {
  Accelerator accelerator("accelerator", design_with(128, {{"shake.unroll", number(24)}}), clock_);
  const Cycles cycles = run(accelerator, keygen()).cycles;
  sc_core::sc_start(0.3, SC_NS);
  accelerator.start(keygen());
  sc_core::sc_start(0.7 + cycles - 0.1, SC_NS);
  EXPECT_TRUE(accelerator.busy());
  sc_core::sc_start(0.2, SC_NS);
  EXPECT_EQ(accelerator.take().cycles, cycles);
}

class OwnEdges : public KernelTest {};

TEST_F(OwnEdges, StopWhenTheOperationIsDone) {
  const Design design = design_with(128, {{"shake.unroll", number(24)}});
  Accelerator accelerator("accelerator", design, Resolution::Clocked, {5, SC_NS});
  accelerator.start(keygen());
  sc_core::sc_start();
  const Outcome outcome = accelerator.take();
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_core::sc_time(5.0 * outcome.cycles, SC_NS));
  EXPECT_EQ(accelerator.run_at_once(keygen()).sk, outcome.sk);
}

OwnCores keccaks(double stall_chance) {
  return {[=](const char* name) { return std::make_unique<StallingKeccak>(name, stall_chance); }};
}

TEST_F(Clocked, OwnKeccaksThatNeverStallMakeRowsAsFastAsTheBuiltInOnes) {
  const Design design =
      design_with(100, {{"shake.cores", number(2)}, {"distributor.mode", word("continuous")}});
  Accelerator burst("burst", design, Resolution::Burst, period_);
  Accelerator own("own", design, clock_, keccaks(0));
  const Outcome expected = run(burst, keygen());
  const Outcome got = run(own, keygen());
  EXPECT_EQ(got.sk, expected.sk);
  EXPECT_EQ(phase(got, Phase::Seeds), phase(expected, Phase::Seeds));
  EXPECT_EQ(phase(got, Phase::Sample), phase(expected, Phase::Sample) + 1);
  EXPECT_EQ(phase(got, Phase::MultiplyA), phase(expected, Phase::MultiplyA));
}

// Ten stages, all of which stand still while the last is held up.
struct PipelinedAes : OwnAes {
  using SC_CURRENT_USER_MODULE = PipelinedAes;
  explicit PipelinedAes(const sc_core::sc_module_name& name) : OwnAes(name) {
    SC_METHOD(on_edge);
    sensitive << clock.pos();
    SC_METHOD(accept);
    sensitive << out_valid << out_ready;
  }
  void accept() { in_ready.write(!out_valid.read() || out_ready.read()); }
  void on_edge() {
    if (reset.read()) stages.assign(9, {});
    if (!reset.read() && !in_ready.read()) return;
    Stage& entering = stages.emplace_back(Stage{in_valid.read() && !reset.read(), {}});
    if (entering.valid) {
      if (key.read() != loaded) load_key();
      for (int i = 0; i < 4; ++i) entering.words[i] = in_block.read().get_word(i);
      aes.encrypt(entering.words.data(), entering.words.data(), kAesBlockBytes);
    }
    for (int i = 0; i < 4; ++i) leaving.set_word(i, stages.front().words[i]);
    out_block.write(leaving);
    out_valid.write(stages.front().valid);
    stages.pop_front();
  }
  void load_key() {
    loaded = key.read();
    Bytes bytes(kAesBlockBytes);
    for (int i = 0; i < kAesBlockBytes; ++i) bytes[i] = loaded.get_word(i / 4) >> 8 * (i % 4);
    aes.set_key(bytes);
  }

  struct Stage {
    bool valid;
    std::array<std::uint32_t, 4> words;
  };
  std::deque<Stage> stages;
  Aes aes;
  Bits loaded, leaving;
};

TEST_F(Clocked, OwnAesPipelinesTakeTheCyclesOfTheStreamingFeed) {
  const Design design =
      design_with(128, {{"aes.cores", number(3)}, {"aes.feed", word("streaming")}});
  OwnCores cores;
  cores.aes = [](const char* name) { return std::make_unique<PipelinedAes>(name); };
  Accelerator burst("burst", design, Resolution::Burst, period_);
  Accelerator own("own", design, clock_, cores);
  const Outcome expected = run(burst, keygen("FrodoKEM-640-AES"));
  const Outcome got = run(own, keygen("FrodoKEM-640-AES"));
  EXPECT_EQ(got.sk, expected.sk);
  EXPECT_EQ(got.phases, expected.phases);
}

TEST_F(Clocked, AnOwnKeccakIsRightAtEitherRateAndAfterAnAbort) {
  const Design design = design_with(125, {{"aes.cores", number(12)},
                                          {"schedule.overlap_hashing", true},
                                          {"schedule.overlap_sampling", true}});
  Accelerator burst("burst", design, Resolution::Burst, period_);
  Accelerator own("own", design, clock_, keccaks(0.3));
  for (const char* set : {"FrodoKEM-640-AES", "eFrodoKEM-976-AES"}) {
    own.start(keygen(set));
    sc_core::sc_start(700.5, SC_NS);
    own.abort();
    const Job job = decaps(burst, set);
    EXPECT_EQ(run(own, job).ss, run(burst, job).ss);
  }
  EXPECT_EQ(run(own, keygen("FrodoKEM-640-AES")).sk, run(burst, keygen("FrodoKEM-640-AES")).sk);
}

// It never takes a block, and may claim to have one.
struct BrokenKeccak : OwnShake {
  BrokenKeccak(const sc_core::sc_module_name& name, bool babbles) : OwnShake(name) {
    out_valid.initialize(babbles);
  }
};

TEST_F(Clocked, AnOwnCoreThatBreaksTheHandshakeIsNamed) {
  const auto broken = [](bool babbles) {
    return OwnCores{[=](const char* name) { return std::make_unique<BrokenKeccak>(name, babbles); },
                    {},
                    /*patience=*/50};
  };
  Accelerator mute("mute", Design(), clock_, broken(false));
  Accelerator babbling("babbling", Design(), clock_, broken(true));
  // z is absorbed in cycle 2, after the set-up.
  EXPECT_EQ(fault_of([&] { run(mute, keygen()); }).rfind(at("shake0", 1 + 50) + "no answer for 50"),
            0U);
  EXPECT_EQ(fault_of([&] { run(babbling, keygen()); }),
            at("shake0", 1) + "out_valid is high, but no block was asked for");
}

// It answers at once, and changes its answer at every falling edge.
struct FickleKeccak : OwnShake {
  using SC_CURRENT_USER_MODULE = FickleKeccak;
  explicit FickleKeccak(const sc_core::sc_module_name& name) : OwnShake(name) {
    in_ready.initialize(true);
    SC_METHOD(on_edge);
    sensitive << clock;
  }
  void on_edge() {
    clock.read() ? out_valid.write(in_valid.read()) : out_block.write(~out_block.read());
  }
};

TEST_F(Clocked, AnOfferMustHoldThroughItsCycle) {
  const OwnCores cores{[](const char* name) { return std::make_unique<FickleKeccak>(name); }};
  Accelerator accelerator("accelerator", Design(), clock_, cores);
  // z is absorbed in cycle 2, crosses in cycle 3, and is answered in cycle 4.
  EXPECT_EQ(fault_of([&] { run(accelerator, keygen()); }),
            at("shake0", 4) + "out_valid or out_block changed within the cycle");
}

}  // namespace
}  // namespace frodosim
