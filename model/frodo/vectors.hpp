// The compiler's portable vector types, which become SSE2, AVX2, AVX-512 or NEON.
#pragma once

namespace frodosim {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "the model reads FrodoKEM's little-endian streams in place");

template <typename T, int Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};

template <typename T, int Bytes>
using Vector = typename VectorOf<T, Bytes>::Type;

}  // namespace frodosim
