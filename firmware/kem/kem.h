// The usual crypto_kem_* calls, with the parameter set chosen at run time. The accelerator's driver
// and the software FrodoKEM both implement them. Every call returns 0 for success.
#ifndef KEM_H
#define KEM_H

#include "sets.h"

// Call this first. It chooses the set, and fails for one that this implementation cannot run.
int crypto_kem_select(unsigned set);

int crypto_kem_keypair(unsigned char* pk, unsigned char* sk);
int crypto_kem_enc(unsigned char* ct, unsigned char* ss, const unsigned char* pk);
int crypto_kem_dec(unsigned char* ss, const unsigned char* ct, const unsigned char* sk);

// Why a call returned `status`, in words.
const char* crypto_kem_strerror(int status);

// The implementation's source of randomness, which the board provides.
int randombytes(unsigned char* out, unsigned long long count);

#endif
