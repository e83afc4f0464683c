// The kernels for any processor, and the choice among them.

#include <atomic>

#include "server/index/overlay/kernels/body.h"

namespace wayline::server::overlay {
namespace {

std::atomic<bool> portable_only = false;

bool HasAvx2() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

}  // namespace

template <typename Cost>
const Kernels<Cost>& Kernels<Cost>::Chosen() {
  const bool portable = portable_only.load(std::memory_order_relaxed) || !HasAvx2();
  return portable ? Body<Cost>::kAll : Avx2Kernels<Cost>();
}

void UsePortableKernels(bool portable) { portable_only = portable; }

template struct Kernels<NarrowCost>;
template struct Kernels<WideCost>;

}  // namespace wayline::server::overlay
