#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "server/search/node_table.h"
#include "server/search/open_heap.h"
#include "server/search/result.h"
#include "server/search/side.h"
#include "server/search/tracer.h"
#include "server/search/workspace.h"
#include "server/spaces/packed_cell.h"
#include "server/spaces/space.h"

namespace wayline::server {

inline constexpr double kUnreached = std::numeric_limits<double>::infinity();

struct SearchNode {
  // A source is its own parent.
  Cell parent() const { return PackedCell::FromBits(parent_bits).Unpack(); }
  void set_parent(Cell cell) { parent_bits = PackedCell(cell).bits(); }

  double cost = kUnreached;  // Of the best way known from a source.
  std::uint32_t stamp = 0;
  std::uint32_t parent_bits : 31 = 0;
  std::uint32_t closed : 1 = 0;
};

struct WaveScratch {
  NodeTable<SearchNode> nodes;
  OpenHeap heap;
  std::vector<PackedCell> list;

  // The worker's scratch for one side, emptied.
  static WaveScratch& Fresh(Workspace& workspace, const MapView& view, Side side = Side::kForward) {
    struct Backward : WaveScratch {};
    WaveScratch& scratch =
        side == Side::kForward ? workspace.Get<WaveScratch>() : workspace.Get<Backward>();
    scratch.nodes.Reset(view.cells().tiling());
    scratch.heap.Clear();
    scratch.list.clear();
    return scratch;
  }

  std::size_t bytes() const { return nodes.bytes() + heap.bytes() + BytesOf(list); }
  void Trim() {
    nodes.Trim();
    heap.Trim();
    TrimList(list);
  }
};

// Appends `cell`, its parent and so on, up to a source.
inline void AppendAncestry(NodeTable<SearchNode>& nodes, Cell cell, std::vector<Cell>& path) {
  path.push_back(cell);
  for (Cell parent; (parent = nodes[cell].parent()) != cell; cell = parent) {
    path.push_back(parent);
  }
}

// A search that spreads from its sources and closes each position once. Its Frontier (see
// frontiers.h) chooses which open position comes next, and so which algorithm this is. A parent is
// always closed before its child, so even links that cost nothing make no cycle of parents.
template <typename Frontier, typename Tracer = NullTracer, Side kSide = Side::kForward>
class Wave {
 public:
  Wave(const Space& space, Workspace& workspace, Frontier frontier, Tracer tracer = {})
      : space_(space),
        scratch_(WaveScratch::Fresh(workspace, space.view(), kSide)),
        frontier_(frontier),
        tracer_(tracer) {}

  void AddSource(Cell cell) { Offer(cell, 0, cell); }

  // Proposes a way to `cell`. True if it was taken.
  bool Offer(Cell cell, double cost, Cell parent) {
    SearchNode& node = scratch_.nodes[cell];
    if (node.closed || !frontier_.Prefers(cost, node.cost)) return false;
    const bool is_new = node.cost == kUnreached;
    node.cost = cost;
    node.set_parent(parent);
    frontier_.Push(scratch_, cell, cost, is_new);
    if (is_new) tracer_.Record(cell, kForward ? TraceEvent::kOpened : TraceEvent::kOpenedBackward);
    return true;
  }

  // The open position that Close will take. Empty once there is none.
  std::optional<Cell> Peek() { return frontier_.Peek(scratch_); }

  // Takes `cell`, which Peek just gave, off the frontier.
  void Close(Cell cell) {
    frontier_.Pop(scratch_);
    scratch_.nodes[cell].closed = 1;
    tracer_.Record(cell, kForward ? TraceEvent::kClosed : TraceEvent::kClosedBackward);
  }

  // Offers each neighbour the way through `cell`, and calls taken(neighbour, cost) where it won.
  template <typename Taken>
  void Expand(Cell cell, Taken taken) {
    const double so_far = scratch_.nodes[cell].cost;
    const auto offer = [&](Cell next, double price) {
      const double cost = so_far + (Frontier::kCountsSteps ? 1 : price);
      if (Offer(next, cost, cell)) taken(next, cost);
    };
    space_.ForEachStep(cell, [&](Cell next, int direction) {
      offer(next, space_.Price(kForward ? next : cell, direction));
    });
    if constexpr (kForward) {
      space_.ForEachHopFrom(cell, [&](const Hop& hop) { offer(hop.to, space_.Price(hop)); });
    } else {
      space_.ForEachHopInto(cell, [&](const Hop& hop) { offer(hop.from, space_.Price(hop)); });
    }
  }
  void Expand(Cell cell) {
    Expand(cell, [](Cell, double) {});
  }

  double CostTo(Cell cell) const {
    const SearchNode* node = scratch_.nodes.Find(cell);
    return node != nullptr ? node->cost : kUnreached;
  }
  NodeTable<SearchNode>& nodes() { return scratch_.nodes; }
  const Frontier& frontier() const { return frontier_; }

 private:
  static constexpr bool kForward = kSide == Side::kForward;

  Space space_;
  WaveScratch& scratch_;
  Frontier frontier_;
  Tracer tracer_;
};

}  // namespace wayline::server
