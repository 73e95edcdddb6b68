#include "peripheral/peripheral.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "design/check.hpp"
#include "design/shape.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
namespace {

std::uint32_t set_number(const ParameterSet& set) {
  return static_cast<std::uint32_t>(&set - parameter_sets().data());
}

std::uint32_t capabilities(const Design& design) {
  auto bits = static_cast<std::uint32_t>(design.lanes) << reg::kCapabilitiesLanesShift;
  for (const std::string& name : design.parameter_sets) {
    bits |= 1U << set_number(find_parameter_set(name));
  }
  if (design.masked_decrypt) bits |= reg::kCapabilitiesMasked;
  if (design.generator != GeneratorKind::Standard) bits |= reg::kCapabilitiesNonstandard;
  bits |= static_cast<std::uint32_t>(design.io) << reg::kCapabilitiesIoShift;
  const auto lack = [&](std::uint32_t number) {
    bits |= 1U << (reg::kCapabilitiesLacksShift + number);
  };
  for (const Operation operation : {Operation::Keygen, Operation::Encaps, Operation::Decaps}) {
    if (!supports(design, operation)) lack(static_cast<std::uint32_t>(operation));
  }
  if (!supports(design, Operation::Decaps) || !has_key_buffers(design)) {
    lack(reg::kConfigOperationLoadKey);
  }
  return bits;
}

std::uint32_t saturate(Cycles cycles) {
  return static_cast<std::uint32_t>(std::min<Cycles>(cycles, UINT32_MAX));
}

// The registers are contiguous, so an offset indexes their table.
bool is_mapped(std::uint64_t address) { return address < 4 * reg::table().size(); }

// The bytes of a payload that its enables select.
struct Selection {
  unsigned first = 0;
  unsigned count = 0;
  bool contiguous = true;
};

Selection selected(const tlm::tlm_generic_payload& payload) {
  const unsigned char* enables = payload.get_byte_enable_ptr();
  if (enables == nullptr) return {0, payload.get_data_length()};
  const unsigned period = payload.get_byte_enable_length();
  Selection bytes;
  for (unsigned i = 0; period != 0 && i < payload.get_data_length(); ++i) {
    if (enables[i % period] != TLM_BYTE_ENABLED) continue;
    if (bytes.count == 0) bytes.first = i;
    bytes.contiguous &= i == bytes.first + bytes.count;
    ++bytes.count;
  }
  return bytes;
}

// An access is one whole register. A wide interconnect picks it out of its word by enables.
tlm::tlm_response_status check(const tlm::tlm_generic_payload& payload, const Selection& bytes) {
  const std::uint64_t address = payload.get_address() + bytes.first;
  const unsigned length = payload.get_data_length();
  if (!is_mapped(payload.get_address())) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (bytes.count != length && (bytes.count != 4 || !bytes.contiguous)) {
    return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  }
  if (!is_mapped(address) || address % 4 != 0) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  // A streaming width of 0 is the payload's default, and means no streaming.
  const unsigned width = payload.get_streaming_width();
  if (bytes.count != 4 || (width != 0 && width < length)) return tlm::TLM_BURST_ERROR_RESPONSE;
  if (payload.is_write() && reg::table()[address / 4].access == reg::Access::RO) {
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  return tlm::TLM_OK_RESPONSE;
}

}  // namespace

PeripheralBase::PeripheralBase(const sc_core::sc_module_name& name, const Design& design,
                               const Timebase& timebase)
    : sc_module(name),
      controller_("controller", design, timebase,
                  [this](Transaction transaction) { end(std::move(transaction)); }),
      capabilities_(capabilities(controller_.design())),
      stored_(reg::table().size()) {
  SC_METHOD(drive_irq);
  sensitive << irq_changed_;
  SC_METHOD(on_reset);
  sensitive << reset;
  dont_initialize();
}

const Design& PeripheralBase::with_bus_width(const Design& design, unsigned bits) {
  const int width = in_effect(design).bus_width_bits;
  if (width == static_cast<int>(bits)) return design;
  throw DesignError("bus.width_bits = " + std::to_string(width) + ", but the DMA socket is " +
                    std::to_string(bits) + " bits wide. Make them equal.");
}

void PeripheralBase::observe(std::function<void(Transaction)> observer,
                             const Recording& recording) {
  observer_ = std::move(observer);
  controller_.record(recording);
}

void PeripheralBase::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME &&
      sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_THREAD_PROC_) {
    wait(delay);
    delay = sc_core::SC_ZERO_TIME;
  }
  const Selection bytes = selected(payload);
  payload.set_response_status(check(payload, bytes));
  if (!payload.is_response_ok()) return;
  const reg::Register& target = reg::table()[(payload.get_address() + bytes.first) / 4];
  if (target.offset == reg::kIrqStatus && std::exchange(interrupt_spurious_, false)) {
    irq_changed_.notify(sc_core::SC_ZERO_TIME);
  }
  std::uint32_t value = 0;
  if (payload.is_read()) {
    value = read(target.offset);
    std::memcpy(payload.get_data_ptr() + bytes.first, &value, sizeof value);
  } else if (payload.is_write() && !reset.read()) {
    std::memcpy(&value, payload.get_data_ptr() + bytes.first, sizeof value);
    write(target, value & target.mask());
  }
}

// A debugger sees the registers and nothing behind them, and changes nothing.
unsigned PeripheralBase::debug_transport(tlm::tlm_generic_payload& payload) {
  if (!payload.is_read()) return 0;
  unsigned count = 0;
  for (auto at = payload.get_address(); count < payload.get_data_length() && is_mapped(at); ++at) {
    const std::uint32_t word = read(static_cast<std::uint32_t>(at - at % 4));
    payload.get_data_ptr()[count++] = static_cast<unsigned char>(word >> (8 * (at % 4)));
  }
  return count;
}

