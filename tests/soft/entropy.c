// A randombytes for the host that serves a test's bytes, and only to a call for exactly those.
#include <string.h>

#include "kem.h"

static const unsigned char* supplied;
static unsigned supplied_count;

void supply_entropy(const unsigned char* bytes, unsigned count) {
  supplied = bytes;
  supplied_count = count;
}

int randombytes(unsigned char* out, unsigned long long count) {
  if (count != supplied_count) return 1;
  memcpy(out, supplied, count);
  return 0;
}
