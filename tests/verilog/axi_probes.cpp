// What axi_board.py cannot do through cocotb, for a frodo_axi built with --public-flat-rw.
#include <verilated.h>
#include <verilated_syms.h>

#include <fstream>
#include <iomanip>

#include "Vtop.h"
#include "Vtop__Syms.h"

// Writes a line for every variable: its full name, and its bytes in hex.
extern "C" void dump_state(const char* path) {
  std::ofstream file(path);
  file << std::hex << std::setfill('0');
  for (const auto& [scope_name, scope] : *Verilated::threadContextp()->scopeNameMap()) {
    if (scope->varsp() == nullptr) continue;
    for (const auto& [name, variable] : *scope->varsp()) {
      if (variable.isParam()) continue;
      const auto* bytes = static_cast<const unsigned char*>(variable.datap());
      file << scope_name << '.' << name << ' ';
      for (std::size_t i = 0; i < variable.totalSize(); ++i) file << std::setw(2) << +bytes[i];
      file << '\n';
    }
  }
}

// Clocks the block until it turns to a bus or interrupts. Python would take ten times as long.
extern "C" void coast(int most_cycles) {
  const VerilatedScope* scope = Verilated::threadContextp()->scopeNameMap()->begin()->second;
  Vtop& top = *static_cast<Vtop__Syms*>(scope->symsp())->__Vm_modelp;
  while (most_cycles-- > 0 &&
         !(top.m_axi_arvalid || top.m_axi_awvalid || top.m_axi_wvalid || top.irq)) {
    for (const int level : {1, 0}) {
      top.aclk = level;
      top.eval();
    }
  }
}
