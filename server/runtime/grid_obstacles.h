#pragma once

#include "server/algorithms/explain/explain.h"

namespace wayline::server {

// Of a grid that the catalog has published. The snapshot must outlive the result.
GridObstacles ObstaclesOf(const MapSnapshot& snapshot);

}  // namespace wayline::server
