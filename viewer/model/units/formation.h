// Room for units round a point.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "viewer/model/map_copy.h"
#include "viewer/model/units/unit.h"

namespace wayline::viewer {

// The cells that a unit with this centre covers.
std::vector<Cell> Footprint(const Grid& grid, Point center, int size);

// Hands out the open places nearest a point that can be walked to from it.
class Formation {
 public:
  // It keeps off the cells in `taken`, and adds those that it hands out.
  Formation(const MapData& map, Point center, std::set<Cell>& taken);

  // A unit's centre. Unset if there is no room within some 100,000 cells.
  std::optional<Point> Next(int size);

 private:
  // Adds one to `cells_`, if any is left.
  bool Grow();

  const MapData& map_;
  Grid grid_;
  Point center_;
  std::set<Cell>& taken_;
  std::set<Cell> seen_;
  std::set<std::pair<double, Cell>> frontier_;  // By distance.
  std::vector<Cell> cells_;                     // Nearest first.
  std::map<int, std::size_t> tried_;            // For each size, how many of those.
};

// Up to `count` centres for discs on the open ground round a point of a mesh, clear of `others`.
std::vector<Point> DiscsAround(const MapCopy& mesh, Point center, double radius, int count,
                               std::span<const Unit> others);

}  // namespace wayline::viewer
