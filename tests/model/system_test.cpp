// The arbiter, and a system as a C++ user builds it, on timings that are easy to add up by hand.
#include "system/system.hpp"

#include "frodo/errors.hpp"
#include "kernel.hpp"

namespace frodosim {
namespace {

TEST(Arbiter, ServesInOrderOfAskingAndBreaksTiesByRank) {
  Arbiter arbiter;
  Arbiter::Claim second{0, 5, 10};
  Arbiter::Claim first{0, 2, 100};
  Arbiter::Claim third{1, 0, 1};
  Arbiter::Claim after_a_gap{500, 0, 7};
  for (Arbiter::Claim* claim : {&second, &first, &third, &after_a_gap}) arbiter.ask(*claim);
  arbiter.grant(501);
  EXPECT_EQ((std::array{first.end, second.end, third.end, after_a_gap.end}),
            (std::array<Cycle, 4>{100, 110, 111, 507}));
}

// On a bus of 1024 bits with no latency, a FrodoKEM-640 encapsulation fetches bursts of 1, 32, 32
// and 12 beats, which is 77, and stores 32, 32, 13 and 1, which is 78.
class SystemTest : public KernelTest {
 protected:
  SystemTest() {
    design.bus_width_bits = 1024;
    design.bus_latency_cycles = 0;
    workload.kinds = {{set, {Operation::Encaps}}};
    timings[{set, reg::kConfigOperationEncaps, false}].cycles = 1000;
  }

  std::vector<Cycle> ends(const std::vector<Cycle>& arrivals, int engines, bool shared_bus) {
    return run(arrivals, {engines, shared_bus, &timings});
  }
  std::vector<Cycle> run(const std::vector<Cycle>& arrivals, const SystemOptions& options) {
    for (const Cycle cycle : arrivals) workload.arrivals.push_back({cycle, 0});
    System system("system", design, sc_core::sc_time(4, sc_core::SC_NS), workload, options);
    sc_core::sc_start();
    system.power_off();
    sc_core::sc_start();
    failure = system.failure();
    std::vector<Cycle> all;
    for (const Served& served : system.served()) all.push_back(served.end);
    return all;
  }

  const ParameterSet* set = &find_parameter_set("FrodoKEM-640-AES");
  Design design;
  Workload workload;
  Timings timings;
  std::string failure;
};

TEST_F(SystemTest, RequestsWaitForTheFirstFreeEngine) {
  EXPECT_EQ(ends({0, 10, 20, 5000}, 2, false), (std::vector<Cycle>{1155, 1165, 2310, 6155}));
}

// Their fetches take turns, and end at 142 and 154. The first stores from 1142, so the second's
// bursts fall in between: 1174, 1206, 1238, 1270, 1283, 1296, 1297, 1298.
TEST_F(SystemTest, EnginesTakeTurnsOnASharedBus) {
  EXPECT_EQ(ends({0, 0}, 2, true), (std::vector<Cycle>{1297, 1298}));
}

TEST_F(SystemTest, WithTwoSetsOfBuffersTheDatapathNeverWaits) {
  design.io = Io::Double;
  EXPECT_EQ(ends({0, 0, 0, 0}, 1, true), (std::vector<Cycle>{1155, 2155, 3155, 4155}));
}

TEST_F(SystemTest, WrongBytesEndTheRun) {
  workload.exchanges[set] = {
      {Bytes(64), Bytes(48), Bytes(9616), Bytes(19888), Bytes(9752), Bytes(16)}};
  EXPECT_EQ(run({0, 1}, {}), (std::vector<Cycle>{kNever, kNever}));
  EXPECT_EQ(failure, "request 0 (FrodoKEM-640-AES) got wrong bytes on engine 0.");
}

TEST_F(SystemTest, ArrivalsOutOfOrderAreRefused) {
  EXPECT_THROW(ends({5, 4}, 1, true), InputError);
}

}  // namespace
}  // namespace frodosim
