#include "viewer/model/brush.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "viewer/model/raster.h"

namespace wayline::viewer {
namespace {

std::uint8_t TerrainIdAt(const MapData& map, Cell cell) {
  return map.cells[static_cast<std::size_t>(cell.y) * map.width() + cell.x];
}

}  // namespace

Rect BrushAt(Cell cell, int size) {
  return {cell.x - (size - 1) / 2, cell.y - (size - 1) / 2, size, size};
}

std::vector<Cell> BrushCells(Cell from, Cell to, int size) {
  std::vector<Cell> cells;
  const auto add = [&](Rect rect) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int x = rect.x; x < rect.x + rect.width; ++x) cells.push_back({x, y});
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
      std::erase_if(changes, [&](const CellChange& change) {
        return !IsEmpty(Intersection(covered, {change.cell.x, change.cell.y}));
      });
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
    paint->add_xy(change.cell.x);
    paint->add_xy(change.cell.y);
  }
  return edit;
}

}  // namespace wayline::viewer
