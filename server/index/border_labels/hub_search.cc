#include "server/index/border_labels/hub_search.h"

#include <algorithm>
#include <utility>

namespace wayline::server::overlay {

template <typename Cost>
bool HubSearch<Cost>::Run(int leaf, int lane, BuildBudget& budget) {
  const Leaf<Cost>& tile = labels_.leaf(leaf);
  const Cost* within = tile.Row(lane);
  opposite_.ForEachHub(leaf, [&](std::uint32_t hub, std::span<const Entry<Cost>> gates) {
    Cost least = kInfinite<Cost>;
    for (const Entry<Cost>& gate : gates) least = std::min(least, within[gate.lane] + gate.cost);
    to_hub_[hub] = least;
  });

  wave_.Reset(levels_, *this,
              {.hops = &view_.hops(), .flow = flow_, .band = levels_.scale().Steps(32)});
  wave_.Seed(levels_.leaves().PlaceOf(leaf) * kLeafSide + tile.CellOf(lane), tile.IsPort(lane), 0);
  while (wave_.Advance() != nullptr) {
    if (!budget.Work(100 + std::exchange(work_, 0))) return false;
  }
  opposite_.ForEachHub(leaf, [&](std::uint32_t hub, auto) { to_hub_[hub] = kInfinite<Cost>; });

  gates_.clear();
  link_ends_.clear();
  for (const Visit<Cost>* visit : wave_.visits()) KeepGates(*visit);
  for (const Visit<Cost>* visit : wave_.visits()) JoinGates(*visit);
  return true;
}

template <typename Cost>
void HubSearch<Cost>::Open(Visit<Cost>& visit) {
  const Tile<Cost>& tile = *visit.tile;
  by_lane_.assign(tile.lanes(), kInfinite<Cost>);
  Cost* const at_gate = by_lane_.data();
  const Cost* const to_hub = to_hub_.data();
  labels_.ForEachHub(levels_.leaves().NumberOf(visit.leaf),
                     [&](std::uint32_t hub, std::span<const Entry<Cost>> gates) {
                       const Cost so_far = to_hub[hub];
                       if (so_far == kInfinite<Cost>) return;
                       for (const Entry<Cost>& gate : gates) {
                         at_gate[gate.lane] = std::min(at_gate[gate.lane], so_far + gate.cost);
                       }
                     });
  entries_.clear();
  for (int lane = 0; lane < tile.nodes(); ++lane) {
    if (at_gate[lane] < kInfinite<Cost>) entries_.push_back({at_gate[lane], lane});
  }
  tile.Relax(entries_, visit.reached.costs);
  // No link may lead into a wall.
  for (int lane = tile.ring().lanes(); lane < tile.nodes(); ++lane) {
    if (!tile.IsOpen(lane)) visit.reached.costs[lane] = 0;
  }
  std::fill_n(visit.reached.moves, tile.lanes(), kCovered);
  work_ += 1'000;
}

// A gate is a node that was reached from outside the leaf, and more cheaply than through another.
// Among equals the earlier move wins, so that following `next` never goes round free links.
template <typename Cost>
void HubSearch<Cost>::KeepGates(const Visit<Cost>& visit) {
  const Tile<Cost>& tile = *visit.tile;
  const Cost* moves = visit.reached.moves;
  entries_.clear();
  for (int lane = 0; lane < tile.nodes(); ++lane) {
    if (moves[lane] == kCovered) continue;
    const Move<Cost>& move = wave_.move(moves[lane]);
    if (move.kind == Move<Cost>::Kind::kCrossing && move.visit == &visit) continue;
    entries_.push_back({visit.reached.costs[lane], lane});
  }
  std::ranges::sort(entries_, {}, [&](const Entry<Cost>& entry) {
    return std::pair(entry.cost, moves[entry.lane]);
  });

  const std::uint32_t leaf = levels_.leaves().NumberOf(visit.leaf);
  gates_of_leaf_[leaf].first = gates_.size();
  if (!entries_.empty()) by_lane_.assign(tile.lanes(), kInfinite<Cost>);
  for (const Entry<Cost>& entry : entries_) {
    if (by_lane_[entry.lane] <= entry.cost) continue;
    gates_.push_back(
        {entry.cost, Gate<Cost>::kAtHub, leaf, static_cast<std::uint32_t>(entry.lane), false});
    tile.Relax({&entry, 1}, by_lane_.data());
  }
  gates_of_leaf_[leaf].end = gates_.size();
}

// The first gate of a node's leaf from which it has its cost.
template <typename Cost>
std::uint32_t HubSearch<Cost>::GateBefore(Node<Cost> node) const {
  std::uint32_t gate = gates_of_leaf_[levels_.leaves().NumberOf(node.visit->leaf)].first;
  const Tile<Cost>& tile = *node.visit->tile;
  while (gates_[gate].cost + tile.Row(gates_[gate].lane)[node.lane] != node.cost()) ++gate;
  return gate;
}

template <typename Cost>
void HubSearch<Cost>::JoinGates(const Visit<Cost>& visit) {
  const Range range = gates_of_leaf_[levels_.leaves().NumberOf(visit.leaf)];
  for (std::uint32_t gate = range.first; gate < range.end; ++gate) {
    const Node<Cost> node = {&visit, static_cast<int>(gates_[gate].lane)};
    const Move<Cost>& move = wave_.move(wave_.MoveInto(node));
    if (move.kind == Move<Cost>::Kind::kCrossing) {
      gates_[gate].next = GateBefore(wave_.InTileOf(move, node));
    } else if (move.kind == Move<Cost>::Kind::kLink) {
      const Node<Cost> end = wave_.Before(move, node);
      gates_[gate].next = gates_.size() + link_ends_.size();
      link_ends_.push_back({end.cost(), GateBefore(end),
                            static_cast<std::uint32_t>(levels_.leaves().NumberOf(end.visit->leaf)),
                            static_cast<std::uint32_t>(end.lane), false});
    }
  }
}

template class HubSearch<NarrowCost>;
template class HubSearch<WideCost>;

}  // namespace wayline::server::overlay
