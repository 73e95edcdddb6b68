// The crypto_kem_* calls, at the fastest settings that fit the budget they were compiled for.
#include "crypto_kem.h"

#include <limits.h>

#include "soft.h"

// The whole program's peak stack plus writable static data.
#ifndef SOFT_BUDGET_BYTES
#define SOFT_BUDGET_BYTES INT_MAX
#endif

// The part of the budget for all but the operation: its callers' frames, and static data. The
// default suits programs/demo.c.
#ifndef SOFT_RESERVED_BYTES
#define SOFT_RESERVED_BYTES 144
#endif

// 1 puts the SHAKE sets OUTSIDE THE STANDARD, with BBC23's generator.
#ifndef SOFT_TWEAKED
#define SOFT_TWEAKED 0
#endif

enum { kNoRandomness = -1, kUnknownSet = -2, kOverBudget = -3, kNoSet = -4 };

static SoftScheme scheme;  // Its n is 0 while no set is chosen.
static SoftSettings settings[3];

const SoftScheme* soft_chosen_scheme(void) { return &scheme; }
const SoftSettings* soft_chosen_settings(SoftOperation operation) { return &settings[operation]; }

int crypto_kem_select(unsigned set) {
  int status = soft_scheme(&scheme, set, SOFT_TWEAKED) ? 0 : kUnknownSet;
  for (int i = kSoftKeygen; status == 0 && i <= kSoftDecaps; ++i) {
    if (!soft_plan(&settings[i], &scheme, i, SOFT_BUDGET_BYTES - SOFT_RESERVED_BYTES)) {
      status = kOverBudget;
    }
  }
  if (status != 0) scheme.n = 0;
  return status;
}

int crypto_kem_keypair(unsigned char* pk, unsigned char* sk) {
  return scheme.n ? soft_keygen(&scheme, &settings[kSoftKeygen], pk, sk) : kNoSet;
}

int crypto_kem_enc(unsigned char* ct, unsigned char* ss, const unsigned char* pk) {
  return scheme.n ? soft_encaps(&scheme, &settings[kSoftEncaps], ct, ss, pk) : kNoSet;
}

int crypto_kem_dec(unsigned char* ss, const unsigned char* ct, const unsigned char* sk) {
  return scheme.n ? soft_decaps(&scheme, &settings[kSoftDecaps], ss, ct, sk) : kNoSet;
}

const char* crypto_kem_strerror(int status) {
  switch (status) {
    case 0:
      return "no error";
    case kNoRandomness:
      return "randombytes failed";
    case kUnknownSet:
      return "there is no such parameter set";
    case kOverBudget:
      return "this parameter set cannot fit the program's memory budget";
    case kNoSet:
      return "no parameter set is chosen: call crypto_kem_select first";
    default:
      return "unknown status";
  }
}
