// Between cells and the game's own units.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "client/sdk/coordinate.h"
#include "wayline/cells.h"
#include "wayline/hexes.h"

namespace wayline {
namespace {

// In cell sizes: from a hex's centre to a corner, and from one row or column of hexes to the next.
constexpr double kHexRadius = std::numbers::inv_sqrt3;
constexpr double kHexPitch = 1.5 * kHexRadius;

// A point in cell sizes from the top left of the box round the grid.
struct GridPoint {
  double x = 0;
  double y = 0;
};

double CellSize(const v1::Placement& placement) {
  return placement.cell_size() > 0 ? placement.cell_size() : 1;
}

// How many whole cells lie between `origin` and `position`. A position on a border belongs to the
// cell that begins there, also where arithmetic falls a hair short, as 0.3 / 0.1 does. That hair
// grows with the numbers, since doubles lie further apart far from 0.
double WholeCells(double position, double origin, double cell_size) {
  constexpr double kLeastSlack = 1e-9;
  constexpr double kMostSlack = 0.25;
  const double rounding =
      2 * std::numeric_limits<double>::epsilon() * (std::abs(position) + std::abs(origin));
  const double slack = std::clamp(rounding / cell_size, kLeastSlack, kMostSlack);
  return std::floor((position - origin) / cell_size + slack);
}

double HexGridHeight(const v1::Layout& layout) {
  return HasShiftedRows(layout.topology()) ? (layout.height() - 1) * kHexPitch + 2 * kHexRadius
                                           : layout.height() + 0.5;
}

// The centre of hex (0, 0), which in the "even" layouts is one of those shifted.
GridPoint FirstHexCentre(v1::Topology topology) {
  const bool shifted = topology == v1::TOPOLOGY_HEX_EVEN_R || topology == v1::TOPOLOGY_HEX_EVEN_Q;
  const double along = shifted ? 1 : 0.5;
  return HasShiftedRows(topology) ? GridPoint{along, kHexRadius} : GridPoint{kHexRadius, along};
}

GridPoint HexCentre(v1::Topology topology, Cell cell) {
  const auto [q, r] = ToAxial(topology, cell);
  const GridPoint first = FirstHexCentre(topology);
  if (HasShiftedRows(topology)) return {first.x + q + r / 2.0, first.y + r * kHexPitch};
  return {first.x + q * kHexPitch, first.y + r + q / 2.0};
}

Axial HexAt(v1::Topology topology, GridPoint point) {
  const GridPoint first = FirstHexCentre(topology);
  const double x = point.x - first.x;
  const double y = point.y - first.y;
  return HasShiftedRows(topology) ? NearestHex(x - y / kHexPitch / 2, y / kHexPitch)
                                  : NearestHex(x / kHexPitch, y - x / kHexPitch / 2);
}

}  // namespace

Cell WorldToCell(const v1::Layout& layout, WorldPosition position) {
  return WorldToCell(layout, position, 0);
}

Cell WorldToCell(const v1::Layout& layout, WorldPosition position, int floor) {
  const v1::Placement& placement = layout.placement();
  const double size = CellSize(placement);
  if (IsHex(layout.topology())) {
    const double y = (position.y - placement.origin_y()) / size;
    const GridPoint point{(position.x - placement.origin_x()) / size,
                          placement.y_up() ? HexGridHeight(layout) - y : y};
    return ToOffset(layout.topology(), HexAt(layout.topology(), point), floor);
  }
  const double column = WholeCells(position.x, placement.origin_x(), size);
  const double row = WholeCells(position.y, placement.origin_y(), size);
  return {internal::ToCoordinate(column),
          internal::ToCoordinate(placement.y_up() ? layout.height() - 1 - row : row), floor};
}

WorldPosition CellToWorld(const v1::Layout& layout, Cell cell) {
  const v1::Placement& placement = layout.placement();
  const bool hexes = IsHex(layout.topology());
  GridPoint centre =
      hexes ? HexCentre(layout.topology(), cell) : GridPoint{cell.x + 0.5, cell.y + 0.5};
  if (placement.y_up()) centre.y = (hexes ? HexGridHeight(layout) : layout.height()) - centre.y;
  return {placement.origin_x() + centre.x * CellSize(placement),
          placement.origin_y() + centre.y * CellSize(placement)};
}

std::vector<WorldPosition> WorldWaypoints(const v1::Layout& layout, const v1::PathAnswer& path) {
  std::vector<WorldPosition> positions;
  for (const Cell cell : Waypoints(path)) positions.push_back(CellToWorld(layout, cell));
  return positions;
}

}  // namespace wayline
