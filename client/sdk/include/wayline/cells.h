// Cells, lists of cells, paths and world positions.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

#include "wayline/v1/common.pb.h"
#include "wayline/v1/maps.pb.h"
#include "wayline/v1/paths.pb.h"
#include "wayline/v1/queries.pb.h"

namespace wayline {

// (0, 0) is the top-left cell; x grows right and y down. On hexes they are the column and the row.
struct Cell {
  int x = 0;
  int y = 0;
  int floor = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  friend auto operator<=>(const Cell&, const Cell&) = default;

  // `auto [x, y] = cell` binds those two, and leaves the floor out.
  template <std::size_t kIndex>
  constexpr int& get() {
    return kIndex == 0 ? x : y;
  }
  template <std::size_t kIndex>
  constexpr const int& get() const {
    return kIndex == 0 ? x : y;
  }
};

inline Cell ToCell(const v1::Cell& cell) { return {cell.x(), cell.y(), cell.floor()}; }

inline void SetCell(v1::Cell* message, Cell cell) {
  message->set_x(cell.x);
  message->set_y(cell.y);
  message->set_floor(cell.floor);
}

// At least 1.
inline int FloorCount(const v1::Layout& layout) {
  return layout.floors() > 1 ? layout.floors() : 1;
}

// The protocol's `xy` fields: x0, y0, x1, y1 and so on.
using PackedCells = google::protobuf::RepeatedField<std::int32_t>;

// For a list that lies on floor 0.
std::vector<Cell> UnpackCells(const PackedCells& xy);
void AppendCells(PackedCells* xy, std::span<const Cell> cells);
// With the `floors` list beside it, which stays empty while every cell is on floor 0.
std::vector<Cell> UnpackCells(const PackedCells& xy, const PackedCells& floors);
void AppendCells(PackedCells* xy, PackedCells* floors, std::span<const Cell> cells);

// The points of a path as they were sent: turning points, unless the group asked otherwise.
inline std::vector<Cell> Waypoints(const v1::PathAnswer& path) {
  return UnpackCells(path.xy(), path.floors());
}

// Every cell of a path from its start, in either encoding. An any-angle leg gives the cells nearest
// its line, each a neighbour of the one before. A link gives its two ends and nothing between.
std::vector<Cell> PathCells(const v1::Layout& layout, const v1::PathAnswer& path);
// On a square grid.
std::vector<Cell> PathCells(const v1::PathAnswer& path);

// A cell of a path, and how the unit gets there.
struct PathStep {
  Cell cell;
  // The link that leads here, within the path; nullptr on foot and at the start.
  const v1::LinkUse* link = nullptr;
};

// As PathCells, for a game that plays a climb or a teleport at each link.
std::vector<PathStep> PathSteps(const v1::Layout& layout, const v1::PathAnswer& path);

// The step that a flow field's direction stands for: {0, 0} at a goal and where there is no way.
Cell StepOf(v1::Direction direction);

// A position in the game's own units, by the map's placement.
struct WorldPosition {
  double x = 0;
  double y = 0;

  friend bool operator==(const WorldPosition&, const WorldPosition&) = default;
};

// The cell that holds `position`, which may lie off the map. NaN lies off every map. Hexes are
// regular, a cell size from centre to centre, and the origin is a corner of the box round them all.
Cell WorldToCell(const v1::Layout& layout, WorldPosition position);
// The same, on a floor.
Cell WorldToCell(const v1::Layout& layout, WorldPosition position, int floor);
// The centre of `cell`.
WorldPosition CellToWorld(const v1::Layout& layout, Cell cell);
// The centres of a path's waypoints.
std::vector<WorldPosition> WorldWaypoints(const v1::Layout& layout, const v1::PathAnswer& path);

}  // namespace wayline

template <>
struct std::tuple_size<wayline::Cell> : std::integral_constant<std::size_t, 2> {};
template <std::size_t kIndex>
struct std::tuple_element<kIndex, wayline::Cell> : std::type_identity<int> {};
