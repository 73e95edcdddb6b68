// What `kem` adds to the demo: the accelerator's own counts, and any recovery that the driver made.
#include "board.h"
#include "demo.h"
#include "frodo.h"

static void print_count(const char* label, uint32_t count) {
  board_print(label);
  board_print_decimal(count);
}

void demo_print_details(void) {
  frodo_device* device = &frodo_accelerator;
  print_count(", compute ", frodo_read(device, FRODO_COMPUTE_CYCLES));
  print_count(", transfer ", frodo_read(device, FRODO_TRANSFER_CYCLES));
  if (device->retries) print_count("; recovered, retries: ", device->retries);
  if (device->lost_interrupts) {
    print_count("; recovered, lost interrupts: ", device->lost_interrupts);
  }
  device->retries = device->lost_interrupts = 0;
}
