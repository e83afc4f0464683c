#include "server/algorithms/pipeline/smooth.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "server/spaces/lines.h"

namespace wayline::server {
namespace {

// A point may see a later one though not those between, so every pair this near is tried.
constexpr std::size_t kCornersAhead = 32;

// One pass of string pulling.
class StringPuller {
 public:
  StringPuller(const Space& space, Budget& budget, const std::vector<Cell>& path)
      : space_(space), budget_(budget), path_(path) {}

  std::vector<Cell> PullQuickly() { return Pull(&StringPuller::LastBeforeABreak); }
  std::vector<Cell> PullThoroughly() { return Pull(&StringPuller::FarthestInReach); }

 private:
  std::vector<Cell> Pull(std::size_t (StringPuller::*next_after)(std::size_t)) {
    std::vector<Cell> kept = {path_.front()};
    for (std::size_t anchor = 0; anchor + 1 < path_.size();) {
      anchor = (this->*next_after)(anchor);
      kept.push_back(path_[anchor]);
    }
    return kept;
  }

  std::size_t FarthestInReach(std::size_t anchor) {
    const std::size_t last = path_.size() - 1;
    if (anchor + kCornersAhead < last && CanSkip(anchor, last)) return last;
    std::size_t next = std::min(anchor + kCornersAhead, last);
    while (next > anchor + 1 && !CanSkip(anchor, next)) --next;
    return next;
  }

  // Doubles its stride and then halves it, so a stretch of n points takes log n lines, not n.
  std::size_t LastBeforeABreak(std::size_t anchor) {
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
    const auto work = std::lround(space_.lattice().LineLength(from, to)) + (last - first);
    if (!budget_.Work(1 + work / 16) || !InSight(space_, from, to)) return false;
    if (space_.uniform()) return true;

    LineCost stretch;
    for (std::size_t i = first; i < last; ++i) {
      const LineCost leg = MeasureLine(space_, path_[i], path_[i + 1]);
      stretch = {stretch.total + leg.total, std::max(stretch.dearest, leg.dearest)};
    }
    const LineCost line = MeasureLine(space_, from, to);
    return line.total <= WithRoundingMargin(stretch.total) && line.dearest <= stretch.dearest;
  }

  const Space& space_;
  Budget& budget_;
  const std::vector<Cell>& path_;
};

}  // namespace

void Smooth(const Space& space, Budget& budget, std::vector<Cell>& path) {
  // The quick pass leaves little but corners. Dropping some of those brings others into reach.
  path = StringPuller(space, budget, path).PullQuickly();
  for (std::size_t before = 0; path.size() != before;) {
    before = path.size();
    path = StringPuller(space, budget, path).PullThoroughly();
  }
}

}  // namespace wayline::server
