#pragma once

#include "server/index/accelerator.h"

namespace wayline::server {

// Hub labels on the borders of the overlay's leaves: no search at all, for any grid and any costs,
// while the map is not edited. See docs/indexes.md.
Accelerator BorderLabelsAccelerator();

}  // namespace wayline::server
