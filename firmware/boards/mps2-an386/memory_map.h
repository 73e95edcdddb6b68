// The addresses of the board mps2-an386, made by `frodosim vp --copy-kit`.
#ifndef MEMORY_MAP_H
#define MEMORY_MAP_H
// clang-format off

#define BOARD_CLOCK_HZ         25000000u

#define BOARD_CODE             0x00000000u
#define BOARD_CODE_BYTES       0x00400000u
#define BOARD_BLOCKRAM         0x01000000u
#define BOARD_BLOCKRAM_BYTES   0x00004000u
#define BOARD_RAM              0x20000000u
#define BOARD_RAM_BYTES        0x00400000u
#define BOARD_PSRAM            0x21000000u
#define BOARD_PSRAM_BYTES      0x01000000u

#define BOARD_CMSDK_UART       0x40004000u
#define BOARD_CMSDK_UART_IRQ   1
#define BOARD_UART_DATA        0x40004000u  // Write: sends the low byte.
#define BOARD_UART_STATE       0x40004004u  // Bit 0: the transmitter is full.
#define BOARD_UART_CTRL        0x40004008u  // Bit 0 enables sending, bit 2 its interrupt.
#define BOARD_UART_INTSTATUS   0x4000400cu  // Bit 0: a byte has gone. Write 1 to clear.
#define BOARD_UART_BAUDDIV     0x40004010u  // Clock cycles in a bit.

#define BOARD_ACCELERATOR      0x40030000u
#define BOARD_ACCELERATOR_IRQ  31

#define BOARD_ENTROPY          0x40031000u  // Read: the next random byte.

#define BOARD_CONTROL          0x40032000u
#define BOARD_EXIT             0x40032000u  // Write: ends the run with this exit code.
#define BOARD_PARAMETER_SET    0x40032004u  // Read: --parameter-set, as in CONFIG.SET.
#define BOARD_RESET            0x40032008u  // Write: bit 0 drives the accelerator's reset.

// clang-format on
#endif
