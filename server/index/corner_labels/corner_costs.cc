// HubLabels::FindCosts.

#include <algorithm>
#include <vector>

#include "server/index/corner_labels/hub_labels.h"
#include "server/index/hub_matrix.h"
#include "server/spaces/square/clear_run.h"

namespace wayline::server {
namespace {

// Reads a position's own label out of its block's: the best way to each hub.
template <bool Diagonals>
class LabelReader {
 public:
  LabelReader(const BlockLabels& labels, std::size_t hubs) : labels_(labels), place_of_hub_(hubs) {}

  void Read(Cell position, std::vector<HubCost>& label) {
    const BlockLabels::Label block = labels_.LabelOf(position);
    for (const BlockLabels::Entry& entry : block.entries) {
      const BlockLabels::VisibleCorner& corner = block.corners[entry.corner];
      if (!corner.IsSeenFrom(Blocks::BitOf(position))) continue;
      const std::int64_t cost =
          std::int64_t{OpenLength<Diagonals>(position, corner.cell.Unpack())} + entry.distance;
      std::uint32_t& place = place_of_hub_[entry.hub];
      if (place < label.size() && label[place].hub == entry.hub) {
        label[place].cost = std::min(label[place].cost, cost);
      } else {
        place = label.size();
        label.push_back({entry.hub, cost});
      }
    }
  }

 private:
  const BlockLabels& labels_;
  std::vector<std::uint32_t> place_of_hub_;  // What earlier labels left is told apart by checking.
};

template <bool Diagonals>
void FillFromCorners(const BlockLabels& labels, std::size_t hubs, const MapView& view,
                     Budget& budget, CostTable& table) {
  const BitGrid& rows = view.open();
  const std::span<const Cell> goals = table.goals();
  LabelReader<Diagonals> reader(labels, hubs);
  HubMatrix matrix(hubs, goals.size(), [&](std::size_t goal, std::vector<HubCost>& label) {
    if (rows.TestAnywhere(goals[goal])) reader.Read(goals[goal], label);
  });
  const double cost_of_length = view.cheapest_cost() / kStraightLength;
  std::vector<HubCost> label;
  for (std::size_t i = 0; i < table.starts().size() && budget.Work(goals.size()); ++i) {
    const Cell start = table.starts()[i];
    if (!rows.TestAnywhere(start)) continue;
    label.clear();
    reader.Read(start, label);
    const std::span<const std::int64_t> lengths = matrix.Row(label);
    for (std::size_t j = 0; j < goals.size(); ++j) {
      if (table.Knows(i, j)) continue;
      // Labels know only the paths that pass a corner. Any other is clear by both its elbows.
      const std::int64_t direct = OpenLength<Diagonals>(start, goals[j]);
      const bool is_direct =
          direct < lengths[j] &&
          IsElbowClear<Diagonals>(rows, view.passability().columns(), start, goals[j]);
      const std::int64_t length = is_direct ? direct : lengths[j];
      if (length != HubMatrix::kNoHub) table.Set(i, j, length * cost_of_length);
    }
  }
}

}  // namespace

void HubLabels::FindCosts(const MapView& view, Budget& budget, CostTable& table) const {
  (diagonals_ ? FillFromCorners<true> : FillFromCorners<false>)(labels_, hubs_, view, budget,
                                                                table);
}

}  // namespace wayline::server
