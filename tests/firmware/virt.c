// The traps, atomic instructions and devices of the board virt.
#include "show.h"

#define CSR(name)                                      \
  ({                                                   \
    uint32_t value;                                    \
    __asm__ volatile("csrr %0, " #name : "=r"(value)); \
    value;                                             \
  })
#define UART(offset) (*(volatile uint8_t*)(BOARD_NS16550 + (offset)))
// Runs one instruction that traps, and shows where and why.
#define TRAP(name, instruction, operand)                                               \
  do {                                                                                 \
    uint32_t at;                                                                       \
    __asm__ volatile("la %0, 1f; la t0, 2f; csrw mscratch, t0; 1: " instruction "; 2:" \
                     : "=&r"(at)                                                       \
                     : "r"(operand)                                                    \
                     : "t0", "memory");                                                \
    show(name, cause);                                                                 \
    show("  mepc is off by", epc - at);                                                \
  } while (0)

static volatile uint32_t cause, epc, value, order, word;

__attribute__((interrupt("machine"), aligned(4))) static void on_trap(void) {
  cause = CSR(mcause);
  epc = CSR(mepc);
  value = CSR(mtval);
  if (cause >> 31 == 0) __asm__ volatile("csrw mepc, %0" ::"r"(CSR(mscratch)));
  if (cause >> 31 != 0) order = order << 4 | (cause & 15);
  if (cause == 0x80000003) BOARD_REGISTER(BOARD_MSIP) = 0;
  if (cause == 0x80000007) BOARD_REGISTER(BOARD_MTIMECMP_HI) = UINT32_MAX;
  if (cause == 0x8000000b) {
    const uint32_t source = BOARD_REGISTER(BOARD_PLIC_CLAIM);
    word = source << 8 | UART(2);
    UART(1) = 0;
    BOARD_REGISTER(BOARD_PLIC_CLAIM) = source;
  }
}

static void traps(void) {
  TRAP("ecall", "ecall", 0);
  TRAP("c.ebreak", "c.ebreak", 0);
  TRAP("a write to cycle", "csrw cycle, %1", 0);
  TRAP("a reserved compressed instruction", ".half 0", 0);
  TRAP("a load from nowhere", "lw t0, 4(%1)", 0x1000000);
  show("  mtval", value);
  TRAP("a store to nowhere", "sh t0, 2(%1)", 0x1000000);
  TRAP("a misaligned lr.w", "lr.w t0, (%1)", (uint32_t)&word + 2);
  show("  mtval is off by", value - (uint32_t)&word);
}

static void atomics(void) {
#define AMO(name, operand)                                                                \
  __asm__ volatile(name " %0, %2, %1" : "=r"(old), "+A"(word) : "r"(operand) : "memory"); \
  show(name, old)
  uint32_t old;
  word = 5;
  AMO("amoadd.w", -7);
  AMO("amomax.w", 3);
  AMO("amomin.w", -9);
  AMO("amominu.w", 0xf0);
  AMO("amomaxu.w", -256);
  AMO("amoxor.w", 0xff0);
  AMO("amoand.w", 0xffff);
  AMO("amoor.w", 0x10011);
  AMO("amoswap.w", 1);
  AMO("sc.w", 2);  // with no reservation
  uint32_t expected = 1;
  __atomic_compare_exchange_n(&word, &expected, 42, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  show("exchanged", word);
}

static void interrupts(void) {
  BOARD_REGISTER(BOARD_PLIC_PRIORITY + 4 * BOARD_NS16550_IRQ) = 2;
  BOARD_REGISTER(BOARD_PLIC_THRESHOLD) = 2;
  BOARD_REGISTER(BOARD_PLIC_ENABLE) = 1U << BOARD_NS16550_IRQ;
  BOARD_REGISTER(BOARD_MTIMECMP_HI) = UINT32_MAX;
  UART(1) = 2;
  const uint32_t pending = BOARD_REGISTER(BOARD_PLIC_PENDING), masked = CSR(mip);
  BOARD_REGISTER(BOARD_PLIC_THRESHOLD) = 1;
  const uint32_t raised = CSR(mip);
  __asm__ volatile("csrw mie, %0; csrsi mstatus, 8; csrci mstatus, 8" ::"r"(0x888) : "memory");
  show("pending sources", pending);
  show("mip at the threshold", masked & 0x888);
  show("mip above it", raised & 0x888);
  show("source and cause", word);

  BOARD_REGISTER(BOARD_MSIP) = 1;
  BOARD_REGISTER(BOARD_MTIMECMP_LO) = BOARD_REGISTER(BOARD_MTIMECMP_HI) = 0;
  __asm__ volatile("csrsi mstatus, 8; csrci mstatus, 8" ::: "memory");
  show("order", order);

  const uint32_t alarm = BOARD_REGISTER(BOARD_MTIME_LO) + 10000;
  BOARD_REGISTER(BOARD_MTIMECMP_LO) = alarm;
  BOARD_REGISTER(BOARD_MTIMECMP_HI) = 0;
  while (!(CSR(mip) & 0x80)) __asm__ volatile("wfi");
  show("woke in time", CSR(time) >= alarm);
}

int main(void) {
  __asm__ volatile("csrw mtvec, %0" ::"r"(on_trap));
  show("misa, for IMAC", CSR(misa) & 0xc0001105);
  show("mhartid and mstatush", CSR(mhartid) | CSR(0x310));
  show("mtimecmp at reset", BOARD_REGISTER(BOARD_MTIMECMP_HI));
  traps();
  atomics();
  interrupts();
  return 3;
}
