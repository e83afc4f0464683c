#pragma once

#include <vector>

#include "server/search/budget.h"
#include "server/spaces/space.h"

namespace wayline::server {

// Drops points of a walk wherever a line that skips them is clear, costs no more and
// crosses no dearer terrain. Each leg given must be a clear line or one legal step.
void Smooth(const Space& space, Budget& budget, std::vector<Cell>& path);

}  // namespace wayline::server
