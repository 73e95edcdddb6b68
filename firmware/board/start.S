// From reset to main(), whose return value is the exit code.
#include "memory_map.h"

#ifdef __riscv

#if __riscv_i >= 2001000  // from this version of the ISA on, -march=rv32im leaves out the CSRs
  .option arch, +zicsr
#endif
  .section .text.start, "ax"
  .global _start
  .type _start, @function
_start:
  .option push
  .option norelax
  la gp, __global_pointer$
  .option pop
  la sp, __stack_top
  la t0, board_trap
  csrw mtvec, t0

  la t0, __bss_start
  la t1, __bss_end
1:
  bgeu t0, t1, 2f
  sw zero, 0(t0)
  addi t0, t0, 4
  j 1b
2:
  li a0, 0
  li a1, 0
  call main
  tail board_exit
  .size _start, . - _start

#else

  .syntax unified
  .thumb

// A handler that the program does not define is 0, so the platform reports its exception.
  .macro vectors names:vararg
  .irp name, \names
  .weak \name
  .word \name
  .endr
  .endm

  .section .text.start, "ax"
  .word __stack_top, _start
  vectors NMI_Handler, HardFault_Handler, MemManage_Handler, BusFault_Handler, UsageFault_Handler
  .word 0, 0, 0, 0
  vectors SVC_Handler
  .word 0, 0
  vectors PendSV_Handler, SysTick_Handler
  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
  .if \n == BOARD_ACCELERATOR_IRQ
  .word board_accelerator_interrupt
  .else
  vectors IRQ\n\()_Handler
  .endif
  .endr

  .macro set_bits address, bits
  ldr r0, =\address
  ldr r1, [r0]
  orr r1, r1, #\bits
  str r1, [r0]
  .endm

  .global _start
  .type _start, %function
_start:
  set_bits 0xe000ed88, 0xf << 20  // CPACR: the FPU is on
  set_bits 0xe000edfc, 1 << 24    // DEMCR and DWT_CTRL: the cycle counter runs
  set_bits 0xe0001000, 1
  isb

  ldr r2, =__bss_start
  ldr r3, =__bss_end
  movs r0, #0
  movs r1, #0
  b 2f
1:
  str r0, [r2], #4
2:
  cmp r2, r3
  blo 1b
  bl main
  b board_exit
  .ltorg
  .size _start, . - _start

#endif
