#include "server/agents/swarms/straightener.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "server/agents/swarms/lines.h"

namespace wayline::server {
namespace {

// Where terrains differ, a line fails only near its end, so long ones are tried from few cells.
std::size_t ReachOnMixedGround(std::size_t index) {
  return index == 0 ? std::numeric_limits<std::size_t>::max()
                    : std::size_t{8} << std::countr_zero(index);
}

}  // namespace

void Straightener::Straighten(const Space& space, Budget& budget, std::size_t from,
                              std::vector<Cell>& path) {
  constexpr double kWorthAnotherPass = 0.01;
  while (path.size() >= from + 3) {
    TakeOver(space, from, path);
    if (!(PullTaut(space, budget, path) > kWorthAnotherPass)) return;
  }
}

void Straightener::Bend(const Space& space, Budget& budget, SplitMix& random, int tries,
                        std::size_t from, std::vector<Cell>& path) {
  constexpr std::size_t kLongestStretch = 256;
  constexpr std::size_t kShortestStretch = 4;
  for (std::size_t span = std::min(kLongestStretch, path.size() - from); span >= kShortestStretch;
       span = span * 2 / 3) {
    TakeOver(space, from, path);
    const std::size_t end = before_.size() - 1;
    // The first stretch has a random length, so that no cell is a fixed joint.
    std::size_t last = span >= end ? end : 1 + random.Below(span);
    for (std::size_t first = 0; first < end; first = last, last = std::min(last + span, end)) {
      BendStretch(space, random, budget.Work(1 + tries * span / 8) ? tries : 0, first, last, path);
    }
  }
}

void Straightener::TakeOver(const Space& space, std::size_t from, std::vector<Cell>& path) {
  before_.assign(path.begin() + from, path.end());
  path.resize(from + 1);
  cost_to_.resize(before_.size());
  cost_to_[0] = 0;
  for (std::size_t i = 1; i < before_.size(); ++i) {
    cost_to_[i] = cost_to_[i - 1] + CostOfStep(space, before_[i - 1], before_[i]);
  }
}

double Straightener::PullTaut(const Space& space, Budget& budget, std::vector<Cell>& path) {
  double saved = 0;
  const std::size_t last = before_.size() - 1;
  for (std::size_t here = 0; here < last;) {
    // Try ever nearer cells, until a line is cheaper or the stretch is as cheap as can be.
    const std::size_t longest =
        space.uniform() ? last - here : std::min(last - here, ReachOnMixedGround(here));
    std::size_t kept = budget.Work(1 + longest / 32) ? 1 : last - here;
    for (std::size_t span = longest; span > kept; span = span * 3 / 4) {
      const Cell there = before_[here + span];
      const double cost = cost_to_[here + span] - cost_to_[here];
      if (cost <= LeastConceivableCost(space, before_[here], there)) {
        // Stop short of its end, to look round the corner there from a distance.
        kept = here + span == last ? span : span / 2;
        break;
      }
      if (const double line = AppendLine(space, before_[here], there, cost, path); line < cost) {
        saved += cost - line;
        here += span;
        kept = 0;
        break;
      }
    }
    path.insert(path.end(), before_.begin() + here + 1, before_.begin() + here + 1 + kept);
    here += kept;
  }
  return saved / cost_to_.back();
}

void Straightener::BendStretch(const Space& space, SplitMix& random, int tries, std::size_t first,
                               std::size_t last, std::vector<Cell>& path) {
  const std::size_t size_before = path.size();
  path.insert(path.end(), before_.begin() + first + 1, before_.begin() + last + 1);
  double cheapest = cost_to_[last] - cost_to_[first];
  const int steps = static_cast<int>(last - first);
  const auto stray = [&] { return static_cast<int>(random.Below(steps + 1)) - steps / 2; };
  for (; tries > 0; --tries) {
    // By turns, the middle cell moves aside or the middle half does.
    const Cell aside{stray(), stray()};
    const int inset = tries % 2 == 0 ? steps / 2 : steps / 4;
    const Cell near_knee = before_[first + inset] + aside;
    const Cell far_knee = tries % 2 == 0 ? near_knee : before_[last - inset] + aside;
    lines_.clear();
    double cost = 0;
    Cell from = before_[first];
    for (const Cell to : {near_knee, far_knee, before_[last]}) {
      if (cost < cheapest)
        cost += AppendLine(space, std::exchange(from, to), to, cheapest - cost, lines_);
    }
    if (cost >= cheapest) continue;
    cheapest = cost;
    path.resize(size_before);
    path.insert(path.end(), lines_.begin(), lines_.end());
  }
}

}  // namespace wayline::server
