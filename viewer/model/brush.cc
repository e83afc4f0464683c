#include "viewer/model/brush.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "viewer/model/raster.h"
#include "wayline/hexes.h"

namespace wayline::viewer {
namespace {

std::uint8_t TerrainIdAt(const MapData& map, Cell cell) { return map.cells[map.IndexOf(cell)]; }

}  // namespace

Rect BrushAt(Cell cell, int size) {
  return {cell.x - (size - 1) / 2, cell.y - (size - 1) / 2, size, size, cell.floor};
}

std::vector<Cell> BrushCells(Cell from, Cell to, int size) {
  std::vector<Cell> cells;
  const auto add = [&](Rect rect) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int x = rect.x; x < rect.x + rect.width; ++x) cells.push_back({x, y, to.floor});
    }
  };
  Rect dab = BrushAt(from, size);
  add(dab);
  const std::int64_t columns = std::abs(to.x - from.x);
  const std::int64_t rows = std::abs(to.y - from.y);
  // Each step adds only the dab's leading edge.
  for (std::int64_t column = 0, row = 0; column < columns || row < rows;) {
    if ((2 * column + 1) * rows < (2 * row + 1) * columns) {
      ++column;
      dab.x += to.x > from.x ? 1 : -1;
      add({to.x > from.x ? dab.x + size - 1 : dab.x, dab.y, 1, size});
    } else {
      ++row;
      dab.y += to.y > from.y ? 1 : -1;
      add({dab.x, to.y > from.y ? dab.y + size - 1 : dab.y, size, 1});
    }
  }
  return cells;
}

std::vector<Cell> BrushCells(v1::Topology topology, Cell from, Cell to, int size) {
  if (!IsHex(topology)) return BrushCells(from, to, size);
  constexpr double kNudge = 1e-6;  // Keeps a line that runs along edges to one side of them.
  const Axial first = ToAxial(topology, from);
  const Axial last = ToAxial(topology, to);
  const std::int64_t steps = HexDistance(topology, from, to);
  const int radius = HexBrushRadius(size);
  std::vector<Cell> cells;
  Cell previous = from;
  for (std::int64_t step = 0; step <= steps; ++step) {
    const double share = step == 0 ? 0 : static_cast<double>(step) / steps;
    const Axial hex = NearestHex(std::lerp(first.q, last.q, share) + kNudge,
                                 std::lerp(first.r, last.r, share) + 2 * kNudge);
    for (int q = -radius; q <= radius; ++q) {
      for (int r = std::max(-radius, -radius - q); r <= std::min(radius, radius - q); ++r) {
        const Cell cell = ToOffset(topology, {hex.q + q, hex.r + r}, to.floor);
        if (step == 0 || HexDistance(topology, previous, cell) > radius) cells.push_back(cell);
      }
    }
    previous = ToOffset(topology, hex);
  }
  return cells;
}

std::uint8_t TerrainIdOf(const v1::Layout& layout, const std::string& symbol) {
  int wall = 0;
  for (int id = 0; id < layout.legend_size(); ++id) {
    if (layout.legend(id).symbol() == symbol) return id;
    if (layout.legend(id).symbol() == "#") wall = id;
  }
  return wall;
}

CellChanges PlanPaint(const MapData& map, std::span<const Cell> cells, std::uint8_t terrain) {
  CellChanges changes;
  for (const Cell cell : cells) {
    if (map.Contains(cell) && TerrainIdAt(map, cell) != terrain) {
      changes.push_back({cell, TerrainIdAt(map, cell), terrain});
    }
  }
  return changes;
}

CellChanges PlanReversal(const MapData& map, const CellChanges& changes) {
  CellChanges reversal;
  for (const CellChange& change : changes) {
    if (map.Contains(change.cell) && TerrainIdAt(map, change.cell) == change.after) {
      reversal.push_back({change.cell, change.after, change.before});
    }
  }
  return reversal;
}

void DropCovered(CellChanges& changes, std::span<const v1::Obstacle> obstacles) {
  Rect box{0, 0, 0, 0};
  for (const CellChange& change : changes) box = BoundingBox(box, {change.cell.x, change.cell.y});
  for (const v1::Obstacle& obstacle : obstacles) {
    for (const v1::Rect& rect : obstacle.rects()) {
      const Rect covered = Intersection(ToRect(rect), box);
      if (IsEmpty(covered)) continue;
      std::erase_if(changes,
                    [&](const CellChange& change) { return Contains(covered, change.cell); });
    }
  }
}

v1::EditMapRequest ToEdit(const v1::MapInfo& map, const CellChanges& changes) {
  v1::EditMapRequest edit;
  edit.set_name(map.name());
  edit.set_if_uid(map.uid());
  std::map<std::uint8_t, v1::Paint*> paints;
  for (const CellChange& change : changes) {
    v1::Paint*& paint = paints[change.after];
    if (paint == nullptr) {
      paint = edit.add_changes()->mutable_paint();
      paint->mutable_terrain()->set_id(change.after);
    }
    AppendCells(paint->mutable_xy(), paint->mutable_floors(), {&change.cell, 1});
  }
  return edit;
}

}  // namespace wayline::viewer
