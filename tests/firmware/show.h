// Prints a named word.
#include "board.h"

static void show(const char* name, uint32_t value) {
  const uint8_t bytes[] = {value >> 24, value >> 16, value >> 8, value};
  board_print(name);
  board_print(" ");
  board_print_hex(bytes, 4);
  board_print("\n");
}
