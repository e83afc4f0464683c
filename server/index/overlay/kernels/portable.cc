// The kernels for any processor, and the choice among them.

#include "server/index/overlay/kernels/body.h"
#include "server/search/vectors/choice.h"

namespace wayline::server::overlay {

template <typename Cost>
const Kernels<Cost>& Kernels<Cost>::Chosen() {
  return UsesAvx2() ? Avx2Kernels<Cost>() : Body<Cost>::kAll;
}

template struct Kernels<NarrowCost>;
template struct Kernels<WideCost>;

}  // namespace wayline::server::overlay
