#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "wayline/map_data.h"

namespace wayline::bench {

// The positions of a map where a unit can stand. `map` must outlive it.
class StandingRoom {
 public:
  StandingRoom(const MapData& map, const v1::Profile& profile);

  bool Contains(Cell cell) const { return map_->Contains(cell) && open_[map_->IndexOf(cell)]; }

  // Takes out the positions that the unit can walk to from `seed` with no link and no diagonal
  // step, and shows each to `visit`.
  void TakeArea(Cell seed, const std::function<void(Cell)>& visit);

 private:
  const std::vector<Cell>& StepsFrom(Cell cell) const { return steps_[cell.y % 2][cell.x % 2]; }
  void ShrinkForSquareUnit(std::uint32_t size);
  void ShrinkByOneHex();

  const MapData* map_;
  std::vector<bool> open_;
  // By whether the row and the column are odd, which decides a hex's neighbours.
  std::array<std::array<std::vector<Cell>, 2>, 2> steps_;
};

// Calls `visit` in the order of MapData::cells.
template <typename Visit>
void ForEachCell(const MapData& map, Visit visit) {
  for (int floor = 0; floor < map.floors(); ++floor) {
    for (int y = 0; y < map.height(); ++y) {
      for (int x = 0; x < map.width(); ++x) visit(Cell{x, y, floor});
    }
  }
}

}  // namespace wayline::bench
