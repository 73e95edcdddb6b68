#include "frodo.h"

#include <stdatomic.h>

#define ALL_EVENTS (FRODO_IRQ_STATUS_DONE | FRODO_IRQ_STATUS_ERROR)
#define ATTEMPTS 3
// How often a wait looks for a lost interrupt or a hang. A working device counts in every cycle.
#define WATCHDOG_CYCLES 100000U

static uint32_t address_of(const void* buffer) { return (uint32_t)(uintptr_t)buffer; }

static bool is_busy(const frodo_device* device) {
  return (frodo_read(device, FRODO_STATUS) & FRODO_STATUS_BUSY) != 0;
}

static uint32_t progress(const frodo_device* device) {
  return frodo_read(device, FRODO_COMPUTE_CYCLES) + frodo_read(device, FRODO_TRANSFER_CYCLES);
}

void frodo_io_fence(void) {
#if defined(__riscv)
  __asm__ volatile("fence iorw, iorw" ::: "memory");
#elif defined(__aarch64__) || (defined(__arm__) && (__ARM_ARCH >= 7 || __ARM_ARCH_PROFILE == 'M'))
  __asm__ volatile("dsb sy" ::: "memory");
#else
  atomic_thread_fence(memory_order_seq_cst);
#endif
}

static void barrier(const frodo_device* device) {
  (device->barrier ? device->barrier : frodo_io_fence)();
}

// Gives ABORT or ZEROIZE, and waits for the end of any burst that is already on the bus. If
// ABORT has done nothing for a watchdog period, ZEROIZE follows: better to lose the held keys than
// to hand back buffers that the DMA may still write.
static int stop(const frodo_device* device, uint32_t command) {
  frodo_write(device, FRODO_COMMAND, command);
  uint32_t left = device->timeout_cycles;
  while (is_busy(device)) {
    const uint32_t begin = device->cycles();
    while (is_busy(device) && device->cycles() - begin < WATCHDOG_CYCLES) continue;
    if (is_busy(device)) frodo_write(device, FRODO_COMMAND, FRODO_COMMAND_ZEROIZE);
    if (left <= WATCHDOG_CYCLES) break;
    left -= WATCHDOG_CYCLES;
  }
  const int status = is_busy(device) ? FRODO_TIMED_OUT : 0;
  barrier(device);
  return status;
}

int frodo_init(frodo_device* device) {
  const uint32_t other_version = frodo_read(device, FRODO_VERSION) ^ FRODO_VERSION_RESET;
  if (frodo_read(device, FRODO_ID) != FRODO_ID_RESET || (other_version & FRODO_VERSION_MAJOR)) {
    return FRODO_NO_DEVICE;
  }
  return 0;
}

bool frodo_supports(const frodo_device* device, uint32_t set) {
  const uint32_t sets = frodo_read(device, FRODO_CAPABILITIES) & FRODO_CAPABILITIES_SETS;
  return set < 32 && (sets >> set & 1);
}

int frodo_start(frodo_device* device, const frodo_request* request) {
  if (is_busy(device)) return FRODO_ERROR_CODE_BUSY;
  if (!frodo_supports(device, request->set)) return FRODO_ERROR_CODE_BAD_SET;
  frodo_write(device, FRODO_RANDOM_ADDR, address_of(request->random));
  frodo_write(device, FRODO_PK_ADDR, address_of(request->pk));
  frodo_write(device, FRODO_SK_ADDR, address_of(request->sk));
  frodo_write(device, FRODO_CT_ADDR, address_of(request->ct));
  frodo_write(device, FRODO_SS_ADDR, address_of(request->ss));
  frodo_write(device, FRODO_CONFIG,
              request->operation << FRODO_CONFIG_OPERATION_SHIFT |
                  request->set << FRODO_CONFIG_SET_SHIFT |
                  (request->held_key ? FRODO_CONFIG_HELD_KEY : 0) |
                  (request->keep_pk ? FRODO_CONFIG_KEEP_PK : 0) |
                  (request->held_pk ? FRODO_CONFIG_HELD_PK : 0));
  frodo_write(device, FRODO_IRQ_STATUS, ALL_EVENTS);
  frodo_write(device, FRODO_IRQ_ENABLE, device->sleep ? ALL_EVENTS : 0);
  device->events = 0;
  barrier(device);  // the inputs reach memory before the DMA starts
  frodo_write(device, FRODO_COMMAND, FRODO_COMMAND_START);
  return 0;
}

