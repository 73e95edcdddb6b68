// The verbs in which the array's schedules are written. A move is told from its source onwards.
#pragma once

#include <cstdint>
#include <utility>

#include "array/latency.hpp"
#include "array/layout.hpp"
#include "control/plan.hpp"

namespace frodosim::array {

class Planner {
 public:
  class Moving {
   public:
    // The source, unless it is the matrix alone.
    Moving& in(HostItem item, int offset, Coding coding = Coding::Raw) {
      move_.input = {item, offset};
      return from(Move::Source::Input, coding);
    }
    Moving& from(String string, Coding coding = Coding::Raw) {
      move_.from_string = string;
      return from(Move::Source::Strings, coding);
    }
    Moving& digest() { return pad().squeeze(); }
    Moving& pad() {
      planner_.padding_ = &move_;
      return *this;
    }
    Moving& squeeze(Coding coding = Coding::Raw) {
      planner_.padding_->squeezed_bytes += 2 * move_.elements;
      return from(Move::Source::Hash, coding);
    }

    // The matrix: what it adds to the source, and whether it takes the result.
    Moving& read(Matrix matrix) { return meet(matrix, Move::Result::Old); }
    Moving& plus(Matrix matrix) { return meet(matrix, Move::Result::Sum); }
    Moving& minus(Matrix matrix) { return meet(matrix, Move::Result::NewMinusOld); }
    Moving& if_rejected_else(Matrix matrix) {
      return meet(matrix, Move::Result::OldUnlessRejected);
    }
    Moving& into(Matrix matrix) {
      move_.writes = true;
      return meet(matrix, move_.result);
    }
    Moving& test_for_zero() {
      move_.tests = true;
      return *this;
    }

    // Where the result's bytes go.
    Moving& as(Coding coding) {
      move_.gives = coding;
      return *this;
    }
    Moving& begin_hash(std::optional<std::uint8_t> domain = {}) {
      move_.begins_hash = true;
      move_.domain = domain;
      return hash();
    }
    Moving& hash() {
      move_.to_hash = true;
      return *this;
    }
    Moving& keep(String string) {
      move_.to_string = string;
      return *this;
    }
    Moving& seed_the_rows() {
      move_.to_seed_a = true;
      return *this;
    }
    Moving& out(HostItem item, int offset) {
      move_.to_output = {item, offset};
      return *this;
    }

   private:
    friend class Planner;
    Moving(Planner& planner, Move& move) : planner_(planner), move_(move) {}

    Moving& from(Move::Source source, Coding coding) {
      move_.source = source;
      move_.takes = coding;
      return *this;
    }
    Moving& meet(Matrix matrix, Move::Result result) {
      move_.matrix = matrix;
      move_.result = result;
      return *this;
    }

    Planner& planner_;
    Move& move_;
  };

  Planner(Unit& mover, Unit& stages) : mover_(mover), stages_(stages) {}

  void phase(Phase phase) { plan_.phase(phase); }

  Moving matrix(const char* name, int elements) {
    return {*this, std::get<Move>(plan_.add(name, mover_, Move{elements}).task)};
  }
  Moving string(const char* name, int bytes) { return matrix(name, bytes / 2); }
  void multiply(const char* name, Product product) { plan_.add(name, stages_, product); }

  Plan finish() && {
    for (Step& step : plan_.steps()) {
      if (const auto* move = std::get_if<Move>(&step.task)) step.reason = reason(*move, step.phase);
    }
    plan_.steps().front().begin = kFirstStep;
    plan_.link();
    return std::move(plan_);
  }

 private:
  static Stall reason(const Move& move, Phase phase) {
    if (move.takes == Coding::Message || move.gives == Coding::Message) return Stall::Coding;
    if (phase == Phase::Compare) return Stall::Comparing;
    if (!move.to_hash && move.source != Move::Source::Hash) return Stall::Copying;
    return phase == Phase::Sample ? Stall::Sampling : Stall::Hashing;
  }

  Unit &mover_, &stages_;
  Plan plan_;
  Move* padding_ = nullptr;  // the move that ended the hash in hand
};

}  // namespace frodosim::array
