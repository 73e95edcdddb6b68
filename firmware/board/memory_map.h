// The addresses of the board basic, made by `frodosim vp --copy-kit`.
#ifndef MEMORY_MAP_H
#define MEMORY_MAP_H
// clang-format off

#define BOARD_CLOCK_HZ         100000000u
#define BOARD_TIMER_HZ         100000000u

#define BOARD_RAM              0x80000000u
#define BOARD_RAM_BYTES        0x00400000u

#define BOARD_CONSOLE          0x10000000u
#define BOARD_UART_TX          0x10000000u  // Write: sends the low byte. Never busy.

#define BOARD_ENTROPY          0x10001000u  // Read: the next random byte.

#define BOARD_TIMER            0x10002000u
#define BOARD_TIME_LO          0x10002000u  // Read: ticks since reset.
#define BOARD_TIME_HI          0x10002004u  // Its upper word.
#define BOARD_ALARM_LO         0x10002008u  // The timer interrupts while TIME >= ALARM.
#define BOARD_ALARM_HI         0x1000200cu  // Its upper word.

#define BOARD_CONTROL          0x10003000u
#define BOARD_EXIT             0x10003000u  // Write: ends the run with this exit code.
#define BOARD_PARAMETER_SET    0x10003004u  // Read: --parameter-set, as in CONFIG.SET.
#define BOARD_RESET            0x10003008u  // Write: bit 0 drives the accelerator's reset.

#define BOARD_ACCELERATOR      0x40000000u

// clang-format on
#endif
