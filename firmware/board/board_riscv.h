// The part of board.c that is for RISC-V: its clock, sleep, exit and trap handler.
#include "board.h"

#if __riscv_i >= 2001000  // from this version of the ISA on, -march=rv32im leaves out the CSRs
__asm__(".option arch, +zicsr");
#endif

#define MSTATUS_MIE 8
#define TIMER_INTERRUPT 7
#define EXTERNAL_INTERRUPT 11
#define INTERRUPT_CAUSE 0x80000000u

#ifdef BOARD_CLINT
#define TIME BOARD_MTIME_LO
#define ALARM BOARD_MTIMECMP_LO
#else
#define TIME BOARD_TIME_LO
#define ALARM BOARD_ALARM_LO
#endif
#define CYCLES_A_TICK (BOARD_CLOCK_HZ / BOARD_TIMER_HZ)

static uint64_t ticks(void) {
  for (;;) {
    const uint32_t high = BOARD_REGISTER(TIME + 4);
    const uint32_t low = BOARD_REGISTER(TIME);
    if (high == BOARD_REGISTER(TIME + 4)) return (uint64_t)high << 32 | low;
  }
}

uint64_t board_cycles(void) { return ticks() * CYCLES_A_TICK; }

uint32_t board_clock(void) { return BOARD_REGISTER(TIME) * CYCLES_A_TICK; }

void board_exit(int code) {
  for (;;) {
#ifdef BOARD_FINISHER
    BOARD_REGISTER(BOARD_FINISHER) = code == 0 ? 0x5555 : (uint32_t)code << 16 | 0x3333;
#else
    BOARD_REGISTER(BOARD_EXIT) = (uint32_t)code;
#endif
  }
}

#ifdef BOARD_PLIC
#define ACCELERATOR_ENABLE BOARD_REGISTER(BOARD_PLIC_ENABLE + BOARD_ACCELERATOR_IRQ / 32 * 4)

static void route_interrupt(void) {
  BOARD_REGISTER(BOARD_PLIC_PRIORITY + 4 * BOARD_ACCELERATOR_IRQ) |= 1;
  ACCELERATOR_ENABLE |= 1U << BOARD_ACCELERATOR_IRQ % 32;
}

void board_external_interrupt(void) {
  const uint32_t source = BOARD_REGISTER(BOARD_PLIC_CLAIM);
  if (source == BOARD_ACCELERATOR_IRQ) board_accelerator_interrupt();
  BOARD_REGISTER(BOARD_PLIC_CLAIM) = source;
}
#else
static void route_interrupt(void) {}
void board_external_interrupt(void) { board_accelerator_interrupt(); }
#endif

void board_enable_accelerator_interrupt(void) {
  route_interrupt();
  __asm__ volatile("csrs mie, %0" ::"r"(1U << EXTERNAL_INTERRUPT));
}

static void set_alarm(uint64_t tick) {
  BOARD_REGISTER(ALARM) = (uint32_t)tick;
  BOARD_REGISTER(ALARM + 4) = (uint32_t)(tick >> 32);
}

// Interrupts are off between the look at the flag and the wfi, so none can slip between the two.
// The timer is borrowed only for that time, so no handler sees it changed.
void board_sleep(const volatile uint32_t* flag, uint32_t cycles) {
  const uint32_t timer = 1U << TIMER_INTERRUPT;
  const uint64_t alarm = ticks() + cycles / CYCLES_A_TICK + (cycles % CYCLES_A_TICK != 0);
  uint32_t enabled;
  __asm__ volatile("csrc mstatus, %0" ::"i"(MSTATUS_MIE) : "memory");
  board_enable_accelerator_interrupt();
  const uint64_t theirs = (uint64_t)BOARD_REGISTER(ALARM + 4) << 32 | BOARD_REGISTER(ALARM);
  __asm__ volatile("csrrs %0, mie, %1" : "=r"(enabled) : "r"(timer));
  if (!(enabled & timer) || alarm < theirs) set_alarm(alarm);
  if (!*flag) __asm__ volatile("wfi");
  set_alarm(theirs);
  __asm__ volatile("csrc mie, %0" ::"r"(timer & ~enabled));
  __asm__ volatile("csrs mstatus, %0" ::"i"(MSTATUS_MIE) : "memory");
}

__attribute__((weak)) void board_accelerator_interrupt(void) {
  __asm__ volatile("csrc mie, %0" ::"r"(1U << EXTERNAL_INTERRUPT));
}

__attribute__((interrupt("machine"), aligned(4))) void board_trap(void) {
  uint32_t cause;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  if (cause == (INTERRUPT_CAUSE | EXTERNAL_INTERRUPT)) {
    board_external_interrupt();
  } else if (cause == (INTERRUPT_CAUSE | TIMER_INTERRUPT)) {
    __asm__ volatile("csrc mie, %0" ::"r"(1U << TIMER_INTERRUPT));
  } else {
    // The instruction faults again, now with no handler, and the platform reports where and why.
    __asm__ volatile("csrw mtvec, zero");
  }
}
