// The part of board.c that is for the Cortex-M4: its clock, sleep, exit and default handlers.
#include "board.h"

#define DWT_CYCCNT BOARD_REGISTER(0xe0001004)
#define SYST_CSR BOARD_REGISTER(0xe000e010)
#define SYST_RVR BOARD_REGISTER(0xe000e014)
#define SYST_CVR BOARD_REGISTER(0xe000e018)
#define ICSR BOARD_REGISTER(0xe000ed04)
#define NVIC_ISER BOARD_REGISTER(0xe000e100)
#define NVIC_ICER BOARD_REGISTER(0xe000e180)

#define ICSR_CLEAR_SYSTICK (1U << 25)
#define SYST_ENABLE 1U
#define SYST_INTERRUPTS 2U
#define SYST_INTERRUPTS_ON_CPU_CLOCK 7U
#define SYST_LONGEST 0xffffffU

uint32_t board_clock(void) { return DWT_CYCCNT; }

// The counter has 32 bits, so this is right only if it is called before each wrap.
uint64_t board_cycles(void) {
  static uint64_t total;
  return total += board_clock() - (uint32_t)total;
}

// By semihosting: SYS_EXIT_EXTENDED, for ADP_Stopped_ApplicationExit.
void board_exit(int code) {
  const uint32_t block[] = {0x20026, (uint32_t)code};
  for (;;)
    __asm__ volatile("mov r1, %0; movs r0, #0x20; bkpt 0xab" ::"r"(block) : "r0", "r1", "memory");
}

void board_enable_accelerator_interrupt(void) { NVIC_ISER = 1U << BOARD_ACCELERATOR_IRQ; }

// Interrupts are off between the look at the flag and the wfi, so none can slip between the two.
// A SysTick that is off is borrowed for the alarm, and the program's handler never hears of it. If
// the program has it running, the next tick is the alarm; and if that raises none, this cannot
// sleep.
void board_sleep(const volatile uint32_t* flag, uint32_t cycles) {
  __asm__ volatile("cpsid i" ::: "memory");
  board_enable_accelerator_interrupt();
  const uint32_t control = SYST_CSR, reload = SYST_RVR;
  const int borrows = cycles > 1 && !(control & SYST_ENABLE);
  if (borrows) {
    SYST_RVR = cycles < SYST_LONGEST ? cycles : SYST_LONGEST;
    SYST_CVR = 0;
    SYST_CSR = SYST_INTERRUPTS_ON_CPU_CLOCK;
  }
  if (cycles > 1 && (borrows || control & SYST_INTERRUPTS) && !*flag) __asm__ volatile("dsb; wfi");
  if (borrows) {
    SYST_CSR = control;
    SYST_RVR = reload;
    SYST_CVR = 0;
    ICSR = ICSR_CLEAR_SYSTICK;
  }
  __asm__ volatile("cpsie i; isb" ::: "memory");
}

__attribute__((weak)) void board_accelerator_interrupt(void) {
  NVIC_ICER = 1U << BOARD_ACCELERATOR_IRQ;
}

__attribute__((weak)) void SysTick_Handler(void) {}
