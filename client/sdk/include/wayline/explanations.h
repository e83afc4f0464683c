// Why a unit on a grid has no path: see ExplainAnswer in queries.proto.
#pragma once

#include <span>
#include <vector>

#include "wayline/cells.h"

namespace wayline {

// Give the group the profile and avoided cells of the path query that failed.
v1::Query& AddExplain(v1::Group& group, Cell start, std::span<const Cell> goals);

// Every position that the unit can reach, if it has no path.
std::vector<Cell> RegionOf(const v1::ExplainAnswer& explanation);

}  // namespace wayline
