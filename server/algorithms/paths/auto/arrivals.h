#pragma once

#include <optional>
#include <span>

#include "server/search/context.h"
#include "server/search/problem.h"

namespace wayline::server {

// The open positions in the start's region at which a path can first arrive: the goals, or the rims
// of their ranges and the ends of links inside those. Some may be listed twice. Empty if a list
// would be too long to pay. The list lasts until the worker's next query.
std::optional<std::span<const Cell>> ListArrivals(const Problem& problem, SearchContext& context);

}  // namespace wayline::server
