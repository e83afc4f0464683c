#include "server/index/border_labels/label_costs.h"

#include <algorithm>
#include <vector>

#include "server/index/hub_matrix.h"

namespace wayline::server::overlay {
namespace {

// A position's own label: its leaf's, with the ways within the leaf added.
template <typename Cost>
void ReadLabel(const LeafLabelling<Cost>& labelling, Flow within_leaf, Cell position,
               std::vector<HubCost>& label) {
  const SideLabels<Cost>& side =
      within_leaf == Flow::kForward ? labelling.to_hubs : labelling.from_hubs;
  const int leaf = labelling.LeafNumber(position);
  const Leaf<Cost>& tile = *labelling.leaves[leaf];
  Field<Cost> field;
  Patch<Cost>::Clear(field);
  field.cells[NumberInPatch(position - LeafOf(position) * kLeafSide)] = 0;
  tile.patch().Spread(within_leaf, field);
  std::vector<Cost> by_lane(tile.lanes());
  tile.ReadNodes(field, by_lane.data());
  for (const KnownHub<Cost>& known : side.HubsOf(leaf)) {
    Cost least = kInfinite<Cost>;
    for (const Gate<Cost>& gate : side.GatesOf(known)) {
      least = std::min(least, gate.cost + by_lane[gate.lane]);
    }
    if (least < kInfinite<Cost>) label.push_back({known.hub, least});
  }
}

}  // namespace

template <typename Cost>
void LookUpCosts(const LeafLabelling<Cost>& labelling, const MapView& view, Budget& budget,
                 CostTable& table) {
  const std::span<const Cell> goals = table.goals();
  HubMatrix matrix(labelling.hubs, goals.size(), [&](std::size_t j, std::vector<HubCost>& label) {
    if (!view.open().TestAnywhere(goals[j]) || !budget.Work(100)) return;
    ReadLabel(labelling, Flow::kBackward, goals[j], label);
  });
  std::vector<HubCost> label;
  for (std::size_t i = 0; i < table.starts().size() && budget.Work(100 + goals.size()); ++i) {
    const Cell start = table.starts()[i];
    if (!view.open().TestAnywhere(start)) continue;
    label.clear();
    ReadLabel(labelling, Flow::kForward, start, label);
    const std::span<const std::int64_t> costs = matrix.Row(label);
    for (std::size_t j = 0; j < goals.size(); ++j) {
      if (table.Knows(i, j) || costs[j] >= kInfinite<Cost>) continue;
      if (LeafOf(goals[j]) != LeafOf(start)) table.Set(i, j, labelling.scale.ToCost(costs[j]));
    }
  }
}

template void LookUpCosts(const LeafLabelling<NarrowCost>&, const MapView&, Budget&, CostTable&);
template void LookUpCosts(const LeafLabelling<WideCost>&, const MapView&, Budget&, CostTable&);

}  // namespace wayline::server::overlay