std::uint32_t PeripheralBase::read(std::uint32_t offset) const {
  switch (offset) {
    case reg::kId:
      return reg::kIdReset;
    case reg::kVersion:
      return reg::kVersionReset;
    case reg::kCapabilities:
      return capabilities_;
    case reg::kComputeCycles:
      return saturate(controller_.compute_cycles());
    case reg::kTransferCycles:
      return saturate(controller_.transfer_cycles());
    case reg::kFaultAddr:  // a streamed engine shows it while its other bursts drain
      return controller_.draining() ? controller_.fault_address() : stored(offset);
    case reg::kStatus:
      return status();
    default:
      return stored(offset);
  }
}

void PeripheralBase::write(const reg::Register& target, std::uint32_t value) {
  if (target.access == reg::Access::RW) {
    stored(target.offset) = value;
  } else if (target.access == reg::Access::W1C) {
    stored(target.offset) &= ~value;
  } else if ((value & reg::kCommandZeroize) != 0) {
    controller_.zeroize();
  } else if ((value & reg::kCommandAbort) != 0) {
    controller_.abort();
  } else if ((value & reg::kCommandStart) != 0) {
    start();
  }
  events_changed();
}

std::uint32_t PeripheralBase::status() const {
  std::uint32_t bits = done_ ? reg::kStatusDone : 0;
  if (controller_.busy()) bits |= reg::kStatusBusy;
  if (controller_.wiping() || (reset.read() && is_streamed(controller_.design()))) {
    bits |= reg::kStatusWiping;
  }
  if (controller_.under_way() > 1) bits |= reg::kStatusQueued;
  if (stored(reg::kError) != 0) bits |= reg::kStatusError;
  if (const ParameterSet* set = controller_.held_key()) {
    bits |= reg::kStatusKeyHeld | set_number(*set) << reg::kStatusKeySetShift;
  }
  if (const ParameterSet* set = controller_.held_public_key()) {
    bits |= reg::kStatusPkHeld | set_number(*set) << reg::kStatusPkSetShift;
  }
  return bits;
}

// Why a command of a supported set cannot start, if it cannot.
std::uint32_t PeripheralBase::refusal(const Command& command) const {
  const bool lacked =
      (capabilities_ >> (reg::kCapabilitiesLacksShift + command.operation) & 1) != 0;
  const bool holds = command.held_key || command.keep_pk || command.held_pk;
  if (lacked || (holds && !has_key_buffers(controller_.design()))) {
    return reg::kErrorCodeUnsupported;
  }
  const bool uses_sk = command.held_key && command.operation == reg::kConfigOperationDecaps;
  if ((uses_sk && controller_.held_key() != command.set) ||
      (command.held_pk && controller_.held_public_key() != command.set)) {
    return reg::kErrorCodeNoKey;
  }
  return reg::kErrorCodeNone;
}

void PeripheralBase::start() {
  const bool queued =
      (stored(reg::kConfig) & reg::kConfigQueue) != 0 && !is_streamed(controller_.design());
  if (controller_.under_way() >= (queued ? buffer_sets(controller_.design()) : 1)) {
    return raise(reg::kErrorCodeBusy);
  }
  interrupt_lost_ = false;
  if (!queued) {
    done_ = false;
    stored(reg::kError) = stored(reg::kFaultAddr) = 0;
  }

  std::optional<Request> request = configured([this](std::uint32_t at) { return stored(at); });
  if (!request || (capabilities_ & 1U << set_number(*request->command.set)) == 0) {
    return raise(reg::kErrorCodeBadSet);
  }
  if (const std::uint32_t error = refusal(request->command)) return raise(error);
  request->queued = queued;
  request->faults = faults_.next_start();
  interrupt_lost_ = request->faults.has(InjectedFault::LostInterrupt);
  interrupt_spurious_ |= request->faults.has(InjectedFault::SpuriousInterrupt);
  controller_.start(*request);
}

void PeripheralBase::end(Transaction transaction) {
  interrupt_spurious_ = false;
  if (!transaction.by_reset) {
    if (transaction.queued) stored(reg::kError) = 0;  // its START left the last result in place
    stored(reg::kFaultAddr) = transaction.fault_address;
    done_ = transaction.error == reg::kErrorCodeNone;
    if (done_) {
      stored(reg::kIrqStatus) |= reg::kIrqStatusDone;
      events_changed();
    } else {
      raise(transaction.error);
    }
  }
  if (observer_) observer_(std::move(transaction));
}

void PeripheralBase::raise(std::uint32_t error) {
  stored(reg::kError) = error;
  stored(reg::kIrqStatus) |= reg::kIrqStatusError;
  events_changed();
}

void PeripheralBase::on_reset() {
  if (!reset.read()) return controller_.leave_reset();
  controller_.reset();
  std::fill(stored_.begin(), stored_.end(), 0);
  done_ = interrupt_lost_ = interrupt_spurious_ = false;
  events_changed();
}

void PeripheralBase::events_changed() {
  irq_changed_.notify(sc_core::SC_ZERO_TIME);
  controller_.set_result_unread(stored(reg::kIrqStatus) != 0);
}

void PeripheralBase::drive_irq() {
  const std::uint32_t events = interrupt_lost_ ? 0 : stored(reg::kIrqStatus);
  irq.write(((interrupt_spurious_ ? UINT32_MAX : events) & stored(reg::kIrqEnable)) != 0);
}

}  // namespace frodosim
