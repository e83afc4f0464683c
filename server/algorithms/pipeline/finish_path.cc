#include "server/algorithms/pipeline/finish_path.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <numbers>
#include <utility>
#include <vector>

#include "server/algorithms/pipeline/smooth.h"
#include "server/spaces/square/sight.h"

namespace wayline::server {
namespace {

struct SpareCells {
  std::vector<Cell> cells;
  void Trim() { TrimList(cells); }
};

int StepsBetween(Cell a, Cell b) { return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)); }

// Leaves the start, the end and the points where a path of runs changes direction.
void KeepTurns(std::vector<Cell>& path) {
  // Without a branch, since no processor can predict where a path turns.
  std::size_t last = 0;
  int heading = 0;
  Cell from = path[0];
  for (const Cell to : path) {
    const Cell step = StepToward(std::exchange(from, to), to);
    const int direction = 3 * step.y + step.x;
    const int moved = direction != 0 ? 1 : 0;
    last += moved & (direction != heading ? 1 : 0);
    heading += moved * (direction - heading);
    path[last] = to;
  }
  path.resize(last + 1);
}

// Replaces each leg by the cells that it runs through. Stops soon after `max_steps`, unless it is
// 0.
void ListEveryCell(Diagonal rule, std::size_t max_steps, Workspace& workspace,
                   std::vector<Cell>& path) {
  std::vector<Cell>& cells = workspace.Get<SpareCells>().cells;
  cells.assign(1, path.front());
  for (const Cell end : path) {
    if (max_steps > 0 && cells.size() > max_steps + 1) break;
    for (LineWalk line(cells.back(), end); !line.done();) {
      const Cell step = line.Advance();
      if (rule == Diagonal::kNone && step.x != 0 && step.y != 0) {
        cells.push_back(cells.back() + Cell{step.x, 0});
      }
      cells.push_back(line.cell());
    }
  }
  path.swap(cells);
}

// Returns whether anything was cut. Part of an any-angle leg is another line, which might not be
// clear, so those are kept whole.
bool CutAfter(int max_steps, bool any_angle, std::vector<Cell>& path) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    const int steps = StepsBetween(path[i - 1], path[i]);
    if (max_steps <= 0) {
      path.resize(i);
      return true;
    }
    if (steps > max_steps && !any_angle) {
      path[i] = path[i - 1] + StepToward(path[i - 1], path[i]) * max_steps;
      path.resize(i + 1);
      return true;
    }
    max_steps -= steps;
  }
  return false;
}

void Shape(const MapView& view, const BitGrid& open, const PathOptions& options,
           SearchContext& context, SearchResult& result) {
  std::vector<Cell>& path = result.path;
  if (options.smooth) {
    if (!result.any_angle) ListEveryCell(view.diagonal(), 0, context.workspace, path);
    Smooth(view, open, context.budget, path);
    result.any_angle = true;
  }
  if (!result.any_angle) KeepTurns(path);
  result.cost = result.any_angle ? AnyAnglePathCost(view, path) : GridPathCost(view, path);

  if (options.encoding == Encoding::kCells) {
    ListEveryCell(view.diagonal(), options.max_steps, context.workspace, path);
  }
  if (options.max_steps > 0) result.truncated = CutAfter(options.max_steps, result.any_angle, path);
  if (options.encoding == Encoding::kNone) path.clear();
}

}  // namespace

double GridPathCost(const MapView& view, std::span<const Cell> path) {
  if (view.uniform()) {
    std::int64_t straight = 0;
    std::int64_t diagonal = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const int dx = std::abs(path[i].x - path[i - 1].x);
      const int dy = std::abs(path[i].y - path[i - 1].y);
      straight += std::abs(dx - dy);
      diagonal += std::min(dx, dy);
    }
    return (straight + diagonal * std::numbers::sqrt2) * view.cheapest_cost();
  }
  double straight = 0;
  double diagonal = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Cell step = StepToward(path[i - 1], path[i]);
    double& sum = step.x != 0 && step.y != 0 ? diagonal : straight;
    for (Cell cell = path[i]; cell != path[i - 1]; cell = cell - step) sum += view.CostAt(cell);
  }
  return straight + diagonal * std::numbers::sqrt2;
}

double AnyAnglePathCost(const MapView& view, std::span<const Cell> path) {
  double cost = 0;
  for (std::size_t i = 1; i < path.size(); ++i)
    cost += MeasureLeg(view, path[i - 1], path[i]).total;
  return cost;
}

absl::Status FinishPath(const MapView& view, const BitGrid& open, const PathOptions& options,
                        SearchContext& context, SearchResult& result) {
  const Budget& budget = context.budget;
  if (result.outcome == Outcome::kNone || !budget.interruption().ok()) result.path.clear();
  if (!result.path.empty()) Shape(view, open, options, context, result);
  result.optimal = result.optimal && result.outcome == Outcome::kFound && !result.any_angle;
  result.expanded = budget.expanded();
  TrimAfterLongQuery(context);
  return budget.interruption();
}

}  // namespace wayline::server
