// Makes frodo_axi a shared library for `frodosim vp --rtl`, which builds it with Verilator.
#include <verilated_save.h>

#include <cstring>
#include <vector>

#include "Vfrodo_axi.h"
#include "Vfrodo_axi___024root.h"
#include "frodo_pins.hpp"

namespace {

// Verilator's own two classes of this kind need a file.
struct Saver : VerilatedSerialize {
  std::vector<std::uint8_t> bytes;

  void flush() override {
    bytes.insert(bytes.end(), m_bufp, m_cp);
    m_cp = m_bufp;
  }
};

struct Restorer : VerilatedDeserialize {
  void open(std::vector<std::uint8_t>& bytes) {
    m_cp = bytes.data();
    m_endp = m_cp + bytes.size();
  }
  void fill() override {}
};

// Registers and memories start with random bits, so that RTL which relies on zeros is caught.
struct Context : VerilatedContext {
  Context() {
    threads(1);
    randReset(2);
    randSeed(1);
    fatalOnError(false);
  }
};

struct Block {
  Context context;
  Vfrodo_axi top{&context};
  Saver saver;
  Restorer restorer;
};

// Python may call from any thread, and have several blocks.
Block& current(void* handle) {
  Block& block = *static_cast<Block*>(handle);
  Verilated::threadContextp(&block.context);
  return block;
}

void drive(Vfrodo_axi& top, const FrodoPins& pins) {
  const auto& master = pins.to_registers;
  top.aresetn = !pins.reset;
  top.s_axil_awvalid = master.awvalid;
  top.s_axil_wvalid = master.wvalid;
  top.s_axil_arvalid = master.arvalid;
  top.s_axil_awaddr = top.s_axil_araddr = master.address;
  top.s_axil_wdata = master.wdata;
  top.s_axil_wstrb = master.wstrb;
  const auto& memory = pins.from_memory;
  top.m_axi_rvalid = memory.rvalid;
  top.m_axi_rlast = memory.rlast;
  top.m_axi_rresp = memory.rerror ? 3 : 0;
  top.m_axi_bvalid = memory.bvalid;
  top.m_axi_bresp = memory.berror ? 3 : 0;
  std::memcpy(&top.m_axi_rdata, memory.rdata.data(), sizeof top.m_axi_rdata);
}

void sample(const Vfrodo_axi& top, FrodoPins& pins) {
  auto& answer = pins.from_registers;
  answer.awready = top.s_axil_awready;
  answer.wready = top.s_axil_wready;
  answer.arready = top.s_axil_arready;
  answer.answered = top.s_axil_bvalid || top.s_axil_rvalid;
  answer.error = (top.s_axil_bvalid ? top.s_axil_bresp : top.s_axil_rresp) != 0;
  answer.rdata = top.s_axil_rdata;
  auto& dma = pins.to_memory;
  dma.ar = {top.m_axi_arvalid != 0, top.m_axi_araddr, top.m_axi_arlen, top.m_axi_arsize};
  dma.aw = {top.m_axi_awvalid != 0, top.m_axi_awaddr, top.m_axi_awlen, top.m_axi_awsize};
  dma.wvalid = top.m_axi_wvalid;
  dma.wlast = top.m_axi_wlast;
  std::memcpy(dma.wdata.data(), &top.m_axi_wdata, sizeof top.m_axi_wdata);
  std::memcpy(dma.wstrb.data(), &top.m_axi_wstrb, sizeof top.m_axi_wstrb);
}

}  // namespace

extern "C" {

void* frodo_open() {
  auto* block = new Block;
  Vfrodo_axi& top = block->top;
  top.s_axil_bready = top.s_axil_rready = 1;
  top.m_axi_arready = top.m_axi_awready = top.m_axi_wready = 1;
  top.s_axil_awprot = top.s_axil_arprot = top.m_axi_bid = top.m_axi_rid = 0;
  return block;
}

void frodo_close(void* block) { delete &current(block); }

bool frodo_tick(void* handle, FrodoPins* pins) {
  Block& block = current(handle);
  Vfrodo_axi& top = block.top;
  drive(top, *pins);
  top.aclk = 0;
  top.eval();
  sample(top, *pins);
  top.aclk = 1;
  top.eval();
  pins->irq = top.irq;
  pins->busy = top.rootp->frodo_axi__DOT__busy;
  pins->wiping = top.rootp->frodo_axi__DOT__wiping;
  pins->engine_busy = top.rootp->frodo_axi__DOT__engine_busy;
  pins->done = top.rootp->frodo_axi__DOT__done;
  pins->error = top.rootp->frodo_axi__DOT__error;
  pins->compute_cycles = top.rootp->frodo_axi__DOT__compute_cycles;
  pins->transfer_cycles = top.rootp->frodo_axi__DOT__transfer_cycles;
  return !block.context.gotError();
}

void frodo_save(void* handle) {
  Block& block = current(handle);
  block.saver.bytes.clear();
  block.saver << block.top;
  block.saver.flush();
}

void frodo_restore(void* handle) {
  Block& block = current(handle);
  block.restorer.open(block.saver.bytes);
  block.restorer >> block.top;
}
}
