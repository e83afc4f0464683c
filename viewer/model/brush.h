// Which cells a brush touches, and what painting or undoing would do to them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "wayline/map_data.h"
#include "wayline/requests.h"

namespace wayline::viewer {

// The square that a brush of this size covers around a cell.
Rect BrushAt(Cell cell, int size);

// The cells that a brush sweeps on the floor of `to`, each once. Consecutive dabs share an edge, so
// that a painted wall has no diagonal gaps.
std::vector<Cell> BrushCells(Cell from, Cell to, int size);

// On hexes a brush covers those within this many steps.
inline int HexBrushRadius(int size) { return size / 2; }
// As BrushCells, on any grid.
std::vector<Cell> BrushCells(v1::Topology topology, Cell from, Cell to, int size);

// Every legend has "#", which stands in for a symbol that this one lacks.
std::uint8_t TerrainIdOf(const v1::Layout& layout, const std::string& symbol);

struct CellChange {
  Cell cell;
  std::uint8_t before = 0;
  std::uint8_t after = 0;

  friend bool operator==(const CellChange&, const CellChange&) = default;
};

using CellChanges = std::vector<CellChange>;

// Leaves out cells that are off the map or have the terrain already.
CellChanges PlanPaint(const MapData& map, std::span<const Cell> cells, std::uint8_t terrain);

// Reverses `changes`, except where somebody has painted something else since.
CellChanges PlanReversal(const MapData& map, const CellChanges& changes);

// A copy shows an obstacle and not the terrain under it, so a change there could not be undone.
void DropCovered(CellChanges& changes, std::span<const v1::Obstacle> obstacles);

v1::EditMapRequest ToEdit(const v1::MapInfo& map, const CellChanges& changes);

}  // namespace wayline::viewer
