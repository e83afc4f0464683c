#pragma once

#include <optional>
#include <span>

#include "server/search/context.h"
#include "server/search/problem.h"

namespace wayline::server {

// Whether the unit can reach none of `arrivals`, avoided cells counted. False if this cannot tell.
// It fills the bitmap a run at a time, and prices nothing.
bool IsCutOff(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context);

// Where a partial path may end if the unit can reach none of `arrivals`: the positions that it can
// reach, avoided cells counted, that are least remote from the goals. Empty if it can reach an
// arrival, and no list if this cannot tell. The list lasts until the worker's next query.
std::optional<std::span<const Cell>> NearestIfCutOff(const Problem& problem,
                                                     std::span<const Cell> arrivals,
                                                     SearchContext& context);

}  // namespace wayline::server
