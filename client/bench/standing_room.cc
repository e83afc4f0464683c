#include "client/bench/standing_room.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "wayline/hexes.h"

namespace wayline::bench {
namespace {

std::array<bool, 256> PassableTerrains(const v1::Layout& layout, const v1::Profile& profile) {
  std::array<bool, 256> passable{};
  for (int id = 0; id < std::min(layout.legend_size(), 256); ++id) {
    passable[id] = !layout.legend(id).blocked();
    for (const v1::CostOverride& change : profile.costs()) {
      if (change.terrain().symbol() == layout.legend(id).symbol()) passable[id] = !change.blocked();
    }
  }
  return passable;
}

std::vector<Cell> StepsOn(v1::Topology topology, Cell from) {
  if (!IsHex(topology)) return {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  std::vector<Cell> steps;
  for (const Cell to : HexNeighbours(topology, from))
    steps.push_back({to.x - from.x, to.y - from.y});
  return steps;
}

Cell After(Cell cell, Cell step) { return {cell.x + step.x, cell.y + step.y, cell.floor}; }

}  // namespace

StandingRoom::StandingRoom(const MapData& map, const v1::Profile& profile)
    : map_(&map), open_(map.cells.size()) {
  const v1::Topology topology = map.info.layout().topology();
  for (const int y : {0, 1}) {
    for (const int x : {0, 1}) steps_[y][x] = StepsOn(topology, {x, y});
  }
  const std::array<bool, 256> passable = PassableTerrains(map.info.layout(), profile);
  for (std::size_t index = 0; index < open_.size(); ++index)
    open_[index] = passable[map.cells[index]];
  if (IsHex(topology)) {
    for (std::uint32_t size = 1; size < profile.size_cells(); ++size) ShrinkByOneHex();
  } else if (profile.size_cells() > 1) {
    ShrinkForSquareUnit(profile.size_cells());
  }
}

void StandingRoom::ShrinkForSquareUnit(std::uint32_t size) {
  for (int floor = 0; floor < map_->floors(); ++floor) {
    // The side of the largest passable square from each cell, for this row and the one below.
    std::vector<std::uint32_t> row(map_->width() + 1);
    std::vector<std::uint32_t> below(row.size());
    for (int y = map_->height(); y-- > 0; row.swap(below)) {
      for (int x = map_->width(); x-- > 0;) {
        const std::size_t index = map_->IndexOf({x, y, floor});
        row[x] = open_[index] ? 1 + std::min({row[x + 1], below[x], below[x + 1]}) : 0;
        open_[index] = row[x] >= size;
      }
    }
  }
}

void StandingRoom::ShrinkByOneHex() {
  std::vector<bool> inner(open_.size());
  ForEachCell(*map_, [&](Cell cell) {
    const auto open_after = [&](Cell step) { return Contains(After(cell, step)); };
    inner[map_->IndexOf(cell)] = Contains(cell) && std::ranges::all_of(StepsFrom(cell), open_after);
  });
  open_ = std::move(inner);
}

void StandingRoom::TakeArea(Cell seed, const std::function<void(Cell)>& visit) {
  std::queue<Cell> frontier;
  const auto take = [&](Cell cell) {
    if (!Contains(cell)) return;
    open_[map_->IndexOf(cell)] = false;
    frontier.push(cell);
    visit(cell);
  };
  for (take(seed); !frontier.empty(); frontier.pop()) {
    const Cell cell = frontier.front();
    for (const Cell step : StepsFrom(cell)) take(After(cell, step));
  }
}

}  // namespace wayline::bench
