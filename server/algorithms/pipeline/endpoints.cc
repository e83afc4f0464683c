#include "server/algorithms/pipeline/endpoints.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>

namespace wayline::server {
namespace {

// The x of the first open position in a row from `from` to `to`, which are on the map.
std::optional<int> FirstOpenInRow(const BitGrid& open, int y, int from, int to) {
  const std::uint64_t* row = open.Row(y);
  if (from <= to) {
    for (int x = from; x <= to; x = (x | 63) + 1) {
      const std::uint64_t ahead = row[x / 64] >> x % 64;
      if (ahead != 0) return x + std::countr_zero(ahead);
    }
  } else {
    for (int x = from; x >= to; x = (x & ~63) - 1) {
      const std::uint64_t ahead = row[x / 64] << (63 - x % 64);
      if (ahead != 0) return x - std::countl_zero(ahead);
    }
  }
  return std::nullopt;
}

}  // namespace

Cell Snap(const MapView& view, const BitGrid& open, Cell cell, int radius, Cell other_end,
          Budget& budget) {
  if (open.Test(cell)) return cell;
  radius = std::min(radius, view.width() + view.height());
  const bool other_end_open = view.open().TestAnywhere(other_end);
  const auto rank = [&](Cell position) {
    return std::tuple(SquaredDistance(position, cell),
                      other_end_open && !view.Reaches(position, other_end),
                      SquaredDistance(position, other_end));
  };

  std::optional<Cell> best;
  double limit = static_cast<double>(radius) * radius;
  for (int dy = 0; dy * dy <= limit && budget.Work(1 + radius / 512); ++dy) {
    for (const int y : {cell.y - dy, cell.y + dy}) {
      if (y < 0 || y >= view.height()) continue;
      for (const int end :
           {std::max(0, cell.x - radius), std::min(view.width() - 1, cell.x + radius)}) {
        const std::optional<int> x = FirstOpenInRow(open, y, cell.x, end);
        if (!x || SquaredDistance({*x, y}, cell) > limit) continue;
        if (!best || rank({*x, y}) < rank(*best)) best = {*x, y};
        limit = SquaredDistance(*best, cell);
      }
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
  for (int radius = 2; nearest.empty(); radius *= 2) {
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
