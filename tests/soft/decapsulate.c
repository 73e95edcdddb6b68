// Firmware that prints the secret of each key and ciphertext in its entropy. A 1 comes before each
// pair, and a 0 after the last.
#include "board.h"
#include "kem.h"

static uint8_t sk[FRODO_MAX_SK_BYTES] CALLER_BUFFER;
static uint8_t ct[FRODO_MAX_CT_BYTES] CALLER_BUFFER;
static uint8_t ss[FRODO_MAX_SS_BYTES] CALLER_BUFFER;

int main(void) {
  const unsigned set = board_parameter_set();
  if (crypto_kem_select(set)) return 1;
  while (BOARD_REGISTER(BOARD_ENTROPY)) {
    randombytes(sk, FRODO_SK_BYTES(set));
    randombytes(ct, FRODO_CT_BYTES(set));
    if (crypto_kem_dec(ss, ct, sk)) return 1;
    board_print_hex(ss, FRODO_SS_BYTES(set));
    board_print("\n");
  }
  return 0;
}
