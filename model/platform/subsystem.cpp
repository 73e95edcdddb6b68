#include "platform/subsystem.hpp"

#include <algorithm>
#include <utility>

namespace frodosim::vp {
namespace {

bool continues_poll(const RegisterAccess& last, const RegisterAccess& next) {
  constexpr Cycles kLongestTurn = 100;  // of the loop; after a longer one, the CPU has been away
  return last.value == next.value && last.response == next.response &&
         next.cycle - last.last_cycle <= kLongestTurn;
}

}  // namespace

const char* refusal(const RegisterAccess& access) {
  switch (access.response) {
    case tlm::TLM_OK_RESPONSE:
      return "";
    case tlm::TLM_ADDRESS_ERROR_RESPONSE:
      return access.offset % 4 != 0 ? "misaligned address" : "unmapped address";
    case tlm::TLM_COMMAND_ERROR_RESPONSE:
      return "read-only register";
    default:
      return "not a 32-bit access";
  }
}

Subsystem::Subsystem(const std::vector<Span>& memories, bool logging)
    : memory("memory", memories), logging_(logging) {}

void Subsystem::access(RegisterAccess& access, unsigned bytes) {
  access.cycle = access.last_cycle = std::max(access.cycle, now_);
  const std::int64_t before = starts();
  carry(access, bytes);
  if (starts() != before) started_at_ = access.pc;
  if (access.write) note_change();
  if (logging_) log(access);
}

void Subsystem::log(const RegisterAccess& access) {
  constexpr std::size_t kMostReadsInALoop = 8;
  const auto same = std::find_if(polls_.rbegin(), polls_.rend(), [&](const RegisterAccess& each) {
    return each.pc == access.pc && each.offset == access.offset;
  });
  if (!access.write && same != polls_.rend() && continues_poll(*same, access)) {
    same->last_cycle = access.cycle;
    ++same->count;
    return;
  }
  polls_.push_back(access);
  while (polls_.size() > (access.write ? 0 : kMostReadsInALoop)) {
    history_.accesses.push_back(polls_.front());
    polls_.erase(polls_.begin());
  }
}

std::uint32_t Subsystem::peek(std::uint32_t offset) {
  std::uint32_t value = 0;
  debug_read(offset, reinterpret_cast<std::uint8_t*>(&value), sizeof value);
  return value;
}

std::optional<Request> Subsystem::configured_request() {
  return configured([this](std::uint32_t offset) { return peek(offset); });
}

std::vector<Loan> Subsystem::configured_loans() {
  const std::optional<Request> request = configured_request();
  return request ? loans_for(request->command, request->addresses) : std::vector<Loan>{};
}

void Subsystem::note_irq_edge(Cycle cycle) {
  if (logging_) history_.irq_edges.push_back(cycle);
}

}  // namespace frodosim::vp
