// The peripheral as another platform's bus meets it: payloads, delays, and a memory that waits.
#include "peripheral/peripheral.hpp"

#include <random>

#include "scripted_bench.hpp"

namespace frodosim {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;

// Its memory holds zeros, and takes `slowness` to answer.
struct Bench : ScriptedBench<Peripheral, 32> {
  sc_time slowness;

  explicit Bench(const sc_core::sc_module_name& name) : ScriptedBench(name, Design{}, 2) {}

  void answer(tlm::tlm_generic_payload& payload, sc_time& /*delay*/) override {
    wait(slowness);
    if (payload.is_read()) std::fill_n(payload.get_data_ptr(), payload.get_data_length(), 0);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  using Edit = std::function<void(tlm::tlm_generic_payload&)>;
  tlm::tlm_response_status send(tlm::tlm_command command, std::uint64_t offset, std::uint64_t& data,
                                const Edit& edit = {}, sc_time delay = {}) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&data));
    payload.set_data_length(4);
    payload.set_streaming_width(4);
    if (edit) edit(payload);
    host->b_transport(payload, delay);
    return payload.get_response_status();
  }
  std::uint64_t read(std::uint32_t offset, const sc_time& delay = {}) {
    std::uint64_t data = 0;
    EXPECT_EQ(send(tlm::TLM_READ_COMMAND, offset, data, {}, delay), tlm::TLM_OK_RESPONSE);
    return data;
  }
  void write(std::uint32_t offset, std::uint64_t data) {
    EXPECT_EQ(send(tlm::TLM_WRITE_COMMAND, offset, data), tlm::TLM_OK_RESPONSE);
  }
  void load_key() {  // of FrodoKEM-640: 4,972 beats in 20 bursts
    write(reg::kConfig, reg::kConfigOperationLoadKey);
    write(reg::kCommand, reg::kCommandStart);
  }
};

class PeripheralTest : public KernelTest {
 protected:
  Bench bench{"bench"};
};

TEST_F(PeripheralTest, EachBadPayloadGetsItsOwnResponse) {
  std::uint64_t data = 0;
  unsigned char enables = 0xff;
  const auto write = [&](std::uint64_t offset, const Bench::Edit& edit = {}) {
    return bench.send(tlm::TLM_WRITE_COMMAND, offset, data, edit);
  };
  bench.run([&] {
    EXPECT_EQ(write(0x44), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(write(0x10000000c), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(write(reg::kConfig + 1), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(write(reg::kId), tlm::TLM_COMMAND_ERROR_RESPONSE);
    EXPECT_EQ(write(reg::kConfig, [](auto& p) { p.set_data_length(8); }),
              tlm::TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(write(reg::kConfig, [](auto& p) { p.set_streaming_width(2); }),
              tlm::TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(write(reg::kConfig, [&](auto& p) { p.set_byte_enable_ptr(&enables); }),
              tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    EXPECT_EQ(bench.send(tlm::TLM_IGNORE_COMMAND, reg::kId, data), tlm::TLM_OK_RESPONSE);
  });
}

TEST_F(PeripheralTest, DebugTransportReadsOnlyTheRegistersAndWritesNothing) {
  bench.run([&] {
    std::vector<unsigned char> bytes(0x1000, 0xff);
    tlm::tlm_generic_payload payload;
    payload.set_data_ptr(bytes.data());
    payload.set_data_length(bytes.size());
    payload.set_write();
    EXPECT_EQ(bench.host->transport_dbg(payload), 0U);
    payload.set_read();
    EXPECT_EQ(bench.host->transport_dbg(payload), 0x44U);
    EXPECT_EQ(std::string(bytes.begin(), bytes.begin() + 4), "DORF");
    EXPECT_EQ(bytes[0x44], 0xff);
  });
}

TEST_F(PeripheralTest, AnInitiatorThatRunsAheadSeesItsOwnTime) {
  bench.run([&] {
    bench.load_key();
    EXPECT_EQ(bench.read(reg::kTransferCycles, sc_time(200, SC_NS)), 100U);
  });
}

TEST_F(PeripheralTest, AMemoryThatWaitsAddsToTheTransferCycles) {
  bench.slowness = sc_time(20, SC_NS);
  bench.run([&] {
    bench.write(reg::kIrqEnable, reg::kIrqEnableDone);
    bench.load_key();
    sc_core::wait(bench.irq.posedge_event());
    EXPECT_EQ(bench.read(reg::kTransferCycles), 4972U + 20 * (4 + 10));
  });
}

TEST_F(PeripheralTest, WritesAreIgnoredWhileResetIsHigh) {
  bench.run([&] {
    bench.reset.write(true);
    sc_core::wait(1, SC_NS);
    bench.load_key();
    EXPECT_EQ(bench.read(reg::kStatus) | bench.read(reg::kConfig), 0U);
  });
}

// Under the sanitizers, this is what would find a buffer wiped in the middle of a burst.
TEST_F(PeripheralTest, RandomTrafficOverASlowMemoryLeavesItWorking) {
  bench.slowness = sc_time(300, SC_NS);
  bench.run([&] {
    std::mt19937 chance(1);
    for (int i = 0; i < 2000; ++i) {
      std::uint64_t data = chance() % 4 == 0 ? chance() : chance() % 3;
      const std::uint64_t offset = chance() % 2 == 0 ? reg::kCommand : chance() % 20 * 4;
      bench.send(static_cast<tlm::tlm_command>(chance() % 2), offset, data);
      bench.reset.write(chance() % 100 == 0);
      sc_core::wait(chance() % (1U << chance() % 19), SC_NS);
    }
    bench.reset.write(false);
    sc_core::wait(1, SC_NS);
    bench.write(reg::kCommand, reg::kCommandZeroize);
    bench.write(reg::kSkAddr, 0);
    bench.load_key();
    EXPECT_EQ(bench.read(reg::kStatus, sc_time(1e5, SC_NS)),
              reg::kStatusDone | reg::kStatusKeyHeld);
  });
}

}  // namespace
}  // namespace frodosim
