// The twelve parameter sets by number, and their sizes, which are constants for a constant set.
#ifndef SETS_H
#define SETS_H

enum frodo_set {
  FRODOKEM_640_AES,
  FRODOKEM_640_SHAKE,
  FRODOKEM_976_AES,
  FRODOKEM_976_SHAKE,
  FRODOKEM_1344_AES,
  FRODOKEM_1344_SHAKE,
  EFRODOKEM_640_AES,
  EFRODOKEM_640_SHAKE,
  EFRODOKEM_976_AES,
  EFRODOKEM_976_SHAKE,
  EFRODOKEM_1344_AES,
  EFRODOKEM_1344_SHAKE,
  FRODO_SETS
};

#define FRODO_LEVEL(set) ((set) % 6 / 2)  // 0, 1, 2 for n = 640, 976, 1344
#define FRODO_SALTED(set) ((set) < 6)
#define FRODO_USES_AES(set) ((set) % 2 == 0)
#define FRODO_N(set) (FRODO_LEVEL(set) == 0 ? 640 : FRODO_LEVEL(set) == 1 ? 976 : 1344)
#define FRODO_LOG_Q(set) (FRODO_LEVEL(set) == 0 ? 15 : 16)

#define FRODO_SS_BYTES(set) (16 + 8 * FRODO_LEVEL(set))
#define FRODO_SALT_BYTES(set) (FRODO_SALTED(set) ? 2 * FRODO_SS_BYTES(set) : 0)
#define FRODO_SEED_SE_BYTES(set) ((FRODO_SALTED(set) ? 2 : 1) * FRODO_SS_BYTES(set))
#define FRODO_PK_BYTES(set) (16 + FRODO_N(set) * FRODO_LOG_Q(set))
#define FRODO_SK_BYTES(set) (2 * FRODO_SS_BYTES(set) + FRODO_PK_BYTES(set) + 16 * FRODO_N(set))
#define FRODO_CT_BYTES(set) ((FRODO_N(set) + 8) * FRODO_LOG_Q(set) + FRODO_SALT_BYTES(set))
#define FRODO_KEYGEN_RANDOM_BYTES(set) (FRODO_SS_BYTES(set) + FRODO_SEED_SE_BYTES(set) + 16)
#define FRODO_ENCAPS_RANDOM_BYTES(set) (FRODO_SS_BYTES(set) + FRODO_SALT_BYTES(set))

// Buffers of these sizes hold any set's.
#define FRODO_MAX_SS_BYTES FRODO_SS_BYTES(FRODOKEM_1344_AES)
#define FRODO_MAX_PK_BYTES FRODO_PK_BYTES(FRODOKEM_1344_AES)
#define FRODO_MAX_SK_BYTES FRODO_SK_BYTES(FRODOKEM_1344_AES)
#define FRODO_MAX_CT_BYTES FRODO_CT_BYTES(FRODOKEM_1344_AES)
#define FRODO_MAX_RANDOM_BYTES FRODO_KEYGEN_RANDOM_BYTES(FRODOKEM_1344_AES)

#endif
