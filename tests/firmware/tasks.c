// Two tasks that never yield, switched by a timer. They take turns through one variable, so the
// text is the same however fast the timer is, and never comes without preemption.
#include "board.h"

enum { kTasks = 2, kStackWords = 256, kTurns = 3 };

static uint32_t ping_stack[kStackWords] __attribute__((aligned(16)));
static uint32_t pong_stack[kStackWords] __attribute__((aligned(16)));
static uint32_t* saved[kTasks];
static volatile unsigned turn;

// Long enough to be interrupted, with its state in registers. The platform measures it by its name.
__attribute__((noipa)) uint32_t crypto_kem_enc(uint32_t seed) {
  volatile uint32_t frame[64];
  float sum = 0;
  for (unsigned i = 0; i < 20000; i++) {
    seed = frame[i % 64] = seed & 1 ? seed >> 1 ^ 0xedb88320 : seed * 33 + i;
    if (i % 64 == 0) sum += (float)(seed % 16) / 4;
  }
  return frame[7] + (uint32_t)sum;
}

static void task(unsigned me) {
  for (unsigned round = 0;; round++) {
    const uint32_t digest = crypto_kem_enc(2 * round + me);
    while (turn % kTasks != me) continue;
    if (turn == kTasks * kTurns) board_exit(0);
    board_print(me ? "pong " : "ping ");
    board_print_decimal(digest);
    board_print("\n");
    turn++;
  }
}

#ifdef __riscv

enum { kFrameWords = 32, kPcSlot = 0, kArgumentSlot = 10, kTick = 300 };

static uint32_t handler_stack[64] __attribute__((aligned(16), used));

uint32_t* switch_task(uint32_t* sp) {
  static unsigned current = 1;
  if (sp) saved[current] = sp;
  const uint64_t alarm = board_cycles() / (BOARD_CLOCK_HZ / BOARD_TIMER_HZ) + kTick;
  BOARD_REGISTER(BOARD_MTIMECMP_HI) = (uint32_t)(alarm >> 32);
  BOARD_REGISTER(BOARD_MTIMECMP_LO) = (uint32_t)alarm;
  return saved[current ^= 1];
}

#define EACH \
  ".irp n, 1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
__asm__(
    ".text; .balign 4; .type on_tick, @function; on_tick:\n"
    "addi sp, sp, -128\n" EACH
    "sw x\\n, 4 * \\n(sp)\n .endr\n"
    "csrr t0, mepc; sw t0, 0(sp); mv a0, sp\n"
    "resume: la sp, handler_stack + 256; call switch_task; mv sp, a0\n"
    "lw t0, 0(sp); csrw mepc, t0\n" EACH
    "lw x\\n, 4 * \\n(sp)\n .endr\n"
    "addi sp, sp, 128; mret; .size on_tick, . - on_tick");

static void start(void) {
  __asm__ volatile(
      "la t0, on_tick; csrw mtvec, t0; li t0, 0x80; csrs mie, t0\n"
      "li t0, 0x1880; csrs mstatus, t0; li a0, 0; j resume" ::
          : "memory");
}

#else

// r4 to r11 and EXC_RETURN, and then the frame that the CPU pops.
enum { kFrameWords = 17, kReturnSlot = 8, kArgumentSlot = 9, kPcSlot = 15, kXpsrSlot = 16 };

uint32_t* switch_task(uint32_t* sp) {
  static unsigned current = 1;
  if (sp) saved[current] = sp;
  return saved[current ^= 1];
}

void SysTick_Handler(void) { BOARD_REGISTER(0xe000ed04) = 1U << 28; }

__attribute__((naked)) void PendSV_Handler(void) {
  __asm__(
      "mrs r0, psp\n"
#ifdef __ARM_FP
      "tst lr, #16; it eq; vstmdbeq r0!, {s16-s31}\n"
#endif
      "stmdb r0!, {r4-r11, lr}\n"
      "resume: bl switch_task; ldmia r0!, {r4-r11, lr}\n"
#ifdef __ARM_FP
      "tst lr, #16; it eq; vldmiaeq r0!, {s16-s31}\n"
#endif
      "msr psp, r0; bx lr");
}

__attribute__((naked)) void SVC_Handler(void) { __asm__("movs r0, #0; b resume"); }

static void start(void) {
  for (unsigned i = 0; i < kTasks; i++) {
    saved[i][kReturnSlot] = 0xfffffffd;
    saved[i][kPcSlot] &= ~1U;
    saved[i][kXpsrSlot] = 1U << 24;
  }
  BOARD_REGISTER(0xe000ed20) = 0xffff0000;  // PendSV and SysTick are the least urgent
  BOARD_REGISTER(0xe000e014) = 25000;
  BOARD_REGISTER(0xe000e018) = 0;
  __asm__ volatile("str %0, [%1]; svc 0" ::"r"(7), "r"(0xe000e010) : "memory");
}

#endif

int main(void) {
  uint32_t* const stacks[] = {ping_stack, pong_stack};
  for (unsigned i = 0; i < kTasks; i++) {
    saved[i] = stacks[i] + kStackWords - kFrameWords;
    saved[i][kPcSlot] = (uint32_t)task;
    saved[i][kArgumentSlot] = i;
  }
  start();
  return 1;
}
