#pragma once

#include "server/algorithms/algorithm.h"

// What registry.cc lists. Each is defined beside its algorithm.

namespace wayline::server {

AlgorithmSpec AutoSpec();
AlgorithmSpec JpsSpec();
AlgorithmSpec AStarSpec();
AlgorithmSpec DijkstraSpec();
AlgorithmSpec GreedySpec();
AlgorithmSpec WeightedAStarSpec();
AlgorithmSpec AStarMaxFSpec();
AlgorithmSpec AStarRandomFSpec();
AlgorithmSpec AntColonySpec();
AlgorithmSpec ParticleSwarmSpec();
AlgorithmSpec PotentialFieldSpec();

}  // namespace wayline::server
