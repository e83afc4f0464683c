#include "server/algorithms/pipeline/smooth.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "server/algorithms/pipeline/finish_path.h"
#include "server/spaces/square/sight.h"

namespace wayline::server {
namespace {

// One pass of string pulling.
class StringPuller {
 public:
  StringPuller(const MapView& view, const BitGrid& open, Budget& budget,
               const std::vector<Cell>& path)
      : view_(view), open_(open), budget_(budget), path_(path) {}

  std::vector<Cell> Pull() {
    std::vector<Cell> kept = {path_.front()};
    for (std::size_t anchor = 0; anchor + 1 < path_.size();) {
      anchor = FarthestFrom(anchor);
      kept.push_back(path_[anchor]);
    }
    return kept;
  }

 private:
  // Doubles its stride and then halves it, so a stretch of n points takes log n lines, not n.
  std::size_t FarthestFrom(std::size_t anchor) {
    std::size_t good = anchor + 1;
    std::size_t bad = path_.size();
    for (std::size_t stride = 1; good + 1 < bad; stride *= 2) {
      const bool bracketed = bad < path_.size();
      const std::size_t next = bracketed ? (good + bad) / 2 : std::min(good + stride, bad - 1);
      (CanSkip(anchor, next) ? good : bad) = next;
    }
    return good;
  }

  bool CanSkip(std::size_t first, std::size_t last) {
    const Cell from = path_[first];
    const Cell to = path_[last];
    const auto work = std::lround(std::sqrt(SquaredDistance(from, to))) + (last - first);
    if (!budget_.Work(1 + work / 16) || !InSight(open_, from, to)) return false;
    if (view_.uniform()) return true;

    LegCost stretch;
    for (std::size_t i = first; i < last; ++i) {
      const LegCost leg = MeasureLeg(view_, path_[i], path_[i + 1]);
      stretch = {stretch.total + leg.total, std::max(stretch.dearest, leg.dearest)};
    }
    const LegCost line = MeasureLeg(view_, from, to);
    return line.total <= WithRoundingMargin(stretch.total) && line.dearest <= stretch.dearest;
  }

  const MapView& view_;
  const BitGrid& open_;
  Budget& budget_;
  const std::vector<Cell>& path_;
};

}  // namespace

void Smooth(const MapView& view, const BitGrid& open, Budget& budget, std::vector<Cell>& path) {
  // Dropping points brings others into line. Few are left to drop after a handful of passes.
  constexpr int kMaxPasses = 8;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const std::size_t before = path.size();
    path = StringPuller(view, open, budget, path).Pull();
    if (path.size() == before) return;
  }
}

}  // namespace wayline::server
