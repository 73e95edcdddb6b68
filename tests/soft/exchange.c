// A key exchange for every set on the host, in buffers of the exact size at odd addresses.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kem.h"

int randombytes(unsigned char* out, unsigned long long count) {
  static unsigned char next;
  while (count--) *out++ = next += 37;
  return 0;
}

static int agrees(unsigned set) {
  unsigned char* pk = malloc(1 + FRODO_PK_BYTES(set));
  unsigned char* sk = malloc(1 + FRODO_SK_BYTES(set));
  unsigned char* ct = malloc(1 + FRODO_CT_BYTES(set));
  unsigned char* sent = malloc(1 + FRODO_SS_BYTES(set));
  unsigned char* received = malloc(1 + FRODO_SS_BYTES(set));
  const int failed = crypto_kem_select(set) || crypto_kem_keypair(pk + 1, sk + 1) ||
                     crypto_kem_enc(ct + 1, sent + 1, pk + 1) ||
                     crypto_kem_dec(received + 1, ct + 1, sk + 1) ||
                     memcmp(sent + 1, received + 1, FRODO_SS_BYTES(set)) != 0;
  free(pk);
  free(sk);
  free(ct);
  free(sent);
  free(received);
  return !failed;
}

int main(void) {
  int count = 0;
  for (unsigned set = 0; set < FRODO_SETS; ++set) count += agrees(set);
  printf("%d sets agree\n", count);
  return count != FRODO_SETS;
}
