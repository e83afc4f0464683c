#include "tests/support/geometry.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <numbers>

namespace wayline::server {
namespace {

constexpr double kHair = 1e-9;
constexpr double kHexRowPitch = std::numbers::sqrt3 / 2;

bool ShiftsRows(Topology topology) {
  return topology == Topology::kHexOddR || topology == Topology::kHexEvenR;
}

}  // namespace

// A layout that shifts columns is drawn mirrored, with x and y swapped, which changes no distance.
Geometry::Point Geometry::Centre(Cell cell) const {
  if (!hex()) return {1.0 * cell.x, 1.0 * cell.y};
  const auto [along, row] = ShiftsRows(topology_) ? cell : Cell{cell.y, cell.x};
  const bool odd_ones = topology_ == Topology::kHexOddR || topology_ == Topology::kHexOddQ;
  return {along + ((row % 2 != 0) == odd_ones ? 0.5 : 0), row * kHexRowPitch};
}

Geometry::Point Geometry::Between(Cell from, Cell to) const {
  return {Centre(to).x - Centre(from).x, Centre(to).y - Centre(from).y};
}

std::vector<Geometry::Point> Geometry::Normals() const {
  if (!hex()) return {{1, 0}, {0, 1}};
  return {{1, 0}, {0.5, kHexRowPitch}, {-0.5, kHexRowPitch}};
}

double Geometry::Length(Cell a, Cell b) const {
  const auto [dx, dy] = Between(a, b);
  return std::hypot(dx, dy);
}

int Geometry::Steps(Cell a, Cell b) const {
  if (!hex()) return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y));
  // Each change of row also gains half a cell sideways.
  const auto [dx, dy] = Between(a, b);
  const double rows = std::abs(dy) / kHexRowPitch;
  return std::lround(rows + std::max(0.0, std::abs(dx) - rows / 2));
}

bool Geometry::SameWay(Cell a, Cell b, Cell c, Cell d) const {
  const Point one = Between(a, b);
  const Point other = Between(c, d);
  return std::abs(one.x * other.y - one.y * other.x) < kHair &&
         one.x * other.x + one.y * other.y > 0;
}

std::vector<Cell> Geometry::Run(Cell from, Cell to) const {
  std::vector<Cell> cells;
  for (Cell at = from; at != to; at = cells.back()) {
    const auto* step = std::ranges::find_if(kSteps, [&](Cell offset) {
      return Steps(at, at + offset) == 1 && SameWay(at, at + offset, from, to);
    });
    if (step == kSteps.end()) return {};
    cells.push_back(at + *step);
  }
  return cells;
}

// Clips the segment to each cell in turn.
std::vector<Geometry::Stretch> Geometry::Line(Cell from, Cell to) const {
  const Point line = Between(from, to);
  const double length = Length(from, to);
  const std::vector<Point> normals = Normals();
  std::vector<Stretch> stretches;
  std::map<std::int64_t, Stretch> edges;  // By where they begin.
  for (int y = std::min(from.y, to.y) - 1; y <= std::max(from.y, to.y) + 1; ++y) {
    for (int x = std::min(from.x, to.x) - 1; x <= std::max(from.x, to.x) + 1; ++x) {
      const Point start = Between({x, y}, from);
      if (std::abs(start.x * line.y - start.y * line.x) > length) continue;
      double enters = 0;
      double leaves = 1;
      bool on_edge = false;
      for (const Point normal : normals) {
        const double offset = start.x * normal.x + start.y * normal.y;
        const double speed = line.x * normal.x + line.y * normal.y;
        if (std::abs(speed) > kHair) {
          enters = std::max(enters, std::min((-0.5 - offset) / speed, (0.5 - offset) / speed));
          leaves = std::min(leaves, std::max((-0.5 - offset) / speed, (0.5 - offset) / speed));
        } else if (std::abs(offset) > 0.5 + kHair) {
          leaves = -1;
        } else if (std::abs(offset) > 0.5 - kHair) {
          on_edge = true;
        }
      }
      if (leaves - enters < (hex() ? kHair : -kHair)) continue;
      Stretch& stretch = on_edge ? edges[std::lround(enters * length * std::numbers::sqrt3)]
                                 : stretches.emplace_back();
      stretch.cells.push_back({x, y});
      stretch.length = std::max(0.0, leaves - enters) * length;
    }
  }
  for (const auto& [begin, stretch] : edges) stretches.push_back(stretch);
  return stretches;
}

}  // namespace wayline::server
