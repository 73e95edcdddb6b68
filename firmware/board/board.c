// The board's devices and its trap handler.
#include "board.h"

#include "kem.h"

#if __riscv_i >= 2001000  // from this version of the ISA on, -march=rv32im leaves out the CSRs
__asm__(".option arch, +zicsr");
#endif

#define MSTATUS_MIE 8
#define TIMER_INTERRUPT 7
#define EXTERNAL_INTERRUPT 11
#define INTERRUPT_CAUSE 0x80000000u

static void put(char c) { BOARD_REGISTER(BOARD_UART_TX) = (uint8_t)c; }

void board_print(const char* text) {
  while (*text) put(*text++);
}

void board_print_hex(const uint8_t* bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    put("0123456789abcdef"[bytes[i] >> 4]);
    put("0123456789abcdef"[bytes[i] & 15]);
  }
}

void board_print_decimal(uint64_t value) {
  uint64_t place = 1;
  while (value / place >= 10) place *= 10;
  for (; place; place /= 10) put((char)('0' + value / place % 10));
}

uint64_t board_cycles(void) {
  for (;;) {
    const uint32_t high = BOARD_REGISTER(BOARD_TIME_HI);
    const uint32_t low = BOARD_REGISTER(BOARD_TIME_LO);
    if (high == BOARD_REGISTER(BOARD_TIME_HI)) return (uint64_t)high << 32 | low;
  }
}

unsigned board_parameter_set(void) { return BOARD_REGISTER(BOARD_PARAMETER_SET); }

void board_exit(int code) {
  for (;;) BOARD_REGISTER(BOARD_EXIT) = (uint32_t)code;
}

int randombytes(unsigned char* out, unsigned long long count) {
  for (size_t i = 0; i < (size_t)count; i++) out[i] = (uint8_t)BOARD_REGISTER(BOARD_ENTROPY);
  return 0;
}

// Interrupts are off between the look at the flag and the wfi, so none can slip between the two.
void board_sleep(const volatile uint32_t* flag, uint32_t cycles) {
  const uint64_t alarm = board_cycles() + cycles;
  __asm__ volatile("csrc mstatus, %0" ::"i"(MSTATUS_MIE) : "memory");
  BOARD_REGISTER(BOARD_ALARM_LO) = (uint32_t)alarm;
  BOARD_REGISTER(BOARD_ALARM_HI) = (uint32_t)(alarm >> 32);
  __asm__ volatile("csrs mie, %0" ::"r"(1U << TIMER_INTERRUPT | 1U << EXTERNAL_INTERRUPT));
  if (!*flag) __asm__ volatile("wfi");
  __asm__ volatile("csrc mie, %0" ::"r"(1U << TIMER_INTERRUPT));
  __asm__ volatile("csrs mstatus, %0" ::"i"(MSTATUS_MIE) : "memory");
}

__attribute__((weak)) void board_accelerator_interrupt(void) {
  __asm__ volatile("csrc mie, %0" ::"r"(1U << EXTERNAL_INTERRUPT));
}

__attribute__((interrupt("machine"), aligned(4))) void board_trap(void) {
  uint32_t cause;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  if (cause == (INTERRUPT_CAUSE | EXTERNAL_INTERRUPT)) {
    board_accelerator_interrupt();
  } else if (cause == (INTERRUPT_CAUSE | TIMER_INTERRUPT)) {
    __asm__ volatile("csrc mie, %0" ::"r"(1U << TIMER_INTERRUPT));
  } else {
    // The instruction faults again, now with no handler, and the platform reports where and why.
    __asm__ volatile("csrw mtvec, zero");
  }
}
