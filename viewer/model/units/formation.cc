#include "viewer/model/units/formation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "viewer/model/brush.h"
#include "viewer/model/mesh/shapes.h"

namespace wayline::viewer {
namespace {

std::vector<Cell> NeighboursOf(const Grid& grid, Cell cell) {
  if (grid.hex()) {
    const std::array<Cell, 6> hexes = HexNeighbours(grid.topology(), cell);
    return {hexes.begin(), hexes.end()};
  }
  return {{cell.x + 1, cell.y, cell.floor},
          {cell.x, cell.y + 1, cell.floor},
          {cell.x - 1, cell.y, cell.floor},
          {cell.x, cell.y - 1, cell.floor}};
}

// The ground there, if it is open and on the storey of `center`.
std::optional<Point> OpenGround(const MapCopy& map, Point point, Point center) {
  const std::optional<MeshScene::Ground> ground = map.scene()->GroundAt(point);
  if (!ground || map.info().layout().legend(ground->terrain).blocked()) return std::nullopt;
  const auto covers = [&](const auto& named) { return Covers(named.second, ground->point); };
  const bool level =
      std::abs(ground->point.height - center.height) < 1 + Distance(point, center) / 4;
  if (!level || std::ranges::any_of(map.mesh()->obstacles, covers)) return std::nullopt;
  return ground->point;
}

}  // namespace

std::vector<Cell> Footprint(const Grid& grid, Point center, int size) {
  const Cell cell = grid.CellOfUnit(center, size);
  if (grid.hex()) return BrushCells(grid.topology(), cell, cell, 2 * size - 1);
  std::vector<Cell> cells;
  cells.reserve(static_cast<std::size_t>(size) * size);
  for (int i = 0; i < size * size; ++i) {
    cells.push_back({cell.x + i % size, cell.y + i / size, cell.floor});
  }
  return cells;
}

Formation::Formation(const MapData& map, Point center, std::set<Cell>& taken)
    : map_(map), grid_(map.info.layout()), center_(center), taken_(taken) {
  seen_.insert(grid_.CellAt(center));
  frontier_.emplace(0, grid_.CellAt(center));
}

bool Formation::Grow() {
  constexpr std::size_t kMaxCells = 100'000;
  if (frontier_.empty() || cells_.size() == kMaxCells) return false;
  cells_.push_back(frontier_.extract(frontier_.begin()).value().second);
  for (const Cell next : NeighboursOf(grid_, cells_.back())) {
    if (map_.IsOpen(next) && seen_.insert(next).second) {
      frontier_.emplace(Distance(grid_.CenterOf(next), center_), next);
    }
  }
  return true;
}

std::optional<Point> Formation::Next(int size) {
  const auto is_free = [&](Cell cell) { return map_.IsOpen(cell) && !taken_.contains(cell); };
  for (std::size_t& tried = tried_[size]; tried < cells_.size() || Grow(); ++tried) {
    const Point center = grid_.CenterOf(cells_[tried], size);
    const std::vector<Cell> covered = Footprint(grid_, center, size);
    if (!std::ranges::all_of(covered, is_free)) continue;
    taken_.insert(covered.begin(), covered.end());
    return center;
  }
  return std::nullopt;
}

std::vector<Point> DiscsAround(const MapCopy& mesh, Point center, double radius, int count,
                               std::span<const Unit> others) {
  constexpr int kMaxRings = 60;
  const double spacing = 2.4 * radius;
  const auto is_clear = [&](Point point) {
    return std::ranges::none_of(others, [&](const Unit& other) {
      return Distance(other.at, point) < other.radius + radius &&
             std::abs(other.at.height - point.height) < 1;
    });
  };
  std::vector<Point> points;
  for (int ring = 0; ring < kMaxRings; ++ring) {
    const int places = std::max(1, 6 * ring);
    for (int place = 0; place < places && std::ssize(points) < count; ++place) {
      const double angle = 2 * std::numbers::pi * place / places;
      const Point wanted{center.x + ring * spacing * std::cos(angle),
                         center.y + ring * spacing * std::sin(angle), 0, center.height};
      const std::optional<Point> point = OpenGround(mesh, wanted, center);
      if (point && is_clear(*point)) points.push_back(*point);
    }
  }
  return points;
}

}  // namespace wayline::viewer
