// Each guard catches a fault that is planted in a real operation, and names the block and the
// cycle.
#include <string>

#include "control/accelerator.hpp"
#include "control/sequencer.hpp"
#include "kernel.hpp"
#include "sim/drivers.hpp"

namespace frodosim {
namespace {

// On dls26-t16, FrodoKEM-640-SHAKE key generation has seeds of P + 4 = 29 cycles, and samples for
// 122 P + 5. A row of A takes 208 cycles to make, after a set-up of 2.
constexpr Cycle kSampled = 29 + 3055;
constexpr Cycle kFirstBeat = kSampled + 2 + 208;

Job keygen() {
  Job job;
  job.set = &find_parameter_set("FrodoKEM-640-SHAKE");
  job.randomness.assign(job.set->keygen_random_bytes(), 7);
  return job;
}

Step& step_named(Plan& plan, const std::string& name) {
  for (Step& step : plan.steps()) {
    if (step.name == name) return step;
  }
  throw std::logic_error("no step is called " + name);
}

template <class Action>
std::string fault_of(Action action) {
  try {
    action();
  } catch (const SimulationError& error) {
    return error.what();
  }
  return "no fault";
}

std::string at(const std::string& block, Cycle cycle) {
  return block + ", cycle " + std::to_string(cycle) + ": ";
}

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
  Datapath datapath{Design()};
  sc_core::sc_start(1, sc_core::SC_NS);  // binds the sockets
  const Cycle early = kFirstBeat + 5;
  Sequencer sequencer(datapath, Resolution::Cycle, keygen(), [&](Plan& plan) {
    const Region s{Mem::S0, 0, 1, 16, 16};
    const Region spare{Mem::BPrime, 0, 1, 16, 16};
    plan.steps().push_back({"intrude", Phase::HashPk, &datapath.mover, Copy{s, spare, 16}});
    plan.steps().back().begin = early;
  });
  EXPECT_EQ(fault_of([&] { sequencer.run(kNever); }),
            at("s", early) + "too many accesses in one cycle; its number of ports is 1");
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
  Datapath datapath{Design()};
  sc_core::sc_start(1, sc_core::SC_NS);  // binds the sockets
  Sequencer sequencer(datapath, Resolution::Cycle, keygen(), {});
  const Cycle midway = kFirstBeat + 300;
  sequencer.run(midway);
  RowStore& store = datapath.fabric.rows;
  store.release(store.place(0), 0, kFirstBeat, midway);
  EXPECT_EQ(fault_of([&] { sequencer.run(kNever); }),
            at("row_buffer0", midway) + "a row was overwritten before it was used");
}

TEST_F(Guards, AWriteToARowBufferOneCycleBeforeItIsFree) {
  Fabric fabric{Design()};
  RowStore& store = fabric.rows;
  store.restart(fabric.shape);
  store.fill(store.place(0), 0, 0, 40, 43);
  const auto write_row_two = [&](Cycle now) {
    return fault_of([&] { store.check_write(store.place(2), now); });
  };
  EXPECT_EQ(write_row_two(50), at("row_buffer0", 50) + "a row was overwritten before it was used");
  store.release(store.place(0), 0, 43, 363);
  EXPECT_NE(write_row_two(362), "no fault");
  EXPECT_EQ(write_row_two(363), "no fault");
}

TEST_F(Guards, EachRuleOfARamAtItsEdge) {
  Ram ram("ram", {Mem::E, "ram", "working", 1, /*width=*/4, /*depth=*/4, /*ports=*/2});
  struct User : sc_core::sc_module {
    explicit User(const sc_core::sc_module_name& name) : sc_module(name) {}
    RamPorts rams;
  } user("user");
  user.rams.bind(ram);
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
