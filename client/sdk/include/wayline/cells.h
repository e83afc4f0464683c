// Cells, lists of cells, paths and world positions.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "wayline/v1/common.pb.h"
#include "wayline/v1/maps.pb.h"
#include "wayline/v1/paths.pb.h"
#include "wayline/v1/queries.pb.h"

namespace wayline {

// (0, 0) is the top-left cell; x grows right and y down.
struct Cell {
  int x = 0;
  int y = 0;

  friend auto operator<=>(const Cell&, const Cell&) = default;
};

inline Cell ToCell(const v1::Cell& cell) { return {cell.x(), cell.y()}; }

inline void SetCell(v1::Cell* message, Cell cell) {
  message->set_x(cell.x);
  message->set_y(cell.y);
}

// The protocol's `xy` fields: x0, y0, x1, y1 and so on.
using PackedCells = google::protobuf::RepeatedField<std::int32_t>;

std::vector<Cell> UnpackCells(const PackedCells& xy);
void AppendCells(PackedCells* xy, std::span<const Cell> cells);

// The points of a path as they were sent: turning points, unless the group asked otherwise.
inline std::vector<Cell> Waypoints(const v1::PathAnswer& path) { return UnpackCells(path.xy()); }

// Every cell of a path from its start, in either encoding. An any-angle leg gives the cells nearest
// its line, each a neighbour of the one before.
std::vector<Cell> PathCells(const v1::PathAnswer& path);

// The step that a flow field's direction stands for: {0, 0} at a goal and where there is no way.
Cell StepOf(v1::Direction direction);

// A position in the game's own units, by the map's placement.
struct WorldPosition {
  double x = 0;
  double y = 0;

  friend bool operator==(const WorldPosition&, const WorldPosition&) = default;
};

// The cell that holds `position`, which may lie off the map. NaN lies off every map.
Cell WorldToCell(const v1::Layout& layout, WorldPosition position);
// The centre of `cell`.
WorldPosition CellToWorld(const v1::Layout& layout, Cell cell);
// The centres of a path's waypoints.
std::vector<WorldPosition> WorldWaypoints(const v1::Layout& layout, const v1::PathAnswer& path);

}  // namespace wayline
