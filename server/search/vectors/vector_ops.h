#pragma once

// The compiler's vector types, as wide as the processor that the including file is compiled for.
// So this, and all code that uses it, has internal linkage and calls no library function: the
// linker must never pick one file's copy for another's caller.

#if defined(__SSE2__)
#include <immintrin.h>
#endif

namespace wayline::server {
namespace {  // NOLINT(google-build-namespaces)

template <typename T>
struct VectorOps {
#if defined(__AVX2__)
  static constexpr int kVectorBytes = 32;
#else
  static constexpr int kVectorBytes = 16;
#endif

  // A typedef, since g++ drops these attributes from an alias of a dependent type.
  // NOLINTNEXTLINE(modernize-use-using)
  typedef T Vector __attribute__((vector_size(kVectorBytes), aligned(sizeof(T)), may_alias));
  static constexpr int kWidth = kVectorBytes / sizeof(T);

  // In place of memcpy, which g++ 12 may turn into two halves that pass through the stack.
  struct [[gnu::packed, gnu::may_alias]] InMemory {
    Vector vector;
  };
  [[gnu::always_inline]] static Vector Load(const T* at) {
    return reinterpret_cast<const InMemory*>(at)->vector;
  }
  [[gnu::always_inline]] static void Store(T* at, Vector vector) {
    reinterpret_cast<InMemory*>(at)->vector = vector;
  }
  [[gnu::always_inline]] static Vector All(T value) { return Vector{} + value; }
  [[gnu::always_inline]] static Vector Min(Vector a, Vector b) { return a < b ? a : b; }
  [[gnu::always_inline]] static Vector Max(Vector a, Vector b) { return a > b ? a : b; }

  // A bit for each element for which a comparison held.
  template <typename Comparison>
  [[gnu::always_inline]] static unsigned Bits(Comparison held) {
#if defined(__AVX2__)
    return kWidth == 8 ? _mm256_movemask_ps((__m256)held) : _mm256_movemask_pd((__m256d)held);
#elif defined(__SSE2__)
    return kWidth == 4 ? _mm_movemask_ps((__m128)held) : _mm_movemask_pd((__m128d)held);
#else
    unsigned bits = 0;
    for (int i = 0; i < kWidth; ++i) bits |= (held[i] & 1U) << i;
    return bits;
#endif
  }
};

}  // namespace
}  // namespace wayline::server
