#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/index/large_vector.h"
#include "server/index/overlay/tile.h"

namespace wayline::server::overlay {

// A node of a leaf on the way between that leaf and a hub.
template <typename Cost>
struct Gate {
  static constexpr std::uint32_t kAtHub = ~0U;
  static constexpr int kMostLeaves = 1 << 22;

  Cost cost;           // Between it and the hub.
  std::uint32_t next;  // The gate after it, toward the hub, or kAtHub.
  std::uint32_t leaf : 22;
  std::uint32_t lane : 9;
  // Whether a link joins it to the next. If not, it is a cell of the next one's leaf too.
  std::uint32_t by_link : 1;
};

// A hub that a leaf knows. Hubs are numbered in the order in which they were chosen.
template <typename Cost>
struct KnownHub {
  std::uint32_t hub;
  std::uint32_t first_gate;
  Cost least;  // Of its gates' costs.
};

// For each leaf, the ways between it and its hubs, in one direction: forward labels lead from the
// hubs and backward ones to them. The cost between a cell of the leaf and a hub is the least, over
// that hub's gates, of the gate's cost and the way within the leaf.
template <typename Cost>
struct SideLabels {
  std::span<const KnownHub<Cost>> HubsOf(int leaf) const {
    return {hubs.data() + first_hub[leaf], hubs.data() + first_hub[leaf + 1]};
  }
  const WaysBack& WaysTo(int leaf, int lane) const { return ways[first_way[leaf] + lane]; }
  // The cheapest first. `known` must be one of `hubs`.
  std::span<const Gate<Cost>> GatesOf(const KnownHub<Cost>& known) const {
    return {gates.data() + known.first_gate, gates.data() + (&known + 1)->first_gate};
  }

  // The leaves' ways back, against this direction. They are copied together so as to lie in huge
  // pages, since a route reads a little of many.
  LargeVector<WaysBack> ways;
  std::vector<std::uint32_t> first_way;  // By leaf.
  std::vector<std::uint32_t> first_hub;  // By leaf, and one more.
  LargeVector<KnownHub<Cost>> hubs;      // And one more, to end the last one's gates.
  LargeVector<Gate<Cost>> gates;         // Then the far ends of links, which no hub lists.
};

}  // namespace wayline::server::overlay
