// Carries out one command: fetches its inputs, runs the datapath, and stores its outputs.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <cstdint>
#include <functional>
#include <systemc>

#include "control/accelerator.hpp"
#include "peripheral/transfers.hpp"

namespace frodosim {

struct Request {
  Command command;
  Addresses addresses{};
  bool fail_dma = false;
  bool hang = false;
};

// An operation that has ended. Its three stages follow one another from `begin`.
struct Transaction {
  Command command{};
  Cycle begin = 0;
  Cycle end = 0;
  Cycles fetch_cycles = 0;
  Cycles compute_cycles = 0;
  Cycles store_cycles = 0;
  std::uint32_t error = 0;  // a value of ERROR.CODE
  std::uint32_t fault_address = 0;
  Outcome outcome;        // the datapath's counts and recordings, without keys or secrets
  bool by_reset = false;  // reset ended it, so no register tells of it
};

class Controller : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Controller> bus{"bus"};

  Controller(const sc_core::sc_module_name& name, const Design& design,
             const sc_core::sc_time& clock_period, Resolution resolution,
             std::function<void(Transaction)> on_end);

  void record(const Recording& recording) { recording_ = recording; }
  void start(const Request& request);
  // A burst cannot be taken back, so these three leave it busy until one on the bus has ended.
  void abort();
  void zeroize();
  void reset();  // zeroizes, and clears the counters

  bool busy() const { return stage_ != Stage::Idle; }
  std::vector<Loan> loans() const {
    return busy() ? loans_for(request_.command, request_.addresses) : std::vector<Loan>{};
  }
  const ParameterSet* held_key() const { return held_key_; }
  Cycles compute_cycles() const { return spent(Stage::Compute); }
  Cycles transfer_cycles() const { return spent(Stage::Fetch) + spent(Stage::Store); }

 private:
  using SC_CURRENT_USER_MODULE = Controller;  // for SystemC 2.3
  enum class Stage { Fetch, Compute, Store, Hung, Idle };

  // Each of these three waits, and returns false if the operation has ended meanwhile.
  bool transfer(Stage stage);
  bool compute();
  bool pause(const sc_core::sc_time& time);

  bool send(const Burst& burst, tlm::tlm_command command, Bytes& data);

  void work();
  void enter(Stage stage);
  void end(std::uint32_t error, std::uint32_t fault_address = 0);
  Cycle now() const;
  Cycles spent(Stage stage) const;
  Bytes& buffer(Buffer which) { return buffers_.at(static_cast<std::size_t>(which)); }

  Design design_;
  sc_core::sc_time period_;
  Accelerator datapath_;
  std::function<void(Transaction)> on_end_;
  Recording recording_;

  Request request_{};
  Transaction transaction_;
  std::array<Bytes, kBuffers> buffers_;
  const ParameterSet* held_key_ = nullptr;

  Stage stage_ = Stage::Idle;
  Cycle stage_begin_ = 0;
  std::array<Cycles, 3> spent_{};  // in Fetch, Compute and Store
  bool cancelled_ = false;         // the operation that work() is in has ended
  bool on_bus_ = false;            // the memory has a burst of it
  sc_core::sc_event started_, ended_;
};

}  // namespace frodosim
