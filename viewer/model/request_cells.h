// The places in a watched request, which is a group of one query, of any kind.
#pragma once

#include <vector>

#include "wayline/cells.h"

namespace wayline::viewer {

const v1::Query& QueryOf(const v1::Group& request);
std::vector<Cell> StartsOf(const v1::Group& request);
// The query's own, or those that its group shares.
std::vector<Cell> GoalsOf(const v1::Group& request);

}  // namespace wayline::viewer
