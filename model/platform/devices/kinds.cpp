#include "platform/devices/kinds.hpp"

#include "platform/devices/riscv.hpp"
#include "platform/devices/uarts.hpp"

namespace frodosim::vp {
namespace {

template <typename Kind>
std::unique_ptr<Device> make(const Surroundings& around) {
  return std::make_unique<Kind>(around);
}

}  // namespace

const std::vector<DeviceKind>& device_kinds() {
  // clang-format off
  static const std::vector<DeviceKind> kinds{
    {"accelerator", make<AcceleratorPort>, 0x1000, "frodosim,accelerator", 32, {}},
    {"entropy", make<EntropySource>, 0x1000, "frodosim,entropy", 32, {
      {"ENTROPY", EntropySource::kByte, "Read: the next random byte."}}},
    {"control", make<Control>, 0x1000, "frodosim,control", 32, {
      {"EXIT", Control::kExit, "Write: ends the run with this exit code."},
      {"PARAMETER_SET", Control::kParameterSet, "Read: --parameter-set, as in CONFIG.SET."},
      {"RESET", Control::kReset, "Write: bit 0 drives the accelerator's reset."}}},
    {"console", make<Console>, 0x1000, "frodosim,console", 32, {
      {"UART_TX", Console::kTx, "Write: sends the low byte. Never busy."}}},
    {"timer", make<Timer>, 0x1000, "frodosim,timer", 32, {
      {"TIME_LO", Timer::kTime, "Read: ticks since reset."},
      {"TIME_HI", Timer::kTime + 4, "Its upper word."},
      {"ALARM_LO", Timer::kAlarm, "The timer interrupts while TIME >= ALARM."},
      {"ALARM_HI", Timer::kAlarm + 4, "Its upper word."}}},
    {"clint", make<Clint>, 0x10000, "sifive,clint0 riscv,clint0", 32, {
      {"MSIP", Clint::kMsip, "Bit 0 is the software interrupt."},
      {"MTIMECMP_LO", Clint::kMtimecmp, "The timer interrupts while MTIME >= MTIMECMP."},
      {"MTIMECMP_HI", Clint::kMtimecmp + 4, "Its upper word."},
      {"MTIME_LO", Clint::kMtime, "Ticks since reset."},
      {"MTIME_HI", Clint::kMtime + 4, "Its upper word."}}},
    {"finisher", make<Finisher>, 0x1000, "sifive,test0", 32, {
      {"FINISHER", Finisher::kStatus, "Write: 0x5555 passes, code << 16 | 0x3333 fails."}}},
    {"ns16550", make<Ns16550>, 0x100, "ns16550a", 8, {
      {"UART_THR", Ns16550::kThr, "Write: sends a byte."},
      {"UART_IER", Ns16550::kIer, "Bit 1 interrupts when THR is empty."},
      {"UART_IIR", Ns16550::kIir, "Read: the interrupt's cause. Write: FCR."},
      {"UART_LCR", Ns16550::kLcr, "Bit 7 puts the divisor at offsets 0 and 1."},
      {"UART_LSR", Ns16550::kLsr, "Bit 5: THR is empty."}}},
    {"cmsdk-uart", make<CmsdkUart>, 0x1000, "arm,cmsdk-uart", 32, {
      {"UART_DATA", CmsdkUart::kData, "Write: sends the low byte."},
      {"UART_STATE", CmsdkUart::kState, "Bit 0: the transmitter is full."},
      {"UART_CTRL", CmsdkUart::kCtrl, "Bit 0 enables sending, bit 2 its interrupt."},
      {"UART_INTSTATUS", CmsdkUart::kIntStatus, "Bit 0: a byte has gone. Write 1 to clear."},
      {"UART_BAUDDIV", CmsdkUart::kBaudDiv, "Clock cycles in a bit."}}},
    {"plic", make<Plic>, 0x600000, "sifive,plic-1.0.0 riscv,plic0", 32, {
      {"PLIC_PRIORITY", Plic::kPriority, "A word for each source. 0 never interrupts."},
      {"PLIC_PENDING", Plic::kPending, "A bit for each source."},
      {"PLIC_ENABLE", Plic::kEnable, "A bit for each source."},
      {"PLIC_THRESHOLD", Plic::kThreshold, "Only higher priorities interrupt."},
      {"PLIC_CLAIM", Plic::kClaim, "Read: claims a source. Write: completes it."}}},
  };
  // clang-format on
  return kinds;
}

}  // namespace frodosim::vp
