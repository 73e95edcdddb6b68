// The peripheral on an ordinary interconnect: AXI's limits, wide sockets, and bursts in flight.
#include <algorithm>

#include "frodo/errors.hpp"
#include "scripted_bench.hpp"

namespace frodosim {
namespace {

Design with_bus(int width_bits) {
  Design design;
  design.bus_width_bits = width_bits;
  return design;
}

// A 64-bit platform, whose memory takes 1 us to answer: by waiting, or by annotating a delay.
struct WideBench : ScriptedBench<WidePeripheral<64, 64>, 64> {
  bool annotates = false;
  sc_core::sc_event writing;
  sc_core::sc_time last_write;  // when it landed

  explicit WideBench(const sc_core::sc_module_name& name) : ScriptedBench(name, with_bus(64), 1) {}

  void answer(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    const sc_core::sc_time slowness(1, sc_core::SC_US);
    if (payload.is_write()) writing.notify();
    if (annotates) delay += slowness;
    if (!annotates) wait(slowness);
    if (payload.is_write()) last_write = sc_core::sc_time_stamp() + delay;
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  tlm::tlm_response_status send(tlm::tlm_command command, std::uint64_t address, void* data,
                                unsigned length, Bytes enables) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(static_cast<unsigned char*>(data));
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    payload.set_byte_enable_ptr(enables.data());
    payload.set_byte_enable_length(enables.size());
    sc_core::sc_time delay;
    host->b_transport(payload, delay);
    return payload.get_response_status();
  }
  std::uint32_t access(tlm::tlm_command command, std::uint32_t offset, std::uint32_t value) {
    EXPECT_EQ(send(command, offset, &value, 4, Bytes(4, 0xff)), tlm::TLM_OK_RESPONSE);
    return value;
  }
  std::uint32_t read(std::uint32_t offset) { return access(tlm::TLM_READ_COMMAND, offset, 0); }
  void write(std::uint32_t offset, std::uint32_t value) {
    access(tlm::TLM_WRITE_COMMAND, offset, value);
  }
};

class InterconnectTest : public KernelTest {
 protected:
  WideBench bench{"bench"};
};

// The command that ends the operation, or 0 for reset; and whether the memory annotates.
class BurstInFlightTest : public InterconnectTest,
                          public testing::WithParamInterface<std::tuple<std::uint32_t, bool>> {};

TEST_P(BurstInFlightTest, NoWriteLandsOnceTheDeviceSaysThatItIsIdle) {
  const std::uint32_t command = std::get<0>(GetParam());
  bench.annotates = std::get<1>(GetParam());
  bench.run([&] {
    bench.write(reg::kCommand, reg::kCommandStart);
    sc_core::wait(bench.writing);
    const sc_core::sc_time burst_ends =
        sc_core::sc_time_stamp() + sc_core::sc_time(1, sc_core::SC_US);
    bench.reset.write(command == 0);
    bench.write(reg::kCommand, command);
    sc_core::wait(999, sc_core::SC_NS);
    bench.reset.write(false);
    EXPECT_EQ(bench.read(reg::kStatus), reg::kStatusBusy);
    EXPECT_EQ(bench.read(reg::kIrqStatus), 0U);
    EXPECT_EQ(bench.device.loans().size(), 3U);  // RANDOM, PK and SK

    sc_core::wait(2, sc_core::SC_NS);
    EXPECT_EQ(bench.read(reg::kStatus), command == 0 ? 0 : reg::kStatusError);
    EXPECT_TRUE(bench.device.loans().empty());
    EXPECT_EQ(bench.read(reg::kError), command == 0 ? 0 : reg::kErrorCodeAborted);
    EXPECT_EQ(bench.read(reg::kComputeCycles) == 0, command == 0);
    sc_core::wait(1, sc_core::SC_MS);
    EXPECT_EQ(bench.last_write, burst_ends);
  });
}

INSTANTIATE_TEST_SUITE_P(EachWayToEnd, BurstInFlightTest,
                         testing::Combine(testing::Values(reg::kCommandAbort, reg::kCommandZeroize,
                                                          0U),
                                          testing::Bool()));

TEST_F(InterconnectTest, ByteEnablesMustSelectOneWholeRegister) {
  bench.run([&] {
    std::array<std::uint32_t, 2> word{7, 7};
    const auto read = [&](unsigned length, const Bytes& enables) {
      return bench.send(tlm::TLM_READ_COMMAND, reg::kId, word.data(), length, enables);
    };
    EXPECT_EQ(read(8, {0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff}), tlm::TLM_OK_RESPONSE);
    EXPECT_EQ(word, (std::array{7U, reg::kVersionReset}));
    EXPECT_EQ(read(4, {0xff}), tlm::TLM_OK_RESPONSE);  // a short pattern repeats
    EXPECT_EQ(word[0], reg::kIdReset);
    EXPECT_EQ(read(4, {0xff, 0xff, 0xff, 0}), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    EXPECT_EQ(read(8, {0xff, 0}), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    EXPECT_EQ(read(8, {0, 0xff, 0xff, 0xff, 0xff, 0, 0, 0}), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(read(8, {0xff}), tlm::TLM_BURST_ERROR_RESPONSE);
  });
}

TEST_F(KernelTest, APeripheralRefusesAClockPeriodOfZeroOrASocketOfAnotherWidth) {
  EXPECT_THROW(Peripheral("zero", Design{}, sc_core::SC_ZERO_TIME), InputError);
  EXPECT_THROW(Peripheral("tiny", Design{}, sc_core::sc_time(0.1, sc_core::SC_PS)), InputError);
  EXPECT_THROW(WidePeripheral<64>("wide", Design{}, sc_core::sc_time(1, sc_core::SC_NS)),
               DesignError);
}

// A keygen that is started between two edges of the user's clock.
struct ClockedBench : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<ClockedBench> host{"host"};
  tlm_utils::simple_target_socket<ClockedBench> memory{"memory"};
  sc_core::sc_clock clock{"clock", 4, sc_core::SC_NS};
  sc_core::sc_signal<bool> irq{"irq"}, reset{"reset"};
  Peripheral device{"device", Design{}, clock};

  explicit ClockedBench(const sc_core::sc_module_name& name) : sc_module(name) {
    host.bind(device.registers);
    device.dma.bind(memory);
    device.irq(irq);
    device.reset(reset);
    memory.register_b_transport(this, &ClockedBench::answer);
  }
  void answer(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {  // NOLINT(*-static)
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
  void start() {
    std::uint32_t command = reg::kCommandStart;
    tlm::tlm_generic_payload payload;
    payload.set_write();
    payload.set_address(reg::kCommand);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&command));
    payload.set_data_length(sizeof command);
    sc_core::sc_time delay;
    host->b_transport(payload, delay);
  }
};

TEST_F(KernelTest, OnTheUsersClockTheWaitForAnEdgeIsNotCountedAsCompute) {
  ClockedBench bench("bench");
  Transaction done;
  bench.device.observe([&](Transaction transaction) {
    done = std::move(transaction);
    sc_core::sc_pause();
  });
  sc_core::sc_start(1, sc_core::SC_NS);
  bench.start();
  sc_core::sc_start(10, sc_core::SC_MS);
  EXPECT_GT(done.compute_cycles, 640 * 320);  // 640 rows of 8 x 640 products, 16 a cycle
  EXPECT_EQ(done.compute_cycles, done.outcome.cycles);
  EXPECT_EQ(done.fetch_cycles, 4 + 16 + 1);
  bench.device.power_off();
  sc_core::sc_start(1, sc_core::SC_NS);
}

TEST(Bursts, KeepToAxiAtAnyWidthAndAddress) {
  const Command command{&find_parameter_set("FrodoKEM-976-AES"), reg::kConfigOperationLoadKey,
                        false};
  for (const int width : {32, 64, 128, 256, 1024}) {
    for (const std::uint32_t base : {0U, 1U, 1022U, 4095U, 0x80000ffcU}) {
      const std::uint64_t word = width / 8;
      std::uint64_t next = base;
      for (const Burst& burst : input_bursts(with_bus(width), command, {0, 0, base})) {
        const std::uint64_t last = burst.address + burst.bytes - 1;
        const auto words = static_cast<Cycles>(last / word - burst.address / word + 1);
        EXPECT_EQ(burst.address, next);
        EXPECT_EQ(burst.address / 4096, last / 4096);
        EXPECT_LE(words, 256);
        EXPECT_EQ(burst.cycles, 4 + words);
        next = last + 1;
      }
      EXPECT_EQ(next - base, 31296U);
    }
  }
}

}  // namespace
}  // namespace frodosim
