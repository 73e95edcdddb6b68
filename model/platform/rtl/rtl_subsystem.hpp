// The subsystem with the RTL of frodo_axi, which is driven through its ports. Its clock runs only
// while it is busy, wiping or being accessed, since nothing in it changes otherwise.
#pragma once

#include <optional>
#include <string>

#include "platform/rtl/axi_memory.hpp"
#include "platform/rtl/verilated_block.hpp"
#include "platform/subsystem.hpp"

namespace frodosim::vp {

class RtlSubsystem : public Subsystem {
 public:
  RtlSubsystem(const sc_core::sc_module_name& name, const Design& design,
               const std::string& library, const std::vector<Span>& memories, bool logging);

  void power_on(const Recording& recording) override;

  Cycles slack() const override;
  void advance_to(Cycle cycle) override;
  unsigned debug_read(std::uint32_t offset, std::uint8_t* data, unsigned bytes) override;
  void drive_reset(bool level) override;
  bool irq() const override { return irq_; }

  void inject(InjectedFault fault, std::int64_t start) override { faults_.add(fault, start); }
  std::int64_t starts() const override { return faults_.starts(); }
  std::vector<Loan> loans() const override { return loans_; }

 private:
  void carry(RegisterAccess& access, unsigned bytes) override;
  std::optional<Word> transact_on_a_copy(const RegisterAccess& access, unsigned bytes);
  void tick();
  void begin_operation();
  void end_operation(bool by_reset);
  void show_wires();

  VerilatedBlock block_;
  FrodoPins pins_{};
  AxiMemory axi_;
  bool in_reset_ = false;

  std::optional<Transaction> operation_;
  std::vector<Loan> loans_;
  Cycle engine_begin_ = kNever, engine_end_ = kNever;

  FaultPlan faults_;
  bool irq_ = false, irq_enabled_ = false, irq_lost_ = false, irq_spurious_ = false;
};

}  // namespace frodosim::vp