// Returns when the device is idle, or a watchdog period has passed.
static void wait_a_while(frodo_device* device) {
  const uint32_t begin = device->cycles();
  uint32_t waited = 0;
  do {
    if (device->sleep) {
      device->events = 0;
      if (!is_busy(device)) return;
      device->sleep(&device->events, WATCHDOG_CYCLES - waited);
    } else if (!is_busy(device)) {
      return;
    }
    waited = device->cycles() - begin;
  } while (waited < WATCHDOG_CYCLES);
}

int frodo_wait(frodo_device* device) {
  uint32_t seen = progress(device);
  uint32_t periods_left = device->timeout_cycles / WATCHDOG_CYCLES;
  for (wait_a_while(device); is_busy(device); wait_a_while(device)) {
    const uint32_t before = seen;
    seen = progress(device);
    if (seen == before || periods_left-- == 0) {
      frodo_write(device, FRODO_IRQ_ENABLE, 0);
      stop(device, FRODO_COMMAND_ABORT);
      return FRODO_TIMED_OUT;
    }
  }
  if (device->sleep && frodo_read(device, FRODO_IRQ_STATUS)) {
    // Nothing has handled this event. Interrupts may only have been masked, so let them in.
    device->sleep(&device->events, 0);
    if (frodo_read(device, FRODO_IRQ_STATUS)) device->lost_interrupts++;
  }
  barrier(device);  // the outputs are read after the status
  if (frodo_read(device, FRODO_STATUS) & FRODO_STATUS_DONE) return 0;
  const int code = (int)frodo_read(device, FRODO_ERROR);
  return code ? code : (int)FRODO_ERROR_CODE_ABORTED;  // a reset leaves no code
}

int frodo_run(frodo_device* device, const frodo_request* request) {
  for (int attempt = 1;; attempt++) {
    int status = frodo_start(device, request);
    if (status == 0) status = frodo_wait(device);
    const bool may_pass = status == FRODO_ERROR_CODE_DMA_READ ||
                          status == FRODO_ERROR_CODE_DMA_WRITE || status == FRODO_TIMED_OUT;
    if (!may_pass || attempt == ATTEMPTS) return status;
    device->retries++;
  }
}

void frodo_interrupt(frodo_device* device) {
  const uint32_t events = frodo_read(device, FRODO_IRQ_STATUS);
  frodo_write(device, FRODO_IRQ_STATUS, events);
  device->events |= events;
}

int frodo_zeroize(const frodo_device* device) {
  if (stop(device, FRODO_COMMAND_ZEROIZE) != 0) return FRODO_TIMED_OUT;
  const uint32_t begin = device->cycles();
  while (frodo_read(device, FRODO_STATUS) & FRODO_STATUS_WIPING) {
    if (device->cycles() - begin > WATCHDOG_CYCLES) return FRODO_TIMED_OUT;
  }
  return 0;
}

const char* frodo_strerror(int status) {
  // clang-format off
  switch (status) {
    case FRODO_ERROR_CODE_NONE: return "no error";
    case FRODO_ERROR_CODE_BUSY: return "the accelerator is busy";
    case FRODO_ERROR_CODE_BAD_SET: return "this design does not support the parameter set";
    case FRODO_ERROR_CODE_NO_KEY: return "no key of this set is held";
    case FRODO_ERROR_CODE_BAD_KEY: return "the secret key is too wide for the multiplier";
    case FRODO_ERROR_CODE_DMA_READ: return "a DMA read failed";
    case FRODO_ERROR_CODE_DMA_WRITE: return "a DMA write failed";
    case FRODO_ERROR_CODE_ABORTED: return "the operation was aborted";
    case FRODO_ERROR_CODE_UNSUPPORTED: return "this design does not support the operation";
    case FRODO_NO_DEVICE: return "no accelerator of this version was found";
    case FRODO_TIMED_OUT: return "the accelerator timed out";
    case FRODO_NO_RANDOMNESS: return "randombytes failed";
    default: return "unknown error";
  }
  // clang-format on
}
