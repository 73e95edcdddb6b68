// The peripheral in a platform of one's own: a host that programs it, and a memory for its DMA.
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <random>
#include <systemc>
#include <vector>

#include "peripheral/peripheral.hpp"

namespace reg = frodosim::reg;

// Where the buffers lie in the memory.
constexpr std::uint32_t kRandom = 0x0, kSent = 0x100, kReceived = 0x200, kPk = 0x1000, kCt = 0x8000;

struct Memory : sc_core::sc_module {
  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::vector<unsigned char> bytes = std::vector<unsigned char>(0x10000);

  explicit Memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Memory::transport);
  }

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const unsigned length = payload.get_data_length();
    if (payload.get_address() + length > bytes.size()) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    unsigned char* here = &bytes[payload.get_address()];
    if (payload.is_read()) std::copy_n(here, length, payload.get_data_ptr());
    if (payload.is_write()) std::copy_n(payload.get_data_ptr(), length, here);
    delay += sc_core::sc_time(10, sc_core::SC_NS);  // shows in TRANSFER_CYCLES
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

struct Host : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Host> socket{"socket"};
  sc_core::sc_in<bool> irq{"irq"};
  Memory& memory;
  bool agreed = false;

  using SC_CURRENT_USER_MODULE = Host;  // for SystemC 2.3
  Host(const sc_core::sc_module_name& name, Memory& shared) : sc_module(name), memory(shared) {
    SC_THREAD(exchange_keys);
  }

  std::uint32_t access(tlm::tlm_command command, std::uint32_t offset, std::uint32_t value) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    sc_core::sc_time delay(5, sc_core::SC_NS);
    socket->b_transport(payload, delay);
    wait(delay);
    if (payload.is_response_error()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
    return value;
  }
  std::uint32_t read(std::uint32_t offset) { return access(tlm::TLM_READ_COMMAND, offset, 0); }
  void write(std::uint32_t offset, std::uint32_t value) {
    access(tlm::TLM_WRITE_COMMAND, offset, value);
  }

  void run(const char* label, std::uint32_t operation, std::uint32_t secret) {
    std::random_device entropy;
    std::generate_n(&memory.bytes[kRandom], 64, [&] { return entropy(); });
    write(reg::kSsAddr, secret);
    write(reg::kConfig, operation | reg::kConfigSetFrodokem640Shake << reg::kConfigSetShift |
                            reg::kConfigHeldKey);
    write(reg::kCommand, reg::kCommandStart);
    while (!irq.read()) wait(irq.posedge_event());
    write(reg::kIrqStatus, read(reg::kIrqStatus));
    if (read(reg::kError) != reg::kErrorCodeNone) SC_REPORT_ERROR(name(), "the operation failed");
    std::cout << label << ": compute " << read(reg::kComputeCycles) << ", transfer "
              << read(reg::kTransferCycles) << "\n";
  }

  void exchange_keys() {
    write(reg::kRandomAddr, kRandom);
    write(reg::kPkAddr, kPk);
    write(reg::kCtAddr, kCt);
    write(reg::kIrqEnable, reg::kIrqEnableDone | reg::kIrqEnableError);
    run("keygen", reg::kConfigOperationKeygen, 0);
    run("encaps", reg::kConfigOperationEncaps, kSent);
    run("decaps", reg::kConfigOperationDecaps, kReceived);
    const unsigned char* sent = &memory.bytes[kSent];
    agreed = std::equal(sent, sent + 16, &memory.bytes[kReceived]);
  }
};

int sc_main(int /*argc*/, char** /*argv*/) {
  frodosim::Design design;  // dls26-t16, here changed into dls26-t32
  design.lanes = 32;
  design.unroll = 2;

  frodosim::Peripheral accelerator("accelerator", design, sc_core::sc_time(5, sc_core::SC_NS));
  Memory memory("memory");
  Host host("host", memory);
  sc_core::sc_signal<bool> irq("irq"), reset("reset");
  host.socket.bind(accelerator.registers);
  accelerator.dma.bind(memory.socket);
  accelerator.irq(irq);
  accelerator.reset(reset);
  host.irq(irq);

  sc_core::sc_start();
  std::cout << (host.agreed ? "The secrets match.\n" : "The secrets differ.\n");
  return host.agreed ? 0 : 1;
}
