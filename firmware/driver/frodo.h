// The accelerator's driver. It is plain C11 and knows nothing of the board but what frodo_device
// is given. One caller at a time; buffers must be visible to the DMA, as they are without a cache.
#ifndef FRODO_H
#define FRODO_H

#include <stdbool.h>
#include <stdint.h>

#include "frodo_registers.h"

// A call returns 0, a value of ERROR.CODE, or one of these.
#define FRODO_NO_DEVICE 16
#define FRODO_TIMED_OUT 17
#define FRODO_NO_RANDOMNESS 18

// Marks a constant as randomness that is meant to be fixed, as a self-test's is. `frodosim vp
// --check` then lets it, or a copy of it, serve any number of operations.
#define FRODO_FIXED_SEED __attribute__((section(".fixed_seeds")))

typedef struct {
  uintptr_t base;
  uint32_t (*cycles)(void);  // a free-running clock; it may wrap
  // Waits for an interrupt or for `cycles` to pass, unless `*flag` is set. NULL makes the driver
  // poll. Otherwise the interrupt's handler must call frodo_interrupt().
  void (*sleep)(const volatile uint32_t* flag, uint32_t cycles);
  uint32_t timeout_cycles;  // for one operation

  // Kept by the driver.
  volatile uint32_t events;
  uint32_t lost_interrupts;
  uint32_t retries;

  // Orders every earlier access to memory or to a register before every later one. It is called
  // before START and once the device is idle. NULL stands for frodo_io_fence().
  void (*barrier)(void);
} frodo_device;

// An operation uses only the buffers that CONFIG.OPERATION lists for it.
typedef struct {
  uint32_t operation;  // FRODO_CONFIG_OPERATION_*
  uint32_t set;        // FRODO_CONFIG_SET_*
  bool held_key;
  const void *random, *pk, *sk, *ct, *ss;
  bool keep_pk;  // ENCAPS holds `pk` in the device
  bool held_pk;  // ENCAPS uses that key, and does not read `pk`
} frodo_request;

// This board's device, from port.c.
extern frodo_device frodo_accelerator;

int frodo_init(frodo_device* device);
bool frodo_supports(const frodo_device* device, uint32_t set);

// Starts an operation and returns. frodo_wait() gives its result, and aborts it if it hangs.
int frodo_start(frodo_device* device, const frodo_request* request);
int frodo_wait(frodo_device* device);

// Both of the above, tried again after a DMA error or a hang.
int frodo_run(frodo_device* device, const frodo_request* request);

void frodo_interrupt(frodo_device* device);

// Wipes the device, and returns once it can write no more, so that buffers can then be wiped too.
// FRODO_TIMED_OUT means that the bus never ended a burst, or the device its wipe.
int frodo_zeroize(const frodo_device* device);

// A barrier for a board without a cache. C11's fence is not enough on RISC-V or Arm, where it need
// not order memory against device registers.
void frodo_io_fence(void);

const char* frodo_strerror(int status);

// NOLINTBEGIN(performance-no-int-to-ptr)
static inline uint32_t frodo_read(const frodo_device* device, uint32_t offset) {
  return *(const volatile uint32_t*)(device->base + offset);
}

static inline void frodo_write(const frodo_device* device, uint32_t offset, uint32_t value) {
  *(volatile uint32_t*)(device->base + offset) = value;
}
// NOLINTEND(performance-no-int-to-ptr)

#endif
