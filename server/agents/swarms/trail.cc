#include "server/agents/swarms/trail.h"

#include <algorithm>

#include "server/agents/swarms/lines.h"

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
  const Space space = problem.space();
  if (AppendLine(space, problem.start, *nearest, kNoLine, ahead) == kNoLine) return false;
  walked.assign(cells_.begin(), nearest);

  for (auto next = nearest + 1; next != cells_.end(); ++next) {
    if (!IsLegalStep(space, ahead.back(), *next)) {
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
