// A key exchange in which RTL does all the SHAKE work, and the model does the rest.
// It prints each operation's cycles, and the shared secret.
#include <cstdio>
#include <memory>
#include <numeric>
#include <systemc>

#include "Vkeccak_sponge.h"
#include "control/accelerator.hpp"

namespace {

using namespace frodosim;

struct VerilatedKeccak : OwnShake {
  explicit VerilatedKeccak(const sc_core::sc_module_name& name) : OwnShake(name) {
    rtl.clock(clock);
    rtl.reset(reset);
    rtl.in_valid(in_valid);
    rtl.in_ready(in_ready);
    rtl.in_block(in_block);
    rtl.in_first(in_first);
    rtl.in_squeeze(in_squeeze);
    rtl.out_valid(out_valid);
    rtl.out_ready(out_ready);
    rtl.out_block(out_block);
  }

  Vkeccak_sponge rtl{"rtl"};
};

OwnCores verilated_cores() {
  OwnCores cores;
  cores.shake = [](const char* name) { return std::make_unique<VerilatedKeccak>(name); };
  return cores;
}

Bytes counting(int length) {
  Bytes bytes(length);
  std::iota(bytes.begin(), bytes.end(), 0);
  return bytes;
}

struct Bench : sc_core::sc_module {
  explicit Bench(const sc_core::sc_module_name& name) : sc_module(name) { SC_THREAD(exchange); }
  using SC_CURRENT_USER_MODULE = Bench;  // for SystemC 2.3

  Outcome run(const char* name, Operation operation) {
    job.operation = operation;
    accelerator.start(job);
    wait(accelerator.finished());
    Outcome outcome = accelerator.take();
    std::printf("%s %lld cycles, ", name, static_cast<long long>(outcome.cycles));
    std::printf("%lld to make a row of A\n", static_cast<long long>(outcome.row_make_cycles));
    return outcome;
  }

  void exchange() {
    job.set = &find_parameter_set("FrodoKEM-640-SHAKE");
    job.randomness = counting(job.set->keygen_random_bytes());
    const Outcome keys = run("keygen", Operation::Keygen);
    job.pk = keys.pk;
    job.randomness = counting(job.set->encaps_random_bytes());
    const Outcome sent = run("encaps", Operation::Encaps);
    job.sk = keys.sk;
    job.ct = sent.ct;
    agree = run("decaps", Operation::Decaps).ss == sent.ss;
    std::printf("secret ");
    for (const auto byte : sent.ss) std::printf("%02x", byte);
    std::printf(agree ? ", at both ends\n" : ", but decapsulation gives another\n");
    sc_core::sc_pause();
  }

  sc_core::sc_clock clock{"clock", 5, sc_core::SC_NS};
  Accelerator accelerator{"accelerator", Design{}, clock, verilated_cores()};
  Job job;
  bool agree = false;
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  Bench bench("bench");
  sc_core::sc_start();
  return bench.agree ? 0 : 1;
}
