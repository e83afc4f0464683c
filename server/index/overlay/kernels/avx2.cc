// Compiled with AVX2 on x86-64, and used only where the processor has it.

#include "server/index/overlay/kernels/body.h"

namespace wayline::server::overlay {

template <typename Cost>
const Kernels<Cost>& Avx2Kernels() {
  return Body<Cost>::kAll;
}

template const Kernels<NarrowCost>& Avx2Kernels();
template const Kernels<WideCost>& Avx2Kernels();

}  // namespace wayline::server::overlay
