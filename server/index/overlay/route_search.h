#pragma once

#include <span>

#include "server/index/overlay/landmarks.h"
#include "server/index/overlay/tile_levels.h"
#include "server/search/context.h"
#include "server/search/problem.h"
#include "server/search/result.h"

namespace wayline::server::overlay {

// Index::FindRoute for an overlay. It is exact with avoided cells and extra costs too. It declines
// if it finds no route, since a sum that was too dear to count looks the same.
template <typename Cost>
bool SearchRoute(const TileLevels<Cost>& levels, const Landmarks<Cost>& landmarks,
                 const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                 SearchResult& result);

}  // namespace wayline::server::overlay
