#pragma once

#include <span>

#include "server/index/border_labels/leaf_labelling.h"
#include "server/search/context.h"
#include "server/search/problem.h"
#include "server/search/result.h"

namespace wayline::server::overlay {

// Index::FindRoute for border labels. It declines if the arrivals are many, or if one shares the
// start's leaf, since the way to that may pass no node.
template <typename Cost>
bool LookUpRoute(const LeafLabelling<Cost>& labelling, const Problem& problem,
                 std::span<const Cell> arrivals, SearchContext& context, SearchResult& result);

// Starts to load the first things that a lookup reads.
template <typename Cost>
void PrefetchEnds(const LeafLabelling<Cost>& labelling, Cell start, Cell goal);

}  // namespace wayline::server::overlay
