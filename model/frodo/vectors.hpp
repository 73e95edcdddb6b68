// The compiler's portable vector types, which become SSE2, AVX2, AVX-512 or NEON.
#pragma once

#include <cstddef>
#include <new>

namespace frodosim {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "the model reads FrodoKEM's little-endian streams in place");

template <typename T, int Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};

template <typename T, int Bytes>
using Vector = typename VectorOf<T, Bytes>::Type;

// For storage that the kernels stream through: a vector that straddles two cache lines is slow.
template <typename T>
struct CacheAligned {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  T* allocate(std::size_t count) { return static_cast<T*>(operator new(count * sizeof(T), kLine)); }
  void deallocate(T* cells, std::size_t /*count*/) { operator delete(cells, kLine); }
  bool operator==(CacheAligned /*other*/) const { return true; }
  bool operator!=(CacheAligned /*other*/) const { return false; }
};

}  // namespace frodosim
