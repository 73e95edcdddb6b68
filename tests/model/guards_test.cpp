// Each guard catches a fault that is planted in a real operation, and names the block and the
// cycle.
#include <string>

#include "blocks/feed.hpp"
#include "control/sequencer.hpp"
#include "jobs.hpp"
#include "kernel.hpp"
#include "rows/datapath.hpp"
#include "sim/drivers.hpp"

namespace frodosim {
namespace {

// On dls26-t16, FrodoKEM-640-SHAKE key generation has seeds of P + 4 = 29 cycles, and samples for
// 122 P + 5. A row of A takes 208 cycles to make, after a set-up of 2.
constexpr Cycle kSampled = 29 + 3055;
constexpr Cycle kFirstBeat = kSampled + 2 + 208;

class Guards : public KernelTest {
 protected:
  std::string run(Accelerator& accelerator, const std::function<void(Plan&)>& edit) {
    accelerator.start(keygen(), edit);
    sc_core::sc_start();
    return fault_of([&] { accelerator.take(); });
  }

  Accelerator cycle_{"cycle", Design(), Resolution::Cycle, {1, sc_core::SC_NS}};
  Accelerator burst_{"burst", Design(), Resolution::Burst, {1, sc_core::SC_NS}};
};

TEST_F(Guards, TwoAccessesToASinglePortInOneCycle) {
  const auto copy_s_onto_itself = [](Plan& plan) {
    auto& part = std::get<Sample>(step_named(plan, "sample S").task).parts[0];
    part.copy = part.into;
  };
  // The first block is loaded in the sampler's cycle P, and its first word follows.
  EXPECT_EQ(run(cycle_, copy_s_onto_itself),
            at("s", 29 + 25) + "too many accesses in one cycle; its number of ports is 1");
}

TEST_F(Guards, AStepThatDoesNotWaitForItsPort) {
  RowsDatapath datapath{Design()};
  sc_core::sc_start(1, sc_core::SC_NS);  // binds the sockets
  Sequencer sequencer(datapath, Resolution::Cycle, keygen(), [&](Plan& plan) {
    const Region sums{Mem::Result0, 0, 1, 16, 16};
    const Region spare{Mem::BPrime, 0, 1, 16, 16};
    plan.steps().push_back({"intrude", Phase::HashPk, datapath.mover.get(), Copy{sums, spare, 16}});
    plan.steps().back().begin = kFirstBeat;
  });
  EXPECT_EQ(fault_of([&] { sequencer.run(kNever); }),
            at("result0", kFirstBeat) + "too many accesses in one cycle; its number of ports is 1");
}

// With two lanes, a row of B is four words, which AS reads with the first four beats of a row of A.
TEST_F(Guards, EveryBeatOfANarrowProductHasItsPort) {
  RowsDatapath datapath{design_with(2)};
  sc_core::sc_start(1, sc_core::SC_NS);  // binds the sockets
  Sequencer undisturbed(datapath, Resolution::Burst, keygen(), {});
  undisturbed.run(kNever);
  const Cycle first_beat = datapath.matrix->activity().front().begin;

  const auto intrude = [&](Cycle cycle) {
    Sequencer sequencer(datapath, Resolution::Cycle, keygen(), [&](Plan& plan) {
      const Copy copy{{Mem::Result0, 0, 1, 2, 2}, {Mem::BPrime, 0, 1, 2, 2}, 2};
      plan.steps().push_back({"intrude", Phase::HashPk, datapath.mover.get(), copy});
      plan.steps().back().begin = cycle;
    });
    return fault_of([&] { sequencer.run(cycle + 10); });
  };
  EXPECT_EQ(intrude(first_beat + 3).rfind(at("result0", first_beat + 3) + "too many"), 0U);
  EXPECT_EQ(intrude(first_beat + 4), "no fault");
}

TEST_F(Guards, AnAccessToAMemoryThatTheBlockIsNotWiredTo) {
  const auto sample_into_the_public_key = [](Plan& plan) {
    std::get<Sample>(step_named(plan, "sample S").task).parts[0].copy.ram = Mem::PublicKey;
  };
  EXPECT_EQ(run(burst_, sample_into_the_public_key),
            at("sampler", 29 + 25) + "an access to a memory that it is not wired to");
}

// A SHAKE core for rows, whose output register holds `block` elements of each permutation's 84.
struct PlantedCore : Core {
  explicit PlantedCore(int block) : pace{block, 84, 25, 25} {}
  void reset() override {}
  void load_seed(const Bytes& seed_a, int step) override { feed.load_seed(seed_a, 640, step); }
  Source& request_rows(int first, int rows, Cycle now) override {
    return feed.start_rows(pace, first, rows, now);
  }
  Pace pace;
  Tracks tracks;
  Feed feed{make_shake_rows(), tracks.block("planted"), tracks.signal("planted.valid")};
};

TEST_F(Guards, ACoreWithAWrongBlockSizeGivesWrongBytes) {
  const auto public_key = [&](const std::function<void(Plan&)>& edit) {
    burst_.start(keygen(), edit);
    sc_core::sc_start();
    return burst_.take().pk;
  };
  const Bytes right = public_key({});
  for (const int block : {80, 83, 84, 85}) {
    PlantedCore core(block);
    const Bytes got = public_key([&](Plan& plan) {
      std::get<MakeRows>(step_named(plan, "make rows of A").task).core = &core;
    });
    EXPECT_EQ(got == right, block == 84) << block;
  }
}

TEST_F(Guards, AReadOfSomethingNeverWrittenEvenIfAnEarlierRunWroteIt) {
  const auto lose_the_errors = [](Plan& plan) {
    std::get<Sample>(step_named(plan, "sample errors").task).parts[0].copy = {};
  };
  for (Accelerator* accelerator : {&cycle_, &burst_}) {
    EXPECT_EQ(run(*accelerator, {}), "no fault");
    EXPECT_EQ(run(*accelerator, lose_the_errors),
              at("result0", kFirstBeat) + "a read of something never written, at element 0");
  }
}

TEST_F(Guards, AReadOfARegisterNeverWritten) {
  const auto misplace_seed_a = [](Plan& plan) {
    std::get<Hash>(step_named(plan, "make seedA").task).outputs[0].first = Reg::K;
  };
  EXPECT_EQ(run(burst_, misplace_seed_a),
            at("register seed_a", kSampled + 2) + "a read of something never written");
}

TEST_F(Guards, ARowBufferFreedTooEarly) {
  RowsDatapath datapath{Design()};
  sc_core::sc_start(1, sc_core::SC_NS);  // binds the sockets
  Sequencer sequencer(datapath, Resolution::Cycle, keygen(), {});
  const Cycle midway = kFirstBeat + 300;
  sequencer.run(midway);
  RowReader impostor(datapath.rows);
  impostor.seek(0);
  impostor.release(0, midway);
  EXPECT_EQ(fault_of([&] { sequencer.run(kNever); }),
            at("row_buffer0", midway) + "a row was overwritten before it was used");
}

TEST_F(Guards, AWriteToARowBufferOneCycleBeforeItIsFree) {
  RowsDatapath datapath{Design()};
  sc_core::sc_start(1, sc_core::SC_NS);  // binds the sockets
  datapath.restart(keygen(), Resolution::Burst);
  RowWriter writer(datapath.rows);
  RowReader reader(datapath.rows);
  writer.seek(0);
  reader.seek(0);
  writer.commit(0, 0, 40, 43, /*pieces=*/2);
  const auto write_row_two = [&](Cycle now) {
    return fault_of([&] { writer.write(datapath.distributors[0]->rams(), 0, 16, {now, 1}); });
  };
  EXPECT_EQ(write_row_two(50), at("row_buffer0", 50) + "a row was overwritten before it was used");
  reader.release(0, 363);
  EXPECT_NE(write_row_two(362), "no fault");
  EXPECT_EQ(write_row_two(363), "no fault");
}

TEST_F(Guards, EachRuleOfARamAtItsEdge) {
  Ram ram("ram", {Mem::E, "ram", "working", 1, /*width=*/4, /*depth=*/4, Ports{2, 2, 2}});
  struct User : sc_core::sc_module {
    explicit User(const sc_core::sc_module_name& name) : sc_module(name) {}
    RamPorts rams;
  } user("user");
  user.rams.bind(Mem::E, ram.socket);
  sc_core::sc_start(1, sc_core::SC_NS);  // binds the sockets
  const auto access = [&](bool write, int offset, Cycle now) {
    return fault_of([&] {
      write ? user.rams.write(Mem::E, offset, 4, {now, 1})
            : user.rams.read(Mem::E, offset, 4, {now, 1});
    });
  };
  const std::string unwritten = "a read of something never written, at element ";
  EXPECT_EQ(access(true, 12, 0), "no fault");
  EXPECT_EQ(access(true, 13, 1), at("ram", 1) + "an access beyond the last word, to element 16");
  EXPECT_EQ(access(false, 11, 2), at("ram", 2) + unwritten + "11");
  EXPECT_EQ(fault_of([&] { ram.unload(1, 3); }), at("ram", 3) + unwritten + "0");
  EXPECT_EQ(access(false, 12, 4), "no fault");
  EXPECT_EQ(access(true, 0, 4), "no fault");
  EXPECT_EQ(access(false, 12, 4),
            at("ram", 4) + "too many accesses in one cycle; its number of ports is 2");
  for (int run = 0; run < 2; ++run) user.rams.write(Mem::E, 0, 12, {10 + run, 3});
  EXPECT_EQ(access(false, 0, 13), "no fault");
  EXPECT_NE(access(false, 0, 12),
            "no fault");  // the last beat of one run, and the second of another
}

TEST_F(Guards, AReadPortCannotWriteNorAWritePortRead) {
  Ram ram("ram", {Mem::E, "ram", "working", 1, /*width=*/1, /*depth=*/1, kReadAndWritePorts});
  struct User : sc_core::sc_module {
    explicit User(const sc_core::sc_module_name& name) : sc_module(name) {}
    RamPorts rams;
  } user("user");
  user.rams.bind(Mem::E, ram.socket);
  sc_core::sc_start(1, sc_core::SC_NS);
  const auto write = [&] { user.rams.write(Mem::E, 0, 1, {0, 1}); };
  const auto read = [&] { user.rams.read(Mem::E, 0, 1, {1, 1}); };
  EXPECT_EQ(fault_of(write), "no fault");
  EXPECT_EQ(fault_of(write),
            at("ram", 0) + "too many writes in one cycle; its number of write ports is 1");
  EXPECT_EQ(fault_of(read), "no fault");
  EXPECT_EQ(fault_of(read),
            at("ram", 1) + "too many reads in one cycle; its number of read ports is 1");
}

TEST_F(Guards, ANarrowRamKeepsOnlyItsOwnBits) {
  Ram ram("ram", {Mem::E, "ram", "working", 1, 4, 1, kOnePort, /*element_bits=*/5});
  const std::array<Element, 4> given{15, 16, 0xFFF0, 0x1234};
  std::copy(given.begin(), given.end(), ram.load(4));
  EXPECT_EQ(ram.snapshot(), (std::vector<int>{15, 0xFFF0, 0xFFF0, 0xFFF4}));
}

TEST_F(Guards, AReadOfARegisterOneCycleBeforeItIsWritten) {
  Registers registers;
  registers.write(Reg::K, {1}, 10);
  EXPECT_NE(fault_of([&] { registers.read(Reg::K, 9); }), "no fault");
  EXPECT_EQ(fault_of([&] { registers.read(Reg::K, 10); }), "no fault");
}

TEST_F(Guards, ADeadlockAndThenAGoodRun) {
  const auto skip_the_first_row = [](Plan& plan) {
    std::get<MakeRows>(step_named(plan, "make rows of A").task).first_row = 1;
  };
  for (Accelerator* accelerator : {&cycle_, &burst_}) {
    EXPECT_EQ(run(*accelerator, skip_the_first_row),
              at("distributor0", kFirstBeat) +
                  "deadlock: 'make rows of A' waits for ever, and so do matrix ('AS'), shake0 "
                  "('hash pk')");
    EXPECT_EQ(run(*accelerator, {}), "no fault");
  }
}

TEST_F(Guards, AnArraysMistakesAreCaughtAtEveryResolution) {
  const auto move = [](Plan& plan, const char* name) -> array::Move& {
    return std::get<array::Move>(step_named(plan, name).task);
  };
  Accelerator cycle("array_cycle", array_with(2), Resolution::Cycle, {1, sc_core::SC_NS});
  Accelerator burst("array_burst", array_with(2), Resolution::Burst, {1, sc_core::SC_NS});
  for (Accelerator* accelerator : {&cycle, &burst}) {
    const auto says = [&](const char* what, const std::function<void(Plan&)>& edit) {
      EXPECT_NE(run(*accelerator, edit).find(what), std::string::npos) << what;
    };
    // The last slot of E has rows 4 to 7 of the last column.
    says("never written, at element 5107",
         [&](Plan& plan) { move(plan, "sample E").elements -= 4; });
    says("register seed_a", [&](Plan& plan) { move(plan, "make seedA").to_seed_a = false; });
    says("deadlock: 'make pkh'", [&](Plan& plan) { move(plan, "make pkh").squeezed_bytes = 0; });
    says("no fault", {});
  }
}

// A unit that learns only in cycle 3 that it could have acted in cycle 2.
struct Latecomer {
  static const char* basename() { return "late"; }
  Cycle next() { return asked++ < 3 ? 9 : 2; }
  void advance(Cycle /*now*/, Cycles /*most*/) {}
  int asked = 0;
};

TEST_F(Guards, AHandOverWithinOneCycle) {
  Latecomer unit;
  EXPECT_EQ(fault_of([&] { drive_cycles(std::array{&unit}, 0, 10); }),
            at("late", 3) + "a hand-over took less than a cycle");
}

}  // namespace
}  // namespace frodosim
