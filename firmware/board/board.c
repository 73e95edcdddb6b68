// The board's functions. Which devices they use follows from memory_map.h.
#include "board.h"

#include "kem.h"

#ifdef __riscv
#include "board_riscv.h"
#else
#include "board_cortex_m.h"
#endif

static void put(char c) {
#if defined(BOARD_NS16550)
  // NOLINTBEGIN(performance-no-int-to-ptr)
  while (!(*(volatile uint8_t*)BOARD_UART_LSR & 0x20)) continue;
  *(volatile uint8_t*)BOARD_UART_THR = (uint8_t)c;
  // NOLINTEND(performance-no-int-to-ptr)
#elif defined(BOARD_CMSDK_UART)
  if (!(BOARD_REGISTER(BOARD_UART_CTRL) & 1)) {
    BOARD_REGISTER(BOARD_UART_BAUDDIV) = BOARD_CLOCK_HZ / 115200;
    BOARD_REGISTER(BOARD_UART_CTRL) |= 1;
  }
  while (BOARD_REGISTER(BOARD_UART_STATE) & 1) continue;
  BOARD_REGISTER(BOARD_UART_DATA) = (uint8_t)c;
#else
  BOARD_REGISTER(BOARD_UART_TX) = (uint8_t)c;
#endif
}

void board_print(const char* text) {
  while (*text) put(*text++);
}

void board_print_hex(const uint8_t* bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    put("0123456789abcdef"[bytes[i] >> 4]);
    put("0123456789abcdef"[bytes[i] & 15]);
  }
}

void board_print_decimal(uint64_t value) {
  uint64_t place = 1;
  while (value / place >= 10) place *= 10;
  for (; place; place /= 10) put((char)('0' + value / place % 10));
}

unsigned board_parameter_set(void) { return BOARD_REGISTER(BOARD_PARAMETER_SET); }

int randombytes(unsigned char* out, unsigned long long count) {
  for (size_t i = 0; i < (size_t)count; i++) out[i] = (uint8_t)BOARD_REGISTER(BOARD_ENTROPY);
  return 0;
}
