#include "platform/cpu.hpp"

#include <array>

namespace frodosim::vp {

// No register changes until every access has succeeded.
std::optional<Word> Cpu::carry_out(const Transfer& transfer, int pc) {
  std::array<int, 33> numbers;
  std::array<Word, 33> values;
  int count = 0;
  for (std::uint64_t left = transfer.registers; left != 0; left &= left - 1) {
    numbers[count++] = __builtin_ctzll(left);
  }
  if (transfer.second != kNoRegister) numbers[count++] = transfer.second;

  Word address = address_of(transfer);
  for (int i = 0; i < count; ++i, address += transfer.bytes) {
    if (transfer.store) {
      store(address, transfer.bytes, core_.get(numbers[i]));
    } else {
      values[i] = load(address, transfer.bytes);
      if (transfer.is_signed) values[i] = sign_extended(values[i], 8 * transfer.bytes);
    }
  }
  if (transfer.writeback != 0) {
    core_.set(transfer.base, core_.get(transfer.base) + transfer.writeback);
  }
  std::optional<Word> target;
  for (int i = 0; i < count && !transfer.store; ++i) {
    numbers[i] == pc ? void(target = values[i]) : core_.set(numbers[i], values[i]);
  }
  return target;
}

void Cpu::note_fault(Word pc, const std::string& cause) {
  constexpr std::size_t kMostPlaces = 1024;  // a wild jump can fault its way through all of memory
  if (faults.size() >= kMostPlaces && faults.count(pc) == 0) return;
  ++faults.try_emplace(pc, TakenFault{cause, core_.now()}).first->second.times;
}

void Cpu::semihost() {
  const int a0 = core_.isa.a0;
  core_.set(a0, semihosting_.call(core_.get(a0), core_.get(a0 + 1), core_.now()));
}

Fault Cpu::bad_jump() const {
  const bool is_arm = core_.isa.architecture == Unicorn::Architecture::CortexM4;
  return {Fault::kFetch, core_.pc(),
          std::string("jump outside RAM, with ") + (is_arm ? "lr" : "ra") + " = " +
              hex(core_.get(core_.isa.ra))};
}

}  // namespace frodosim::vp
