#include "frodo/kernels.hpp"

#include <cstring>

#include "frodo/mac.hpp"
#include "frodo/vectors.hpp"

namespace frodosim {
namespace {

constexpr int kNarrowestBytes = 16;

// Each loop leaves its remainder to the next narrower vector, so that short calls are quick too.
template <int Bytes>
[[gnu::always_inline]] inline void scale_add_by(Element* out, const Element* sums,
                                                const Element* row, Element scalar, int count) {
  constexpr int kLanes = Bytes / sizeof(Element);
  int j = 0;
#pragma GCC unroll 4
  for (; j + kLanes <= count; j += kLanes) {
    Vector<Element, Bytes> sum;
    Vector<Element, Bytes> entries;
    std::memcpy(&sum, sums + j, Bytes);
    std::memcpy(&entries, row + j, Bytes);
    sum += entries * scalar;
    std::memcpy(out + j, &sum, Bytes);
  }
  if (j == count) return;
  if constexpr (Bytes > kNarrowestBytes) {
    scale_add_by<Bytes / 2>(out + j, sums + j, row + j, scalar, count - j);
  } else {
    for (int k = 0; k < (count - j) % kLanes; ++k) {
      out[j + k] = static_cast<Element>(sums[j + k] + unsigned{scalar} * row[j + k]);
    }
  }
}

template <int Bytes>
[[gnu::always_inline]] inline Element dot_by(const Element* row, const Element* secret, int bits,
                                             int count) {
  using Unsigned = Vector<Element, Bytes>;
  using Signed = Vector<std::int16_t, Bytes>;
  constexpr int kLanes = Bytes / sizeof(Element);
  const int shift = kElementBits - bits;
  Element total = 0;
  int j = 0;
  if (count >= kLanes) {
    Unsigned sums{};
#pragma GCC unroll 4
    for (; j + kLanes <= count; j += kLanes) {
      Unsigned entries;
      Unsigned factors;
      std::memcpy(&entries, row + j, Bytes);
      std::memcpy(&factors, secret + j, Bytes);
      sums +=
          entries * reinterpret_cast<Unsigned>(reinterpret_cast<Signed>(factors << shift) >> shift);
    }
    std::array<Vector<Element, kNarrowestBytes>, Bytes / kNarrowestBytes> parts;
    std::memcpy(parts.data(), &sums, Bytes);
    for (std::size_t part = 1; part < parts.size(); ++part) parts[0] += parts[part];
    for (int lane = 0; lane < kNarrowestBytes / 2; ++lane) total += parts[0][lane];
    if (j == count) return total;
  }
  if constexpr (Bytes > kNarrowestBytes) {
    total += dot_by<Bytes / 2>(row + j, secret + j, bits, count - j);
  } else {
    for (int k = 0; k < (count - j) % kLanes; ++k) {
      total += static_cast<Element>(unsigned{row[j + k]} * narrow(secret[j + k], bits));
    }
  }
  return total;
}

// A macro, because a target attribute cannot depend on a template's argument.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FRODOSIM_KERNELS(unit, bytes, target)                                                  \
  namespace unit {                                                                             \
  target void scale_add(Element* out, const Element* sums, const Element* row, Element scalar, \
                        int count) {                                                           \
    scale_add_by<bytes>(out, sums, row, scalar, count);                                        \
  }                                                                                            \
  target Element dot(const Element* row, const Element* secret, int secret_bits, int count) {  \
    return secret_bits == kElementBits ? dot_by<bytes>(row, secret, kElementBits, count)       \
                                       : dot_by<bytes>(row, secret, secret_bits, count);       \
  }                                                                                            \
  target void squeeze(const keccak::Batch& messages, int blocks, Element* out, int stride) {   \
    keccak::squeeze<Vector<std::uint64_t, bytes>>(messages, blocks, out, stride);              \
  }                                                                                            \
  constexpr Kernels kKernels = {#unit, scale_add, dot, squeeze};                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

FRODOSIM_KERNELS(portable, 16, )
#ifdef __x86_64__
FRODOSIM_KERNELS(avx2, 32, [[gnu::target("avx2")]])
FRODOSIM_KERNELS(avx512, 64, [[gnu::target("avx512f,avx512bw,avx512vl")]])
#endif

// The portable kernels serve any static initialiser that runs before the choice is made.
const Kernels* chosen = &portable::kKernels;
[[gnu::constructor]] void choose() { chosen = supported_kernels().back(); }

}  // namespace

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> supported = {&portable::kKernels};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) supported.push_back(&avx2::kKernels);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    supported.push_back(&avx512::kKernels);
  }
#endif
  return supported;
}

const Kernels& kernels() { return *chosen; }

void scale_add(Element* out, const Element* sums, const Element* row, Element scalar, int count) {
  chosen->scale_add(out, sums, row, scalar, count);
}

Element dot(const Element* row, const Element* secret, int secret_bits, int count) {
  return chosen->dot(row, secret, secret_bits, count);
}

}  // namespace frodosim
