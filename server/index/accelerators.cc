#include "server/index/accelerator.h"
#include "server/index/border_labels/border_labels.h"
#include "server/index/corner_labels/corner_tier.h"
#include "server/index/ground/ground_index.h"
#include "server/index/mesh_labels/mesh_labels.h"
#include "server/index/overlay/overlay.h"

namespace wayline::server {

std::span<const Accelerator> Accelerators() {
  static const Accelerator kFromTheLowestUp[] = {
      OverlayAccelerator(),
      GroundAccelerator(),
      HubLabelsAccelerator(),
      BorderLabelsAccelerator(),
  };
  return kFromTheLowestUp;
}

std::span<const Accelerator> MeshAccelerators() {
  static const Accelerator kFromTheLowestUp[] = {MeshLabelsAccelerator()};
  return kFromTheLowestUp;
}

}  // namespace wayline::server
