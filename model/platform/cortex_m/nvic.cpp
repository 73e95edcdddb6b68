#include "platform/cortex_m/nvic.hpp"

#include <algorithm>

namespace frodosim::vp::cortex_m {
namespace {

// clang-format off
enum Offset : Word {
  kIser = 0x100, kIcer = 0x180, kIspr = 0x200, kIcpr = 0x280, kIabr = 0x300, kIpr = 0x400,
  kCpuid = 0xd00, kIcsr = 0xd04, kAircr = 0xd0c, kShpr = 0xd18, kShcsr = 0xd24, kStir = 0xf00,
  kMvfr0 = 0xf40, kMvfr1 = 0xf44,
};
// clang-format on

constexpr std::uint64_t kConfigurableFaults =
    only(kMemManage) | only(kBusFault) | only(kUsageFault);
constexpr int kShcsrEnables = 16 - kMemManage;  // from an exception's number to its bit

// Where SHCSR has an exception as active and as pending, and where ICSR makes it pending.
struct Flag {
  int exception, position;
};
constexpr std::array<Flag, 6> kActiveFlags{{{kMemManage, 0},
                                            {kBusFault, 1},
                                            {kUsageFault, 3},
                                            {kSvCall, 7},
                                            {kPendSv, 10},
                                            {kSysTick, 11}}};
constexpr std::array<Flag, 4> kPendedFlags{
    {{kUsageFault, 12}, {kMemManage, 13}, {kBusFault, 14}, {kSvCall, 15}}};
constexpr std::array<Flag, 3> kPendingFlags{{{kNmi, 31}, {kPendSv, 28}, {kSysTick, 26}}};

template <typename Flags>
Word shown(const Flags& flags, std::uint64_t exceptions) {
  Word word = 0;
  for (const Flag& flag : flags) word |= (exceptions >> flag.exception & 1) << flag.position;
  return word;
}

template <typename Flags>
std::uint64_t written(const Flags& flags, Word word) {
  std::uint64_t exceptions = 0;
  for (const Flag& flag : flags) exceptions |= (word >> flag.position & 1) << flag.exception;
  return exceptions;
}

Word irqs(std::uint64_t exceptions) { return static_cast<Word>(exceptions >> kFirstIrq); }

bool is_systick(Word offset) { return offset / 16 == SysTick::kControl / 16; }

}  // namespace

Nvic::Nvic(Dwt& dwt, int reference_cycles)
    : dwt_(dwt),
      systick_(reference_cycles),
      enabled_((only(kFirstIrq) - 1) & ~kConfigurableFaults) {
  words_[kCpuid / 4] = 0x410fc240;
  words_[kMvfr0 / 4] = 0x10110021;
  words_[kMvfr1 / 4] = 0x11000011;
  (*this)[kCcr] = 0x200;         // frames are aligned to eight bytes
  (*this)[kFpccr] = 0xc0000000;  // floating-point state is stacked, lazily
}

int Nvic::priority(int exception) const {
  if (exception == 0) return kThreadPriority;
  return exception <= kHardFault ? exception - kHardFault - 1 : priorities_[exception];
}

int Nvic::most_urgent(std::uint64_t exceptions) const {
  int best = 0;
  for (; exceptions != 0; exceptions &= exceptions - 1) {
    const int each = __builtin_ctzll(exceptions);
    if (priority(each) < priority(best)) best = each;
  }
  return best;
}

// With SEVONPEND, becoming pending is an event, whether or not the exception is enabled.
void Nvic::pend(std::uint64_t exceptions) {
  event |= (exceptions & ~pending) != 0 && ((*this)[kScr] & kEventOnPending) != 0;
  pending |= exceptions;
}

void Nvic::advance_to(Cycle now) {
  if (systick_.advance_to(now)) pend(only(kSysTick));
}

// A line that is high makes its interrupt pending, except while that is being handled.
void Nvic::update(Cycle now, Wires& wires) {
  advance_to(now);
  pend(wires.external << kFirstIrq & ~active);
  if ((pending & only(kSysTick)) == 0) {
    wires.next_event = std::min(wires.next_event, systick_.next_exception());
  }
}

std::uint8_t* Nvic::priority_at(Word offset) {
  if (offset - kIpr < kExceptions - kFirstIrq) return &priorities_[kFirstIrq + offset - kIpr];
  if (offset - kShpr < kFirstIrq - kMemManage) return &priorities_[kMemManage + offset - kShpr];
  return nullptr;
}

std::optional<Word> Nvic::read(const Access& access) {
  if (!privileged && !access.debug) return std::nullopt;
  advance_to(access.now);
  return read_word(access.address & ~3U, access.debug) >> 8 * (access.address % 4);
}

bool Nvic::write(const Access& access, Word value) {
  const bool open = access.address == kStir && ((*this)[kCcr] & kUserSetsPending) != 0;
  if (!privileged && !access.debug && !open) return false;
  advance_to(access.now);
  for (unsigned byte = 0; byte < access.bytes; ++byte) {
    if (std::uint8_t* place = priority_at(access.address + byte)) *place = value >> 8 * byte;
  }
  for (const int reserved : {7, 8, 9, 10, 13}) priorities_[reserved] = 0;
  write_word(access.address & ~3U, value << 8 * (access.address % 4), access.now);
  return true;
}

Word Nvic::read_word(Word offset, bool debug) {
  if (is_systick(offset)) return systick_.read(offset, debug);
  if (const std::uint8_t* first = priority_at(offset)) {
    return first[0] | first[1] << 8 | first[2] << 16 | Word{first[3]} << 24;
  }
  switch (offset) {
    case kIser:
    case kIcer:
      return irqs(enabled_);
    case kIspr:
    case kIcpr:
      return irqs(pending);
    case kIabr:
      return irqs(active);
    case kIcsr: {
      const bool returns_to_thread = (active & ~only(current)) == 0;
      return current | (returns_to_thread ? bit(11) : 0) | most_urgent_pending() << 12 |
             (irqs(pending) != 0 ? bit(22) : 0) | shown(kPendingFlags, pending);
    }
    case kAircr:
      return 0xfa050000 | prigroup_ << 8;
    case kShcsr:
      return shown(kActiveFlags, active) | shown(kPendedFlags, pending) |
             (enabled_ & kConfigurableFaults) << kShcsrEnables;
    default:
      return words_[offset / 4];
  }
}

void Nvic::write_word(Word offset, Word value, Cycle now) {
  if (is_systick(offset)) return systick_.write(offset, value);
  const std::uint64_t chosen = std::uint64_t{value} << kFirstIrq;
  switch (offset) {
    case kIser:
      enabled_ |= chosen;
      break;
    case kIcer:
      enabled_ &= ~chosen;
      break;
    case kIspr:
      pend(chosen);
      break;
    case kIcpr:
      pending &= ~chosen;
      break;
    case kStir:
      if (value < kExceptions - kFirstIrq) pend(only(kFirstIrq + static_cast<int>(value)));
      break;
    case kIcsr:  // the bit under each that sets, clears
      for (const auto [exception, position] : kPendingFlags) {
        if ((value & bit(position - 1)) != 0 && exception != kNmi) pending &= ~only(exception);
        if ((value & bit(position)) != 0) pend(only(exception));
      }
      break;
    case kAircr:
      if (value >> 16 != 0x05fa) break;  // the key
      if ((value & 4) != 0) throw Stop{"reset", "the program asked for a system reset"};
      prigroup_ = field(value, 8, 3);
      subpriority_ = (2 << prigroup_) - 1;
      break;
    case kShcsr:
      enabled_ = (enabled_ & ~kConfigurableFaults) | (value >> kShcsrEnables & kConfigurableFaults);
      active = (active & ~written(kActiveFlags, ~Word{0})) | written(kActiveFlags, value);
      pending &= ~written(kPendedFlags, ~value);
      pend(written(kPendedFlags, value));
      break;
    case kScr:
    case kCcr:
      words_[offset / 4] = value & (offset == kScr ? 0x16 : 0x31b);  // the rest are reserved
      break;
    case kCfsr:
    case kHfsr:
      words_[offset / 4] &= ~value;
      break;
    case kVtor:
      words_[offset / 4] = value & ~0x7fU;
      break;
    case kDemcr:
      dwt_.enable_trace(now, (value & bit(24)) != 0);
      [[fallthrough]];
    case kActlr:
    case kMmfar:
    case kBfar:
    case kCpacr:
    case kFpccr:
    case kFpcar:
    case kFpdscr:
      words_[offset / 4] = value;
      break;
    default:
      break;
  }
}

}  // namespace frodosim::vp::cortex_m
