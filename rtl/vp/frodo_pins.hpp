// What the virtual prototype and a Verilated frodo_axi exchange. Only these plain structs and the
// functions below cross between them, so the two need not share a compiler.
#pragma once

#include <array>
#include <cstdint>

struct FrodoAddress {  // of a burst
  bool valid;
  std::uint32_t address;
  std::uint8_t len, size;
};

// Of one cycle. The register master takes every response, and the memory every request, at once.
struct FrodoPins {
  using Word = std::array<std::uint8_t, 128>;  // of the widest bus

  bool reset;
  struct {
    bool awvalid, wvalid, arvalid;
    std::uint32_t address, wdata;
    std::uint8_t wstrb;
  } to_registers;
  struct {
    bool rvalid, rlast, rerror, bvalid, berror;
    Word rdata;
  } from_memory;

  // These two are as the clock's edge finds them.
  struct {
    bool awready, wready, arready, answered, error;
    std::uint32_t rdata;
  } from_registers;
  struct {
    FrodoAddress ar, aw;
    bool wvalid, wlast;
    Word wdata;
    std::array<std::uint8_t, 16> wstrb;
  } to_memory;

  // The rest are as it leaves them. All but the first are signals within the block.
  bool irq, busy, wiping, engine_busy, done;
  std::uint32_t error, compute_cycles, transfer_cycles;
};

#pragma GCC visibility push(default)
extern "C" {
void* frodo_open();
void frodo_close(void* block);
// One cycle. False once an assertion has failed.
bool frodo_tick(void* block, FrodoPins* pins);
// Restoring undoes every cycle since the last save.
void frodo_save(void* block);
void frodo_restore(void* block);
}
#pragma GCC visibility pop
