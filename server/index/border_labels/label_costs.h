#pragma once

#include "server/index/border_labels/leaf_labelling.h"
#include "server/search/budget.h"
#include "server/search/cost_table.h"

namespace wayline::server::overlay {

// Index::FindCosts for border labels. It leaves out the pairs that share a leaf.
template <typename Cost>
void LookUpCosts(const LeafLabelling<Cost>& labelling, const MapView& view, Budget& budget,
                 CostTable& table);

}  // namespace wayline::server::overlay
