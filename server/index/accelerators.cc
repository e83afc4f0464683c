#include "server/index/accelerator.h"
#include "server/index/corner_labels/corner_tier.h"
#include "server/index/ground/ground_index.h"

namespace wayline::server {

std::span<const Accelerator> Accelerators() {
  static const Accelerator kFromTheLowestUp[] = {
      GroundAccelerator(),
      HubLabelsAccelerator(),
  };
  return kFromTheLowestUp;
}

}  // namespace wayline::server
