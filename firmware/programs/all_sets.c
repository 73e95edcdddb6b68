// `kem-all`: every set that the design supports, back to back, each with a damaged ciphertext too.
#include "board.h"
#include "kem.h"
#include "string.h"

static uint8_t pk[FRODO_MAX_PK_BYTES] CALLER_BUFFER;
static uint8_t sk[FRODO_MAX_SK_BYTES] CALLER_BUFFER;
static uint8_t ct[FRODO_MAX_CT_BYTES] CALLER_BUFFER;
static uint8_t sent[FRODO_MAX_SS_BYTES] CALLER_BUFFER;
static uint8_t received[FRODO_MAX_SS_BYTES] CALLER_BUFFER;
static uint8_t rejected[FRODO_MAX_SS_BYTES] CALLER_BUFFER;

static int exchange(unsigned set) {
  const size_t bytes = FRODO_SS_BYTES(set);
  if (crypto_kem_keypair(pk, sk) || crypto_kem_enc(ct, sent, pk)) return 1;
  if (crypto_kem_dec(received, ct, sk)) return 1;
  ct[0] ^= 1;
  if (crypto_kem_dec(rejected, ct, sk)) return 1;

  board_print(" secret ");
  board_print_hex(received, bytes);
  board_print(" rejection ");
  board_print_hex(rejected, bytes);
  return memcmp(sent, received, bytes) != 0 || memcmp(sent, rejected, bytes) == 0;
}

int main(void) {
  int failures = 0;
  for (unsigned set = 0; set < FRODO_SETS; set++) {
    if (crypto_kem_select(set) != 0) continue;
    board_print(FRODO_SALTED(set) ? "FrodoKEM-" : "eFrodoKEM-");
    board_print_decimal(FRODO_N(set));
    board_print(FRODO_USES_AES(set) ? "-AES" : "-SHAKE");
    const int failed = exchange(set);
    board_print(failed ? " FAILED\n" : "\n");
    failures += failed;
  }
  return failures;
}
