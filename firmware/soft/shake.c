// The sponge around Keccak. A block of output is made only when its first byte is wanted.
#include "shake.h"

void soft_shake_start(SoftShake* shake, int rate) {
  for (int i = 0; i < kKeccakLanes; ++i) shake->lanes[i] = 0;
  shake->rate = rate;
  shake->position = 0;
}

void soft_shake_absorb(SoftShake* shake, const uint8_t* bytes, int count) {
  int position = shake->position;
  for (int i = 0; i < count; ++i) {
    shake->bytes[position] ^= bytes[i];
    if (++position == shake->rate) {
      soft_keccak(shake->lanes);
      position = 0;
    }
  }
  shake->position = position;
}

void soft_shake_finish(SoftShake* shake) {
  shake->bytes[shake->position] ^= 0x1F;
  shake->bytes[shake->rate - 1] ^= 0x80;
  shake->position = shake->rate;
}

void soft_shake_skip(SoftShake* shake, int bytes) {
  for (shake->position += bytes; shake->position > shake->rate; shake->position -= shake->rate) {
    soft_keccak(shake->lanes);
  }
}

void soft_shake_squeeze(SoftShake* shake, uint8_t* bytes, int count) {
  for (int i = 0; i < count; ++i) {
    soft_shake_skip(shake, 1);
    bytes[i] = shake->bytes[shake->position - 1];
  }
}
