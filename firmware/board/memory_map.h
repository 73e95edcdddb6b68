// The virtual prototype's addresses. The platform's model includes this file too.
#ifndef MEMORY_MAP_H
#define MEMORY_MAP_H

#define BOARD_RAM 0x80000000u
#define BOARD_RAM_BYTES 0x00400000u

#define BOARD_ACCELERATOR 0x40000000u  // its interrupt is the machine external interrupt

// The small devices. Each register is 32 bits wide.
#define BOARD_UART_TX 0x10000000u        // write: sends the low byte; never busy
#define BOARD_ENTROPY 0x10001000u        // read: the next random byte
#define BOARD_TIME_LO 0x10002000u        // read: clock cycles since reset
#define BOARD_TIME_HI 0x10002004u        //
#define BOARD_ALARM_LO 0x10002008u       // the timer interrupt is pending while TIME >= ALARM
#define BOARD_ALARM_HI 0x1000200cu       //
#define BOARD_EXIT 0x10003000u           // write: ends the run with this exit code
#define BOARD_PARAMETER_SET 0x10003004u  // read: --parameter-set, as a frodo_set
#define BOARD_RESET 0x10003008u          // bit 0 drives the accelerator's reset line

#endif
