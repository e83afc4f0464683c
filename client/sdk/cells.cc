#include "wayline/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>

namespace wayline {
namespace {

double CellSize(const v1::Placement& placement) {
  return placement.cell_size() > 0 ? placement.cell_size() : 1;
}

// How many whole cells lie between `origin` and `position`. A position on a border belongs to the
// cell that begins there, also where division falls a hair short, as 0.3 / 0.1 does.
double WholeCells(double position, double origin, double cell_size) {
  constexpr double kRoundingSlack = 1e-9;
  return std::floor((position - origin) / cell_size + kRoundingSlack);
}

int ToCoordinate(double value) {
  constexpr double kLimit = std::numeric_limits<int>::max();
  return static_cast<int>(std::isnan(value) ? -kLimit : std::clamp(value, -kLimit, kLimit));
}

}  // namespace

std::vector<Cell> UnpackCells(const PackedCells& xy) {
  std::vector<Cell> cells;
  cells.reserve(xy.size() / 2);
  for (int i = 0; i + 1 < xy.size(); i += 2) cells.push_back({xy[i], xy[i + 1]});
  return cells;
}

void AppendCells(PackedCells* xy, std::span<const Cell> cells) {
  xy->Reserve(xy->size() + 2 * static_cast<int>(cells.size()));
  for (const Cell cell : cells) {
    xy->Add(cell.x);
    xy->Add(cell.y);
  }
}

std::vector<Cell> PathCells(const v1::PathAnswer& path) {
  std::vector<Cell> cells;
  for (const Cell to : Waypoints(path)) {
    if (cells.empty()) {
      cells.push_back(to);
      continue;
    }
    const Cell from = cells.back();
    const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    for (int step = 1; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      cells.push_back({from.x + static_cast<int>(std::lround(share * (to.x - from.x))),
                       from.y + static_cast<int>(std::lround(share * (to.y - from.y)))});
    }
  }
  return cells;
}

Cell StepOf(v1::Direction direction) {
  static constexpr std::array<Cell, 9> kSteps = {
      {{0, 0}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};
  const auto index = static_cast<std::size_t>(direction);
  return index < kSteps.size() ? kSteps[index] : Cell{};
}

Cell WorldToCell(const v1::Layout& layout, WorldPosition position) {
  const v1::Placement& placement = layout.placement();
  const double column = WholeCells(position.x, placement.origin_x(), CellSize(placement));
  const double row = WholeCells(position.y, placement.origin_y(), CellSize(placement));
  return {ToCoordinate(column), ToCoordinate(placement.y_up() ? layout.height() - 1 - row : row)};
}

WorldPosition CellToWorld(const v1::Layout& layout, Cell cell) {
  const v1::Placement& placement = layout.placement();
  const double row = placement.y_up() ? layout.height() - 1.0 - cell.y : cell.y;
  return {placement.origin_x() + (cell.x + 0.5) * CellSize(placement),
          placement.origin_y() + (row + 0.5) * CellSize(placement)};
}

std::vector<WorldPosition> WorldWaypoints(const v1::Layout& layout, const v1::PathAnswer& path) {
  std::vector<WorldPosition> positions;
  for (const Cell cell : Waypoints(path)) positions.push_back(CellToWorld(layout, cell));
  return positions;
}

}  // namespace wayline
