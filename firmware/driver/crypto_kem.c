// The calls of kem.h, on the accelerator.
#include "frodo.h"
#include "kem.h"

static unsigned current_set = FRODOKEM_640_AES;

// Draws `random_bytes` of randomness for the request, and wipes them afterwards.
static int run(frodo_request request, unsigned random_bytes) {
  unsigned char random[FRODO_MAX_RANDOM_BYTES];
  request.set = current_set;
  request.random = random;
  int status = random_bytes && randombytes(random, random_bytes) ? FRODO_NO_RANDOMNESS : 0;
  if (status == 0) status = frodo_run(&frodo_accelerator, &request);
  for (unsigned i = 0; i < random_bytes; i++) ((volatile unsigned char*)random)[i] = 0;
  return status;
}

int crypto_kem_select(unsigned set) {
  const int status = frodo_init(&frodo_accelerator);
  if (status != 0) return status;
  if (!frodo_supports(&frodo_accelerator, set)) return FRODO_ERROR_CODE_BAD_SET;
  current_set = set;
  return 0;
}

// NOLINTBEGIN(readability-non-const-parameter): the DMA writes them
int crypto_kem_keypair(unsigned char* pk, unsigned char* sk) {
  return run((frodo_request){.operation = FRODO_CONFIG_OPERATION_KEYGEN, .pk = pk, .sk = sk},
             FRODO_KEYGEN_RANDOM_BYTES(current_set));
}

int crypto_kem_enc(unsigned char* ct, unsigned char* ss, const unsigned char* pk) {
  return run(
      (frodo_request){.operation = FRODO_CONFIG_OPERATION_ENCAPS, .pk = pk, .ct = ct, .ss = ss},
      FRODO_ENCAPS_RANDOM_BYTES(current_set));
}

int crypto_kem_dec(unsigned char* ss, const unsigned char* ct, const unsigned char* sk) {
  return run(
      (frodo_request){.operation = FRODO_CONFIG_OPERATION_DECAPS, .sk = sk, .ct = ct, .ss = ss}, 0);
}
// NOLINTEND(readability-non-const-parameter)

const char* crypto_kem_strerror(int status) { return frodo_strerror(status); }
