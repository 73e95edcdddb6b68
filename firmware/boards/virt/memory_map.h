// The addresses of the board virt, made by `frodosim vp --copy-kit`.
#ifndef MEMORY_MAP_H
#define MEMORY_MAP_H
// clang-format off

#define BOARD_CLOCK_HZ         100000000u
#define BOARD_TIMER_HZ         10000000u

#define BOARD_RAM              0x80000000u
#define BOARD_RAM_BYTES        0x08000000u

#define BOARD_FINISHER         0x00100000u  // Write: 0x5555 passes, code << 16 | 0x3333 fails.

#define BOARD_CLINT            0x02000000u
#define BOARD_MSIP             0x02000000u  // Bit 0 is the software interrupt.
#define BOARD_MTIMECMP_LO      0x02004000u  // The timer interrupts while MTIME >= MTIMECMP.
#define BOARD_MTIMECMP_HI      0x02004004u  // Its upper word.
#define BOARD_MTIME_LO         0x0200bff8u  // Ticks since reset.
#define BOARD_MTIME_HI         0x0200bffcu  // Its upper word.

#define BOARD_PLIC             0x0c000000u
#define BOARD_PLIC_PRIORITY    0x0c000000u  // A word for each source. 0 never interrupts.
#define BOARD_PLIC_PENDING     0x0c001000u  // A bit for each source.
#define BOARD_PLIC_ENABLE      0x0c002000u  // A bit for each source.
#define BOARD_PLIC_THRESHOLD   0x0c200000u  // Only higher priorities interrupt.
#define BOARD_PLIC_CLAIM       0x0c200004u  // Read: claims a source. Write: completes it.

#define BOARD_NS16550          0x10000000u
#define BOARD_NS16550_IRQ      10
#define BOARD_UART_THR         0x10000000u  // Write: sends a byte.
#define BOARD_UART_IER         0x10000001u  // Bit 1 interrupts when THR is empty.
#define BOARD_UART_IIR         0x10000002u  // Read: the interrupt's cause. Write: FCR.
#define BOARD_UART_LCR         0x10000003u  // Bit 7 puts the divisor at offsets 0 and 1.
#define BOARD_UART_LSR         0x10000005u  // Bit 5: THR is empty.

#define BOARD_ACCELERATOR      0x04000000u
#define BOARD_ACCELERATOR_IRQ  12

#define BOARD_ENTROPY          0x04001000u  // Read: the next random byte.

#define BOARD_CONTROL          0x04002000u
#define BOARD_EXIT             0x04002000u  // Write: ends the run with this exit code.
#define BOARD_PARAMETER_SET    0x04002004u  // Read: --parameter-set, as in CONFIG.SET.
#define BOARD_RESET            0x04002008u  // Write: bit 0 drives the accelerator's reset.

// clang-format on
#endif
