#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "server/index/large_vector.h"
#include "server/index/overlay/patch.h"
#include "server/index/overlay/ring.h"
#include "server/spaces/packed_cell.h"
#include "server/world/memory_budget.h"

namespace wayline::server::overlay {

// The ends of links in a tile, counted from its top-left cell, in order.
using Ports = std::vector<PackedCell>;

// A rectangle of the map, reduced to the cheapest ways between its nodes that stay within it. Its
// nodes are its ring and then its ports; a link itself is in no tile. A tile does not know where
// it lies, so equal parts of a map, and of its versions and forks, share one.
template <typename Cost>
class Tile {
 public:
  // With no way between any two nodes.
  Tile(Ring ring, Ports ports);
  // Joins two tiles of one size. `offset` is where the second lies: right of the first or below it.
  static Tile Join(const Tile& first, const Tile& second, Cell offset);

  const Ring& ring() const { return ring_; }
  const Ports& ports() const { return ports_; }
  int nodes() const { return ring_.lanes() + static_cast<int>(ports_.size()); }
  // The nodes, rounded up to whole segments.
  int lanes() const { return lanes_; }
  int segments() const { return lanes_ / kSegmentLanes; }

  bool IsPort(int lane) const { return lane >= ring_.lanes(); }
  Cell CellOf(int lane) const {
    return IsPort(lane) ? ports_[lane - ring_.lanes()].Unpack() : ring_.CellOf(lane);
  }
  // There must be a port at the cell.
  int LaneOfPort(Cell cell) const {
    return ring_.lanes() + (std::ranges::lower_bound(ports_, PackedCell(cell)) - ports_.begin());
  }

  // The costs from one node to all. That to itself is 0 if it is open.
  const Cost* Row(int from) const { return &matrix_[from * lanes_]; }
  bool IsOpen(int lane) const { return Row(lane)[lane] == 0; }
  // Lowers each of `out` to the cheapest way from any entry.
  void Relax(std::span<const Entry<Cost>> entries, Cost* out) const {
    Kernels<Cost>::Chosen().relax(matrix_.data(), lanes_, entries.data(), entries.size(), out);
  }
  // Gives the same result from fewer rows, if `out` starts at kInfinite. It pays where rows are
  // long. The entries are reordered.
  void RelaxCheapestFirst(std::span<Entry<Cost>> entries, Cost* out) const;

  std::size_t bytes() const { return charge_.bytes(); }

 protected:
  Cost* MutableRow(int from) { return &matrix_[from * lanes_]; }

  MemoryCharge charge_{MemoryUse::kDerived};  // NOLINT(readability-identifier-naming)

 private:
  class Joiner;

  Ring ring_;
  Ports ports_;
  int lanes_;
  LargeVector<Cost> matrix_;
};

// A tile of the smallest size, which also knows the cells of each of its ways.
template <typename Cost>
class Leaf : public Tile<Cost> {
 public:
  // A backward leaf's rows are the costs to a node, and its ways run against the steps.
  Leaf(Patch<Cost> patch, Ports ports, Flow flow = Flow::kForward);

  // As for any tile, but for the ring it reads nothing of this one.
  Cell CellOf(int lane) const {
    return lane < Ring{}.lanes() ? kLeafRing[lane] : Tile<Cost>::CellOf(lane);
  }
  const Patch<Cost>& patch() const { return patch_; }
  // Copies the nodes' costs out of a field, for all lanes.
  void ReadNodes(const Field<Cost>& field, Cost* by_lane) const;
  // From each cell back to a node, against the leaf's flow.
  std::span<const WaysBack> ways() const { return ways_; }

 private:
  Patch<Cost> patch_;
  std::vector<WaysBack> ways_;
};

// Follows `ways` from `cell` to their `source`, which must reach it. Appends the cells after `cell`
// with `corner` added; if `turns_only`, only those where the direction changes, and the last.
void WalkBack(const WaysBack& ways, Cell source, Cell cell, Cell corner, bool turns_only,
              std::vector<Cell>& path);

}  // namespace wayline::server::overlay
