// What the code asks of its compiler beyond C11. Without these its results are the same.
#pragma once

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "SHAKE's and AES's states are read in place, which needs a little-endian CPU."
#endif

#ifdef __GNUC__
#define SOFT_INLINE static inline __attribute__((always_inline))
#define SOFT_UNROLL _Pragma("GCC unroll 25")
// A frame of its own, so that its arrays leave the stack when it returns.
#define SOFT_OWN_FRAME static __attribute__((noinline))
// Loads stay on their side of this, where there are registers for them.
#define SOFT_FENCE() __asm__ volatile("" ::: "memory")
#else
#define SOFT_FENCE()
#define SOFT_INLINE static inline
#define SOFT_UNROLL
#define SOFT_OWN_FRAME static
#endif

#if defined(__GNUC__) && __GNUC__ >= 11
#define SOFT_CLEARS_REGISTERS __attribute__((zero_call_used_regs("all-gpr")))
#else
#define SOFT_CLEARS_REGISTERS
#endif
