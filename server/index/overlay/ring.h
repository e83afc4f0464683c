#pragma once

#include <array>
#include <cstdint>

#include "server/index/overlay/lanes.h"
#include "server/world/cell.h"

namespace wayline::server::overlay {

enum class Edge : std::uint8_t { kTop, kBottom, kLeft, kRight };

// The border cells of a tile, numbered as lanes. Cells count from the tile's top-left one.
//
// Each edge is cut into segments, one for each leaf along it. Lane 0 of a segment is a corner of
// that leaf and lanes 1 to 15 are the cells between its corners, from the left or the top. So
//  - two tiles that share a segment, whatever their sizes, agree on its lanes 1 to 15, and
//  - a large tile's segments are those of its leaves.
// Lane 0 is the first corner on the top and right edges and the last on the others, which gives
// each corner of the tile one lane.
struct Ring {
  // Where a segment lies: along which edge of which leaf, counted in leaves.
  struct Segment {
    Cell leaf;
    Edge edge;
  };

  int width = kLeafSide;  // Both are multiples of kLeafSide.
  int height = kLeafSide;

  constexpr int lanes() const { return 2 * (width + height); }
  constexpr int segments() const { return lanes() / kSegmentLanes; }
  constexpr int FirstLane(Edge edge) const {
    return std::array{0, width, 2 * width, 2 * width + height}[static_cast<int>(edge)];
  }

  constexpr bool Contains(Cell cell) const {
    return Rect{0, 0, width + 1, height + 1}.Contains(cell) &&
           (cell.x == 0 || cell.y == 0 || cell.x == width || cell.y == height);
  }

  // The ring must contain the cell.
  constexpr int LaneOf(Cell cell) const {
    const auto last_corner_first = [](int at) { return at % kLeafSide == 0 ? at - kLeafSide : at; };
    if (cell.y == 0 && cell.x < width) return cell.x;
    if (cell.x == width && cell.y < height) return FirstLane(Edge::kRight) + cell.y;
    if (cell.y == height && cell.x > 0) return FirstLane(Edge::kBottom) + last_corner_first(cell.x);
    return FirstLane(Edge::kLeft) + last_corner_first(cell.y);
  }

  constexpr Cell CellOf(int lane) const {
    const int to_last_corner = lane % kSegmentLanes == 0 ? kLeafSide : 0;
    if (lane < FirstLane(Edge::kBottom)) return {lane, 0};
    if (lane < FirstLane(Edge::kLeft)) return {lane - width + to_last_corner, height};
    if (lane < FirstLane(Edge::kRight)) return {0, lane - 2 * width + to_last_corner};
    return {width, lane - FirstLane(Edge::kRight)};
  }

  constexpr Segment SegmentAt(int number) const {
    const int across = width / kLeafSide;
    const int down = height / kLeafSide;
    if (number < across) return {{number, 0}, Edge::kTop};
    if (number < 2 * across) return {{number - across, down - 1}, Edge::kBottom};
    if (number < 2 * across + down) return {{0, number - 2 * across}, Edge::kLeft};
    return {{across - 1, number - 2 * across - down}, Edge::kRight};
  }
  constexpr int NumberOf(Segment segment) const {
    const int along = segment.edge <= Edge::kBottom ? segment.leaf.x : segment.leaf.y;
    return FirstLane(segment.edge) / kSegmentLanes + along;
  }
};

// The cells of a leaf's ring, by lane.
inline constexpr auto kLeafRing = [] {
  std::array<Cell, Ring{}.lanes()> cells;
  for (int lane = 0; lane < Ring{}.lanes(); ++lane) cells[lane] = Ring{}.CellOf(lane);
  return cells;
}();

// The same segment, as the leaf on its other side sees it.
constexpr Ring::Segment Facing(Ring::Segment segment) {
  constexpr std::array<Ring::Segment, 4> kAcross = {{{{0, -1}, Edge::kBottom},
                                                     {{0, 1}, Edge::kTop},
                                                     {{-1, 0}, Edge::kRight},
                                                     {{1, 0}, Edge::kLeft}}};
  const Ring::Segment across = kAcross[static_cast<int>(segment.edge)];
  return {segment.leaf + across.leaf, across.edge};
}

// The leaf that owns a cell of the sheet. A cell on its top or left edge lies in others too.
constexpr Cell LeafOf(Cell cell) { return {cell.x >> 4, cell.y >> 4}; }
static_assert(kLeafSide == 1 << 4);

}  // namespace wayline::server::overlay
