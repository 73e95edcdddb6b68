// The main() of every bundled program: one key exchange for --parameter-set, with both secrets.
#include "demo.h"

#include "board.h"
#include "kem.h"
#include "string.h"

static uint8_t pk[FRODO_MAX_PK_BYTES] CALLER_BUFFER;
static uint8_t sk[FRODO_MAX_SK_BYTES] CALLER_BUFFER;
static uint8_t ct[FRODO_MAX_CT_BYTES] CALLER_BUFFER;
static uint8_t sent[FRODO_MAX_SS_BYTES] CALLER_BUFFER;
static uint8_t received[FRODO_MAX_SS_BYTES] CALLER_BUFFER;

__attribute__((weak)) void demo_print_details(void) {}

static void check(const char* step, int status) {
  if (status == 0) return;
  board_print(step);
  board_print(" failed: ");
  board_print(crypto_kem_strerror(status));
  board_print("\n");
  board_exit(1);
}

static void finish(const char* operation, uint64_t begin, int status) {
  const uint64_t cycles = board_cycles() - begin;
  check(operation, status);
  board_print(operation);
  board_print(": ");
  board_print_decimal(cycles);
  board_print(" cycles");
  demo_print_details();
  board_print("\n");
}

static void print_secret(const char* label, const uint8_t* secret, size_t bytes) {
  board_print(label);
  board_print_hex(secret, bytes);
  board_print("\n");
}

int main(void) {
  const unsigned set = board_parameter_set();
  check("choosing the parameter set", crypto_kem_select(set));

  uint64_t begin = board_cycles();
  finish("keygen", begin, crypto_kem_keypair(pk, sk));
  begin = board_cycles();
  finish("encaps", begin, crypto_kem_enc(ct, sent, pk));
  begin = board_cycles();
  finish("decaps", begin, crypto_kem_dec(received, ct, sk));

  print_secret("encaps secret: ", sent, FRODO_SS_BYTES(set));
  print_secret("decaps secret: ", received, FRODO_SS_BYTES(set));
  const int differ = memcmp(sent, received, FRODO_SS_BYTES(set)) != 0;
  board_print(differ ? "The secrets differ.\n" : "The secrets match.\n");
  return differ;
}
