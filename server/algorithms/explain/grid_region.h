#pragma once

#include "server/algorithms/explain/explain.h"

namespace wayline::server {

// Gives the answer every position that a unit can reach from `start`, which must be open. Stops
// early if the budget refuses.
void AddGridRegion(const Space& space, Cell start, Budget& budget, ExplainAnswer& answer);

}  // namespace wayline::server
