#include "wayline/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>

#include "wayline/hexes.h"

namespace wayline {
namespace {

// Each calls `visit` with the cells after `from` on the line to `to`.

template <typename Visit>
void WalkSquares(Cell from, Cell to, Visit visit) {
  const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  for (int step = 1; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    visit({from.x + static_cast<int>(std::lround(share * (to.x - from.x))),
           from.y + static_cast<int>(std::lround(share * (to.y - from.y))), to.floor});
  }
}

template <typename Visit>
void WalkHexes(v1::Topology topology, Cell from, Cell to, Visit visit) {
  // Moves a line that runs along edges off them, so that it keeps to one side.
  constexpr double kNudge = 1e-7;
  const Axial start = ToAxial(topology, from);
  const Axial end = ToAxial(topology, to);
  const std::int64_t steps = HexDistance(topology, from, to);
  for (std::int64_t step = 1; step <= steps; ++step) {
    const double share = static_cast<double>(step) / static_cast<double>(steps);
    const Axial hex = NearestHex(start.q + share * (end.q - start.q) + kNudge,
                                 start.r + share * (end.r - start.r) + 2 * kNudge);
    visit(ToOffset(topology, hex, to.floor));
  }
}

// Calls `visit` with each cell of the path, and the link that leads there, if one does.
template <typename Visit>
void WalkPath(v1::Topology topology, const v1::PathAnswer& path, Visit visit) {
  const auto on_foot = [&](Cell cell) { visit(cell, nullptr); };
  const std::vector<Cell> points = Waypoints(path);
  if (!points.empty()) on_foot(points.front());
  auto link = path.links().begin();
  for (std::size_t leg = 0; leg + 1 < points.size(); ++leg) {
    if (link != path.links().end() && link->index() == leg) {
      visit(points[leg + 1], &*link++);
    } else if (IsHex(topology)) {
      WalkHexes(topology, points[leg], points[leg + 1], on_foot);
    } else {
      WalkSquares(points[leg], points[leg + 1], on_foot);
    }
  }
}

}  // namespace

std::vector<Cell> UnpackCells(const PackedCells& xy) { return UnpackCells(xy, {}); }

std::vector<Cell> UnpackCells(const PackedCells& xy, const PackedCells& floors) {
  std::vector<Cell> cells;
  cells.reserve(xy.size() / 2);
  for (int i = 0; i < xy.size() / 2; ++i) {
    cells.push_back({xy[2 * i], xy[2 * i + 1], i < floors.size() ? floors[i] : 0});
  }
  return cells;
}

void AppendCells(PackedCells* xy, std::span<const Cell> cells) {
  xy->Reserve(xy->size() + 2 * static_cast<int>(cells.size()));
  for (const Cell cell : cells) {
    xy->Add(cell.x);
    xy->Add(cell.y);
  }
}

void AppendCells(PackedCells* xy, PackedCells* floors, std::span<const Cell> cells) {
  if (!floors->empty() || std::ranges::any_of(cells, [](Cell cell) { return cell.floor != 0; })) {
    floors->Resize(xy->size() / 2, 0);
    for (const Cell cell : cells) floors->Add(cell.floor);
  }
  AppendCells(xy, cells);
}

std::vector<Cell> PathCells(const v1::PathAnswer& path) {
  return PathCells(v1::Layout::default_instance(), path);
}

std::vector<Cell> PathCells(const v1::Layout& layout, const v1::PathAnswer& path) {
  std::vector<Cell> cells;
  WalkPath(layout.topology(), path, [&](Cell cell, const v1::LinkUse*) { cells.push_back(cell); });
  return cells;
}

std::vector<PathStep> PathSteps(const v1::Layout& layout, const v1::PathAnswer& path) {
  std::vector<PathStep> steps;
  WalkPath(layout.topology(), path, [&](Cell cell, const v1::LinkUse* link) {
    steps.push_back({cell, link});
  });
  return steps;
}

Cell StepOf(v1::Direction direction) {
  static constexpr std::array<Cell, 9> kSteps = {
      {{0, 0}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};
  const auto index = static_cast<std::size_t>(direction);
  return index < kSteps.size() ? kSteps[index] : Cell{};
}

}  // namespace wayline
