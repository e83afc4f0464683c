#pragma once

#include "server/search/algorithm.h"

// The algorithms that remember between ticks, for the registry. Each is defined beside its method.

namespace wayline::server {

AlgorithmSpec AntColonySpec();
AlgorithmSpec ParticleSwarmSpec();
AlgorithmSpec PotentialFieldSpec();

}  // namespace wayline::server
