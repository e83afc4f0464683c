#include "server/search/vectors/choice.h"

#include <atomic>

namespace wayline::server {
namespace {

std::atomic<bool> portable_only = false;

}  // namespace

bool UsesAvx2() {
#if defined(__x86_64__)
  return !portable_only.load(std::memory_order_relaxed) && __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

void UsePortableKernels(bool portable) { portable_only = portable; }

}  // namespace wayline::server
