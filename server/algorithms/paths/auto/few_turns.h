#pragma once

#include <vector>

#include "server/index/even_runs.h"
#include "server/search/problem.h"
#include "server/search/workspace.h"

// Among paths of equal cost, `auto` prefers those that turn seldom.

namespace wayline::server {

// If two runs over the map's cheapest ground reach `goal`, nothing can beat them, and this writes
// them to `path`. Only for a map without links.
bool FindElbow(const Problem& problem, Cell goal, std::vector<Cell>& path);

// Reorders the steps of a cheapest path where that saves turns and costs nothing. Its time grows
// with the path's length alone. `even_runs` may be null, or else must show the map as the query
// sees it.
void Unkink(const Problem& problem, Workspace& workspace, std::vector<Cell>& path,
            const EvenRuns* even_runs = nullptr);

}  // namespace wayline::server
