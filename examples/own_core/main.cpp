// One key exchange on two accelerators that share a clock: one with the built-in SHAKE core, and
// one with ours. Usage: own_core [WAVEFORM], which also writes WAVEFORM.vcd.
#include <cstdio>
#include <memory>
#include <numeric>
#include <systemc>

#include "control/accelerator.hpp"
#include "design/knobs.hpp"
#include "stalling_keccak.hpp"

namespace {

using namespace frodosim;

constexpr double kStallChance = 0.25;

Design design() {
  Design chosen;
  find_knob("matrix.lanes").set(chosen, std::int64_t{32});
  find_knob("shake.absorb").set(chosen, std::string("blocking"));
  return chosen;
}

OwnCores our_cores() {
  OwnCores cores;
  cores.shake = [](const char* name) {
    return std::make_unique<StallingKeccak>(name, kStallChance);
  };
  return cores;
}

Bytes counting(int length) {
  Bytes bytes(length);
  std::iota(bytes.begin(), bytes.end(), 0);
  return bytes;
}

void report(const char* operation, const char* core, const Outcome& outcome) {
  const auto stalls = [&](Stall reason) {
    return static_cast<long long>(outcome.stalls[static_cast<std::size_t>(reason)]);
  };
  std::printf("%-9s %-8s %7lld %9lld %9lld %8lld\n", operation, core,
              static_cast<long long>(outcome.cycles), stalls(Stall::RowWait),
              stalls(Stall::Sampling), stalls(Stall::Hashing));
}

struct Bench : sc_core::sc_module {
  explicit Bench(const sc_core::sc_module_name& name) : sc_module(name) { SC_THREAD(exchange); }
  using SC_CURRENT_USER_MODULE = Bench;  // for SystemC 2.3

  Outcome run_on_both(const Job& job) {
    built_in.start(job);
    ours.start(job);
    while (built_in.busy() || ours.busy()) wait(built_in.finished() | ours.finished());
    const Outcome expected = built_in.take();
    Outcome got = ours.take();
    const char* operation = kOperationNames.at(static_cast<std::size_t>(job.operation));
    report(operation, "built-in", expected);
    report(operation, "ours", got);
    agree &= got.sk == expected.sk && got.ct == expected.ct && got.ss == expected.ss;
    return got;
  }

  void exchange() {
    std::printf("operation core      cycles  row_wait  sampling  hashing\n");
    Job job;
    job.set = &find_parameter_set("FrodoKEM-640-SHAKE");
    job.randomness = counting(job.set->keygen_random_bytes());
    const Outcome keys = run_on_both(job);

    job.operation = Operation::Encaps;
    job.pk = keys.pk;
    job.randomness = counting(job.set->encaps_random_bytes());
    const Outcome sent = run_on_both(job);

    job.operation = Operation::Decaps;
    job.sk = keys.sk;
    job.ct = sent.ct;
    agree &= run_on_both(job).ss == sent.ss;
    sc_core::sc_pause();
  }

  sc_core::sc_clock clock{"clock", 5, sc_core::SC_NS};
  Accelerator built_in{"built_in", design(), clock};
  Accelerator ours{"ours", design(), clock, our_cores()};
  bool agree = true;
};

}  // namespace

int sc_main(int argc, char* argv[]) {
  sc_core::sc_report_handler::set_actions(sc_core::SC_INFO, sc_core::SC_DO_NOTHING);
  Bench bench("bench");
  sc_core::sc_trace_file* waveform =
      argc > 1 ? sc_core::sc_create_vcd_trace_file(argv[1]) : nullptr;
  if (waveform != nullptr) {
    sc_core::sc_trace(waveform, bench.clock, "clock");
    bench.ours.trace(waveform);
  }
  sc_core::sc_start();
  if (waveform != nullptr) sc_core::sc_close_vcd_trace_file(waveform);
  std::printf(bench.agree ? "The bytes match.\n" : "The bytes differ.\n");
  return bench.agree ? 0 : 1;
}
