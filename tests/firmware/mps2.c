// The exceptions, masks and modes of the Cortex-M4 on the board mps2-an386.
#include "show.h"

#define SPECIAL(name)                                 \
  ({                                                  \
    uint32_t value;                                   \
    __asm__ volatile("mrs %0, " #name : "=r"(value)); \
    value;                                            \
  })
#define SET(name, value) __asm__ volatile("msr " #name ", %0; isb" ::"r"(value) : "memory")
#define ISER BOARD_REGISTER(0xe000e100)
#define ISPR BOARD_REGISTER(0xe000e200)
#define PRIORITY(irq) (*(volatile uint8_t*)(0xe000e400 + (irq)))
#define ICSR BOARD_REGISTER(0xe000ed04)
#define AIRCR BOARD_REGISTER(0xe000ed0c)
#define SHCSR BOARD_REGISTER(0xe000ed24)
#define CFSR BOARD_REGISTER(0xe000ed28)
#define HFSR BOARD_REGISTER(0xe000ed2c)
// Runs instructions of which one faults. The handler goes on after them.
#define FAULT(name, code, operand)                                                             \
  do {                                                                                         \
    uint32_t at;                                                                               \
    __asm__ volatile("adr %0, 1f; adr r12, 2f; " code "; 2:"                                   \
                     : "=&r"(at)                                                               \
                     : "r"(operand)                                                            \
                     : "r12", "cc", "memory");                                                 \
    show(name, status);                                                                        \
    show("  exception, HFSR and how far the pc is off", number << 24 | hard >> 8 | (pc - at)); \
  } while (0)

static volatile uint32_t order, status, hard, number, pc, xpsr, returned;

static void pend(uint32_t irqs) {
  ISPR = irqs;
  __asm__ volatile("dsb; isb" ::: "memory");
}
static void note(uint32_t digit) { order = order << 4 | digit; }
static void show_order(const char* name) {
  show(name, order);
  order = 0;
}

void IRQ3_Handler(void) {
  note(3);
  pend(1U << 4 | 1U << 5);
  note(3);
}
void IRQ4_Handler(void) { note(4), status = ICSR & 0x1ff9ff; }
void IRQ5_Handler(void) { note(5); }
void IRQ1_Handler(void) { note(1), BOARD_REGISTER(BOARD_UART_INTSTATUS) = 1; }
void NMI_Handler(void) { note(2); }
void SysTick_Handler(void) { note(15), BOARD_REGISTER(0xe000e010) = 0; }
void SVC_Handler(void) {
  returned = (uint32_t)__builtin_return_address(0);
  SET(control, 0);
}

void on_fault(uint32_t* frame) {
  number = SPECIAL(ipsr);
  CFSR = status = CFSR;
  HFSR = hard = HFSR;
  pc = frame[6];
  xpsr = frame[7];
  frame[6] = frame[4];  // r12
  frame[7] = (xpsr & 1U << 9) | 1U << 24;
}
__attribute__((naked)) void HardFault_Handler(void) {
  __asm__("tst lr, #4; ite eq; mrseq r0, msp; mrsne r0, psp; b on_fault");
}
void BusFault_Handler(void) __attribute__((naked, alias("HardFault_Handler")));
void UsageFault_Handler(void) __attribute__((naked, alias("HardFault_Handler")));

static void priorities(void) {
  PRIORITY(3) = 0x80, PRIORITY(4) = 0x40, PRIORITY(5) = 0xc0;
  ISER = 7U << 3;
  pend(1U << 3);
  show_order("nested, then chained");
  show("  ICSR within", status);
  AIRCR = 0x05fa0700;
  pend(1U << 3);
  show_order("in one group");
  AIRCR = 0x05fa0000;
  SET(basepri, 0x80);
  SET(basepri_max, 0xc0);
  pend(7U << 3);
  note(0);
  SET(basepri, 0);
  show_order("under BASEPRI");
  __asm__ volatile("cpsid i" ::: "memory");
  pend(1U << 5);
  ICSR = 1U << 31;
  __asm__ volatile("dsb; isb; wfi" ::: "memory");
  note(0);
  __asm__ volatile("cpsie i; isb" ::: "memory");
  show_order("under PRIMASK");
}

static void faults(void) {
  FAULT("undefined", "1: udf 1", 0);
  SHCSR = 3U << 17;
  FAULT("undefined, enabled", "1: udf.w 1", 0);
  FAULT("a load from nowhere", "cmp %1, %1; itt eq; 1: ldreq r12, [%1, #8]; addeq r12, #2",
        0x70000000);
  show("  BFAR", BOARD_REGISTER(0xe000ed38));
  show("  its IT state", xpsr & 0x0700fc00);
  FAULT("no Thumb bit", "bx %0; .balign 4; 1: nop", 0);
  FAULT("a misaligned LDREX", "1: ldrex r12, [%1]", (uint32_t)&order + 1);
  FAULT("SVC while masked", "cpsid i; svc 1; 1:", 0);
  __asm__ volatile("cpsie i");
  BOARD_REGISTER(0xe000ed88) = 0;
  FAULT("the FPU is off", "isb; 1: .inst.w 0xeeb00a40", 0);
}

static void modes(void) {
  static uint64_t other_stack[32];
  uint32_t control, msp, failed;
  SET(psp, other_stack + 32);
  __asm__ volatile("msr control, %2; isb; mrs %0, control; mrs %1, msp; svc 0; msr control, %3; isb"
                   : "=&r"(control), "=&r"(msp)
                   : "r"(3), "r"(0)
                   : "memory");
  show("CONTROL, and MSP unprivileged", control | msp);
  show("EXC_RETURN", returned);
  __asm__ volatile("ldrex %0, %1; svc 0; strex %0, %2, %1" : "=&r"(failed), "+Q"(order) : "r"(9));
  show("STREX after an exception", failed);
  __atomic_fetch_add(&order, 0x21, __ATOMIC_SEQ_CST);
  show_order("added");
}

static void devices(void) {
  ISER = 1U << BOARD_CMSDK_UART_IRQ;
  BOARD_REGISTER(BOARD_UART_CTRL) = 5;
  BOARD_REGISTER(BOARD_UART_DATA) = '>';
  __asm__ volatile("dsb; isb" ::: "memory");
  BOARD_REGISTER(BOARD_UART_CTRL) = 1;
  BOARD_REGISTER(0xe000e014) = 20000;
  BOARD_REGISTER(0xe000e018) = 0;
  BOARD_REGISTER(0xe000e010) = 3;  // on the reference clock
  while (order == 1) continue;
  show_order("UART, then SysTick");
}

int main(void) {
  show("CPUID", BOARD_REGISTER(0xe000ed00));
  priorities();
  faults();
  modes();
  devices();
  return 3;
}
