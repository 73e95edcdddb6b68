// From reset to main(), whose return value is the exit code.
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
