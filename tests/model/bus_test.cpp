// The shared bus alone, between a user's own initiator and memory.
#include "system/bus.hpp"

#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <functional>
#include <vector>

#include "kernel.hpp"

namespace frodosim {
namespace {

// On the default bus, a burst of one word takes 4 + 1 cycles, here of a nanosecond each.
struct BusBench : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<BusBench> host{"host"};
  tlm_utils::simple_target_socket<BusBench> memory{"memory"};
  Bus bus{"bus", Design{}, nanoseconds(1)};
  std::array<tlm::tlm_generic_payload, 2> payloads;
  std::array<unsigned char, 4> data{};
  tlm::tlm_sync_enum answer = tlm::TLM_COMPLETED;  // to BEGIN_RESP
  std::vector<sc_core::sc_time> responses;
  sc_core::sc_event responded;
  std::function<void()> script;

  using SC_CURRENT_USER_MODULE = BusBench;  // for SystemC 2.3
  explicit BusBench(const sc_core::sc_module_name& name) : sc_module(name) {
    host.bind(bus.engines);
    bus.memory.bind(memory);
    host.register_nb_transport_bw(this, &BusBench::backward);
    memory.register_b_transport(this, &BusBench::serve);
    memory.register_transport_dbg(this, &BusBench::peek);
    for (tlm::tlm_generic_payload& payload : payloads) {
      payload.set_read();
      payload.set_data_ptr(data.data());
      payload.set_data_length(4);
      payload.set_streaming_width(4);
    }
    SC_THREAD(act);
  }

  static sc_core::sc_time nanoseconds(double count) { return {count, sc_core::SC_NS}; }
  void act() { script(); }
  unsigned peek(tlm::tlm_generic_payload& payload) {
    *payload.get_data_ptr() = 42;
    return payload.get_data_length();
  }
  void serve(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    peek(payload);
    payload.set_dmi_allowed(true);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
  tlm::tlm_sync_enum backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                              sc_core::sc_time& delay) {
    EXPECT_EQ(phase, tlm::BEGIN_RESP);
    EXPECT_TRUE(payload.is_response_ok());
    responses.push_back(sc_core::sc_time_stamp() + delay);
    responded.notify(sc_core::SC_ZERO_TIME);
    return answer;
  }
  tlm::tlm_sync_enum forward(std::size_t which, tlm::tlm_phase phase, double after = 0) {
    sc_core::sc_time delay = nanoseconds(after);
    return host->nb_transport_fw(payloads.at(which), phase, delay);
  }
};

class BusTest : public KernelTest {
 protected:
  BusBench bench{"bench"};

  void run(std::function<void()> script) {
    bench.script = std::move(script);
    sc_core::sc_start();
  }
};

TEST_F(BusTest, ADebugAccessReachesTheMemoryInNoTime) {
  run([&] { EXPECT_EQ(bench.host->transport_dbg(bench.payloads[0]), 4U); });
  EXPECT_EQ(bench.data[0], 42);
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_core::SC_ZERO_TIME);
}

TEST_F(BusTest, ItNeitherGrantsDmiNorHintsAtIt) {
  run([&] {
    sc_core::sc_time delay;
    bench.host->b_transport(bench.payloads[0], delay);
    EXPECT_FALSE(bench.payloads[0].is_dmi_allowed());
    tlm::tlm_dmi dmi;
    EXPECT_FALSE(bench.host->get_direct_mem_ptr(bench.payloads[1], dmi));
  });
  EXPECT_EQ(sc_core::sc_time_stamp(), BusBench::nanoseconds(5));
}

TEST_F(BusTest, ANonBlockingRequestTakesTheTimeOfABlockingOne) {
  run([&] {
    EXPECT_EQ(bench.forward(0, tlm::BEGIN_REQ, 10), tlm::TLM_ACCEPTED);
    sc_core::wait(bench.responded);
    bench.forward(1, tlm::BEGIN_REQ);
  });
  EXPECT_EQ(bench.responses, (std::vector{BusBench::nanoseconds(15), BusBench::nanoseconds(20)}));
}

TEST_F(BusTest, AResponseWaitsForTheEndOfTheLast) {
  bench.answer = tlm::TLM_ACCEPTED;
  run([&] {
    bench.forward(0, tlm::BEGIN_REQ);
    sc_core::wait(bench.responded);
    bench.forward(1, tlm::BEGIN_REQ);
    sc_core::wait(BusBench::nanoseconds(95));
    EXPECT_EQ(bench.forward(0, tlm::END_RESP, 7), tlm::TLM_COMPLETED);
  });
  EXPECT_EQ(bench.responses, (std::vector{BusBench::nanoseconds(5), BusBench::nanoseconds(107)}));
}

}  // namespace
}  // namespace frodosim
