#include "server/algorithms/pipeline/endpoints.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>

namespace wayline::server {
namespace {

// The x of the first open position in a row from `from` to `to`, going by `step`, 1 or -1. `to` is
// on the map, and so is `from` unless it is past `to`.
std::optional<int> FirstOpenInRow(const BitGrid& open, int y, int from, int to, int step) {
  const std::uint64_t* row = open.Row(y);
  for (int x = from; (to - x) * step >= 0; x = step > 0 ? (x | 63) + 1 : (x & ~63) - 1) {
    const std::uint64_t ahead = step > 0 ? row[x / 64] >> x % 64 : row[x / 64] << (63 - x % 64);
    if (ahead == 0) continue;
    const int found = step > 0 ? x + std::countr_zero(ahead) : x - std::countl_zero(ahead);
    return (to - found) * step >= 0 ? std::optional(found) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Cell Snap(const Space& space, Cell cell, int radius, Cell other_end, Side side, Budget& budget) {
  if (space.IsOpen(cell)) return cell;
  const MapView& view = space.view();
  const Ruler ruler(view);
  radius = std::min(radius, view.floors().width() + view.floors().height());
  const bool other_end_open = view.open().TestAnywhere(other_end);
  const auto rank = [&](Cell position) {
    const bool cut_off =
        other_end_open && !(side == Side::kForward ? view.Reaches(position, other_end)
                                                   : view.Reaches(other_end, position));
    return std::tuple(ruler.SquaredGap(position, cell), cut_off,
                      ruler.SquaredGap(position, other_end));
  };

  std::optional<Cell> best;
  double limit = static_cast<double>(radius) * radius;
  const Rect box = ruler.Around(cell, radius);
  // Along a row the gap never shrinks, but on hexes it may stay the same for a while.
  const auto scan_row = [&](int y, int end, int step) {
    for (int from = cell.x; const auto x = FirstOpenInRow(space.open(), y, from, end, step);) {
      const Cell position = {*x, y};
      if (ruler.SquaredGap(position, cell) > limit) return;
      if (!best || rank(position) < rank(*best)) best = position;
      limit = ruler.SquaredGap(*best, cell);
      from = *x + step;
    }
  };
  for (int dy = 0; dy * dy <= limit && budget.Work(1 + radius / 512); ++dy) {
    for (const int y : {cell.y - dy, cell.y + dy}) {
      if (!box.Contains({cell.x, y})) continue;
      scan_row(y, box.x, -1);
      scan_row(y, box.x + box.width - 1, 1);
    }
  }
  return best.value_or(cell);
}

std::vector<Cell> NearestInRegion(const Problem& problem, const GoalSet& goals, Budget& budget) {
  // Past this, flooding the start's region is likely to be the quicker way.
  constexpr std::int64_t kMaxCellsScanned = 1 << 17;
  const MapView& view = problem.view;
  std::int64_t scanned = 0;
  std::vector<Cell> nearest;
  // The start may reach nothing at all on the goals' floors.
  const int past_any_gap = 2 * (view.floors().width() + view.floors().height());
  for (int radius = 2; nearest.empty() && radius < past_any_gap; radius *= 2) {
    double least = static_cast<double>(radius) * radius;
    for (const Cell goal : problem.goals) {
      const Rect box = goals.Around(goal, radius);
      scanned += box.width * box.height;
      if (scanned > kMaxCellsScanned || !budget.Work(box.width * box.height / 16)) return {};
      for (int y = box.y; y < box.y + box.height; ++y) {
        for (int x = box.x; x < box.x + box.width; ++x) {
          const Cell position = {x, y};
          const double gap = goals.SquaredGap(position, goal);
          if (gap > least || !view.open().Test(position)) continue;
          if (!view.Reaches(problem.start, position)) continue;
          if (gap < least) nearest.clear();
          least = gap;
          nearest.push_back(position);
        }
      }
    }
  }
  return nearest;
}

}  // namespace wayline::server
