#pragma once

#include <span>

#include "server/search/context.h"
#include "server/search/field/flow_field.h"
#include "server/spaces/space.h"

namespace wayline::server {

// Gives each position its cheapest way to any of `goals`, if it has one within `max_cost`, at
// unrounded prices. The field covers the whole sheet, and comes empty. Goals that are not open are
// passed over. It stops when the budget refuses.
//
// A Wave would give the same costs, but this needs no node table and no heap.
void FloodField(const Space& space, std::span<const Cell> goals, double max_cost,
                SearchContext& context, FlowField& field);

}  // namespace wayline::server
