// What the soft programs add to demo.c: the settings at which each operation ran.
#include "board.h"
#include "crypto_kem.h"
#include "demo.h"

static void print_setting(const char* label, int value) {
  board_print(label);
  board_print_decimal((uint64_t)value);
}

void demo_print_details(void) {
  static SoftOperation operation = kSoftKeygen;
  const SoftSettings* settings = soft_chosen_settings(operation);
  print_setting(" (window ", settings->window);
  if (operation == kSoftKeygen) {
    print_setting(", t_k ", settings->t_k);
    print_setting(", s_bits ", settings->s_bits);
  } else {
    print_setting(", t_ed ", settings->t_ed);
    print_setting(", chunk_rows ", settings->chunk_rows);
  }
  const bool tweaked = soft_chosen_scheme()->generator == kSoftTweakedShake;
  board_print(tweaked ? "; A is outside the standard)" : ")");
  ++operation;
}
