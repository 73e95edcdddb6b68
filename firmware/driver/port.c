// Ties the driver to the virtual prototype. This is the one file to rewrite for another board.
#include "board.h"
#include "frodo.h"

frodo_device frodo_accelerator = {
    .base = BOARD_ACCELERATOR,
    .cycles = board_clock,
#ifndef FRODO_POLLED
    .sleep = board_sleep,
#endif
    .timeout_cycles = UINT32_MAX,  // the slowest designs need billions
    .barrier = frodo_io_fence,     // a board with a cache cleans and invalidates it here too
};

void board_accelerator_interrupt(void) { frodo_interrupt(&frodo_accelerator); }
