#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/index/border_labels/growing_labels.h"
#include "server/index/build_budget.h"
#include "server/index/overlay/tile_wave.h"

namespace wayline::server::overlay {

// Finds the shortest ways from one node, or to it, that the hubs so far do not cover: the gates
// that the node would add as a hub. The search starts each leaf from the costs that the labels
// already give, so it goes on only where it does strictly better.
template <typename Cost>
class HubSearch : public Guide<Cost> {
 public:
  // `labels` are of the search's flow, and `opposite` of the other.
  HubSearch(const MapView& view, const TileLevels<Cost>& levels, Flow flow,
            const GrowingLabels<Cost>& labels, const GrowingLabels<Cost>& opposite,
            std::size_t most_hubs)
      : view_(view),
        levels_(levels),
        flow_(flow),
        labels_(labels),
        opposite_(opposite),
        to_hub_(most_hubs, kInfinite<Cost>),
        gates_of_leaf_(levels.leaves().size()) {}

  // From a lane of the leaf that owns the node. On false the build must stop.
  bool Run(int leaf, int lane, BuildBudget& budget);

  // Of the last run, as GrowingLabels::Add takes them.
  std::span<const Gate<Cost>> gates() const { return gates_; }
  std::span<const Gate<Cost>> link_ends() const { return link_ends_; }

  typename Guide<Cost>::Choice TileOver(Cell leaf) override {
    return {&labels_.leaf(levels_.leaves().NumberOf(leaf))};
  }
  void Open(Visit<Cost>& visit) override;

 private:
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };
  // In place of a move: no way that this search found was better than the labels'.
  static constexpr Cost kCovered = kInfinite<Cost>;

  void KeepGates(const Visit<Cost>& visit);
  std::uint32_t GateBefore(Node<Cost> node) const;
  void JoinGates(const Visit<Cost>& visit);

  const MapView& view_;
  const TileLevels<Cost>& levels_;
  Flow flow_;
  const GrowingLabels<Cost>& labels_;
  const GrowingLabels<Cost>& opposite_;

  TileWave<Cost> wave_;
  std::vector<Cost> to_hub_;  // By hub: the cost between it and the root, where that is known.
  std::int64_t work_ = 0;
  LargeVector<Cost> by_lane_;
  std::vector<Entry<Cost>> entries_;
  std::vector<Gate<Cost>> gates_;
  std::vector<Gate<Cost>> link_ends_;
  std::vector<Range> gates_of_leaf_;  // Into `gates_`, for the leaves of this run.
};

}  // namespace wayline::server::overlay
