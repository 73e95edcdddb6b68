#include "control/account.hpp"

#include <algorithm>
#include <tuple>

#include "ports/multiplier.hpp"

namespace frodosim {
namespace {

constexpr Cycles kDoneCycles = 1;  // to raise the done signal

// Cycles in which the same steps run.
struct Span {
  Cycle begin;
  Cycle end;
  const Step* owner;    // whose phase takes them: the one that ends last
  const Step* product;  // the matrix unit's, if it has one
};

std::vector<Span> spans_of(const Plan& plan) {
  std::vector<Cycle> edges;
  for (const Step& step : plan.steps()) edges.insert(edges.end(), {step.begin, step.end});
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());

  const auto rank = [](const Step& step) { return std::make_tuple(!step.background, step.end); };
  std::vector<Span> spans;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    spans.push_back({edges[i - 1], edges[i], nullptr, nullptr});
  }
  for (const Step& step : plan.steps()) {
    const auto first = std::lower_bound(edges.begin(), edges.end(), step.begin) - edges.begin();
    for (auto span = spans.begin() + first; span != spans.end() && span->end <= step.end; ++span) {
      if (span->owner == nullptr || rank(step) >= rank(*span->owner)) span->owner = &step;
      if (step.reason == Stall::RowWait) span->product = &step;
    }
  }
  return spans;
}

class Ledger {
 public:
  Ledger(const Recording& recording, Outcome& outcome) : outcome_(outcome) {
    stalls_.recording = recording;
  }

  void stall(Stall reason, Cycle begin, Cycle end) {
    outcome_.stalls[static_cast<std::size_t>(reason)] += end - begin;
    stalls_.mark(begin, end, static_cast<int>(reason));
  }

  void spend(const Interval& interval, Phase phase) {
    const auto activity = static_cast<Activity>(interval.value);
    if (activity == Activity::RowGap) return stall(Stall::RowGap, interval.begin, interval.end);
    if (activity == Activity::Draining) return stall(Stall::Pipeline, interval.begin, interval.end);

    Cycles beats = interval.end - interval.begin;
    if (activity == Activity::TakingTurns) {
      beats /= 2;
      outcome_.stalls[static_cast<std::size_t>(Stall::ResultPort)] += beats;
      stalls_.mark_every_other(interval.begin + 1, beats, static_cast<int>(Stall::ResultPort));
    }
    outcome_.mac_cycles += beats;
    outcome_.phase_mac_cycles[static_cast<std::size_t>(phase)] += beats;
  }

  void phase(Phase phase, Cycle begin, Cycle end) {
    outcome_.phases[static_cast<std::size_t>(phase)] += end - begin;
    append(outcome_.phase_spans, {begin, end, static_cast<int>(phase)});
  }

  void close() { outcome_.stall_spans = std::move(stalls_.intervals); }

 private:
  Outcome& outcome_;
  Track stalls_;
};

}  // namespace

// In order of precedence, a cycle is: what the matrix unit says that it did; a wait for A, if the
// matrix unit has a product in hand; or a wait for the step that owns the cycle.
void account(const Plan& plan, const std::vector<Interval>& activity, const Recording& recording,
             Outcome& outcome) {
  for (const Step& step : plan.steps()) {
    outcome.steps.push_back({step.name, step.unit->basename(), step.phase, step.begin, step.end});
  }

  Ledger ledger(recording, outcome);
  const std::vector<Span> spans = spans_of(plan);
  auto interval = activity.begin();
  Cycle now = spans.front().begin;
  ledger.phase(spans.front().owner->phase, 0, now);
  ledger.stall(Stall::Control, 0, now);
  for (const Span& span : spans) {
    ledger.phase(span.owner->phase, span.begin, span.end);
    const Step& awaited = span.product != nullptr ? *span.product : *span.owner;
    for (; interval != activity.end() && interval->begin < span.end; ++interval) {
      ledger.stall(awaited.reason, now, interval->begin);
      ledger.spend(*interval, awaited.phase);
      now = interval->end;
    }
    if (now >= span.end) continue;
    ledger.stall(awaited.reason, now, span.end);
    now = span.end;
  }

  outcome.cycles = now + kDoneCycles;
  ledger.phase(spans.back().owner->phase, now, outcome.cycles);
  ledger.stall(Stall::Control, now, outcome.cycles);
  ledger.close();
}

}  // namespace frodosim
