#include "server/agents/swarms/trail.h"

#include <algorithm>
#include <limits>

#include "server/agents/swarms/straightener.h"

namespace wayline::server {

bool Trail::Resume(const Problem& problem, std::vector<Cell>& walked,
                   std::vector<Cell>& ahead) const {
  walked.clear();
  ahead.assign(1, problem.start);
  if (cells_.empty()) return false;
  auto nearest = std::ranges::find(cells_, problem.start);
  if (nearest == cells_.end()) {
    nearest = std::ranges::min_element(
        cells_, {}, [&](Cell cell) { return SquaredDistance(cell, problem.start); });
  }
  constexpr double kAnyCost = std::numeric_limits<double>::infinity();
  if (AppendLine(problem, problem.start, *nearest, kAnyCost, ahead) == kAnyCost) return false;
  walked.assign(cells_.begin(), nearest);

  for (auto next = nearest + 1; next != cells_.end(); ++next) {
    if (!CanStep(problem.rows, problem.view.diagonal(), ahead.back(), *next - ahead.back())) {
      ahead.resize(1);
      return false;
    }
    ahead.push_back(*next);
  }
  return true;
}

void Trail::Keep(std::span<const Cell> path) {
  cells_.assign(path.begin(), path.begin() + std::min(path.size(), kMaxCells));
  ++plans_;
}

}  // namespace wayline::server
