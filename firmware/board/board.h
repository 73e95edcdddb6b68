// What a program can ask of the board: text, time, sleep, its parameter set, and an end.
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

#include "memory_map.h"

// NOLINTNEXTLINE(performance-no-int-to-ptr)
#define BOARD_REGISTER(address) (*(volatile uint32_t*)(address))

// Marks a key or ciphertext buffer, which is then not counted as static data. It is not zeroed.
#define CALLER_BUFFER __attribute__((section(".caller_buffers"), aligned(8)))

void board_print(const char* text);
void board_print_hex(const uint8_t* bytes, size_t count);
void board_print_decimal(uint64_t value);

uint64_t board_cycles(void);  // since reset
uint32_t board_clock(void);   // their low word, which is quicker to read
unsigned board_parameter_set(void);
__attribute__((noreturn)) void board_exit(int code);

// Sleeps until an interrupt comes or `cycles` pass, unless `*flag` is already set. Interrupts are
// enabled on return, and pending ones have been handled. A timer that the program has set is left
// as it was, and none of its ticks is lost.
void board_sleep(const volatile uint32_t* flag, uint32_t cycles);

// Lets the accelerator's interrupt reach the CPU. board_sleep() does this itself.
void board_enable_accelerator_interrupt(void);

#ifdef __riscv
// A trap handler of your own, such as an RTOS's, calls this for a machine external interrupt.
void board_external_interrupt(void);
#endif

// Define this to handle the accelerator's interrupt. The default masks it.
void board_accelerator_interrupt(void);

#endif
