#pragma once

#include "server/search/algorithm.h"

// What registry.cc lists. Each is defined beside its algorithm.

namespace wayline::server {

AlgorithmSpec AutoSpec();
AlgorithmSpec JpsSpec();
AlgorithmSpec AStarSpec();
AlgorithmSpec DijkstraSpec();
AlgorithmSpec BreadthFirstSpec();
AlgorithmSpec DepthFirstSpec();
AlgorithmSpec IterativeDeepeningSpec();
AlgorithmSpec BidirectionalBfsSpec();
AlgorithmSpec BidirectionalDijkstraSpec();
AlgorithmSpec BidirectionalAStarSpec();
AlgorithmSpec GreedySpec();
AlgorithmSpec WeightedAStarSpec();
AlgorithmSpec AStarMaxFSpec();
AlgorithmSpec AStarRandomFSpec();
AlgorithmSpec ThetaStarSpec();

}  // namespace wayline::server
