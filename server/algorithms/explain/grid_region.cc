#include "server/algorithms/explain/grid_region.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "server/algorithms/pipeline/endpoints.h"
#include "server/search/open_cells.h"

namespace wayline::server {
namespace {

constexpr int kRowsPerMask = 64;

// Ring by ring, so that only the rim is listed.
void FloodRegion(const Space& space, Cell start, Budget& budget, BitGrid& reached) {
  std::vector<Cell> ring;
  std::vector<Cell> next;
  const auto reach = [&](Cell position) {
    if (reached.Test(position)) return;
    reached.Set(position, true);
    next.push_back(position);
  };
  reach(start);
  while (!next.empty() && budget.Work(1 + std::ssize(next) / 4)) {
    ring.swap(next);
    next.clear();
    for (const Cell position : ring) {
      space.ForEachStep(position, [&](Cell beside, int /*direction*/) { reach(beside); });
      space.ForEachHopFrom(position, [&](const Hop& hop) { reach(hop.to); });
    }
  }
}

// The least rectangle around the set cells of the rows from `top` to before `end`. Empty if none.
Rect BoundsOfRows(const BitGrid& grid, int top, int end) {
  Cell least = {grid.width(), end};
  Cell most = {-1, -1};
  for (int y = top; y < end; ++y) {
    for (int x = 0; x < grid.width(); x += 64) {
      const std::uint64_t word = grid.Row(y)[x / 64];
      if (word == 0) continue;
      least = {std::min(least.x, x + std::countr_zero(word)), std::min(least.y, y)};
      most = {std::max(most.x, x + 63 - std::countl_zero(word)), y};
    }
  }
  if (most.y < 0) return {};
  return {least.x, least.y, most.x - least.x + 1, most.y - least.y + 1};
}

void AddMask(const BitGrid& reached, const Rect& area, const Floors& floors, GridRegion& region) {
  std::string bits((area.width * area.height + 7) / 8, '\0');
  int position = 0;
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x, ++position) {
      if (!reached.Test({x, y})) continue;
      bits[position / 8] = static_cast<char>(bits[position / 8] | 1 << position % 8);
      ++region.cells;
    }
  }
  region.masks.push_back({floors.RectOnFloor(area), std::move(bits)});
}

}  // namespace

GridRegion RegionOfStart(const MapView& view, const PathQuery& query, Avoid avoid, int snap_radius,
                         SearchContext& context) {
  Budget& budget = context.budget;
  const OpenCells open(view, avoid, query.start, context.workspace);
  const Space space(view, open.rows());
  const Cell goal = *std::ranges::find_if(query.goals, [&](Cell at) { return view.Contains(at); });
  const Cell start = Snap(space, query.start, snap_radius, goal, Side::kForward, budget);
  GridRegion region;
  // The bitmap, the masks, and those again as a message and as bytes.
  if (!space.IsOpen(start) || !budget.Reserve(5 * space.open().bytes())) return region;
  BitGrid reached(space.open().width(), space.open().height());
  FloodRegion(space, start, budget, reached);
  const Floors& floors = space.view().floors();
  for (int floor = 0; floor < floors.count(); ++floor) {
    const int end = floors.Area(floor).y + floors.height();
    for (int top = floors.Area(floor).y; top < end && budget.Work(floors.width());
         top += kRowsPerMask) {
      const Rect area = BoundsOfRows(reached, top, std::min(top + kRowsPerMask, end));
      if (area.width > 0) AddMask(reached, area, floors, region);
    }
  }
  return region;
}

}  // namespace wayline::server
