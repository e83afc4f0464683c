#include "server/algorithms/paths/auto/cut_off.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "server/search/goal_set.h"

namespace wayline::server {
namespace {

// Each run is measured against each goal.
constexpr std::size_t kMaxGoalsMeasured = 64;

// Open positions from `first` to `last` in one row, with a blocked one at each end.
struct OpenRun {
  int y;
  int first;
  int last;
};

struct FillScratch {
  void Trim() {
    TrimList(runs);
    if (reached.bytes() > std::size_t{4} << 20) reached = {};
  }
  std::size_t bytes() const { return reached.bytes() + BytesOf(runs); }

  BitGrid reached;
  std::vector<OpenRun> runs;  // All that are reached.
  std::vector<Cell> nearest;
};

// The bits of a word that stand for the cells from `first` to `last`.
std::uint64_t MaskOf(int word, int first, int last) {
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  return (word == first >> 6 ? kAll << (first & 63) : kAll) &
         (word == last >> 6 ? kAll >> (63 - (last & 63)) : kAll);
}

class RunFill {
 public:
  RunFill(const Problem& problem, FillScratch& scratch)
      : problem_(problem), reached_(scratch.reached), runs_(scratch.runs) {
    reached_ = BitGrid(problem.view.width(), problem.view.height());
    runs_.clear();
  }

  // False if the budget refuses.
  bool Spread(Budget& budget) {
    // Any other diagonal step could be made as two straight ones.
    const int slant = problem_.view.diagonal() == Diagonal::kAlways ? 1 : 0;
    Reach(problem_.start);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (!budget.Work()) return false;
      const OpenRun run = runs_[i];
      ReachAll(run.y - 1, run.first - slant, run.last + slant);
      ReachAll(run.y + 1, run.first - slant, run.last + slant);
      if (problem_.view.has_links()) FollowLinks(run);
    }
    return true;
  }

 private:
  // Adds the run through an open position that has not been reached.
  void Reach(Cell position) {
    const std::uint64_t* open = problem_.rows.Row(position.y);
    int word = position.x >> 6;
    std::uint64_t walls = ~open[word] & MaskOf(word, word * 64, position.x);
    while (walls == 0) walls = ~open[--word];
    const int first = word * 64 + 64 - std::countl_zero(walls);
    word = position.x >> 6;
    walls = ~open[word] & MaskOf(word, position.x, word * 64 + 63);
    while (walls == 0) walls = ~open[++word];
    const int last = word * 64 + std::countr_zero(walls) - 1;
    for (word = first >> 6; word <= last >> 6; ++word) {
      reached_.Row(position.y)[word] |= MaskOf(word, first, last);
    }
    runs_.push_back({position.y, first, last});
  }

  void ReachAll(int y, int first, int last) {
    for (int word = first >> 6; word <= last >> 6; ++word) {
      const std::uint64_t open = problem_.rows.Row(y)[word] & MaskOf(word, first, last);
      while (const std::uint64_t fresh = open & ~reached_.Row(y)[word]) {
        Reach({word * 64 + std::countr_zero(fresh), y});
      }
    }
  }

  void FollowLinks(OpenRun run) {
    const std::span<const Hop> hops = problem_.view.hops().all();
    auto hop = std::ranges::lower_bound(hops, PackedCell({run.first, run.y}), {},
                                        [](const Hop& each) { return PackedCell(each.from); });
    for (; hop != hops.end() && hop->from.y == run.y && hop->from.x <= run.last; ++hop) {
      if (problem_.rows.Test(hop->to) && !reached_.Test(hop->to)) Reach(hop->to);
    }
  }

  const Problem& problem_;
  BitGrid& reached_;
  std::vector<OpenRun>& runs_;
};

void ListNearest(const Problem& problem, FillScratch& scratch) {
  const GoalSet goals(problem, Heuristic::kZero);
  const int extent = problem.view.unit_size() - 1;
  double least = std::numeric_limits<double>::max();  // Another floor is infinitely remote.
  for (const OpenRun& run : scratch.runs) {
    for (const Cell goal : problem.goals) {
      const double rows_away = std::max({0, run.y - goal.y, goal.y - run.y - extent});
      if (rows_away * rows_away > least || !problem.view.floors().SameFloor(goal, {0, run.y}))
        continue;
      const int last = std::clamp(goal.x, run.first, run.last);
      for (int x = std::clamp(goal.x - extent, run.first, run.last); x <= last; ++x) {
        const double remoteness = goals.Remoteness({x, run.y});
        if (remoteness < least) scratch.nearest.clear();
        if (remoteness <= least) scratch.nearest.push_back({x, run.y});
        least = std::min(least, remoteness);
      }
    }
  }
}

// Whether any of `arrivals` is reached. Empty if that cannot be told.
std::optional<bool> FillToward(const Problem& problem, std::span<const Cell> arrivals,
                               Budget& budget, FillScratch& scratch) {
  if (problem.view.lattice().hex() || !RunFill(problem, scratch).Spread(budget))
    return std::nullopt;
  return std::ranges::any_of(arrivals, [&](Cell arrival) { return scratch.reached.Test(arrival); });
}

}  // namespace

bool IsCutOff(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context) {
  auto& scratch = context.workspace.Get<FillScratch>();
  return !FillToward(problem, arrivals, context.budget, scratch).value_or(true);
}

std::optional<std::span<const Cell>> NearestIfCutOff(const Problem& problem,
                                                     std::span<const Cell> arrivals,
                                                     SearchContext& context) {
  if (problem.goals.size() > kMaxGoalsMeasured) return std::nullopt;
  auto& scratch = context.workspace.Get<FillScratch>();
  const std::optional<bool> reached = FillToward(problem, arrivals, context.budget, scratch);
  if (!reached) return std::nullopt;
  scratch.nearest.clear();
  if (!*reached) {
    ListNearest(problem, scratch);
    if (scratch.nearest.empty()) scratch.nearest.push_back(problem.start);
  }
  return scratch.nearest;
}

}  // namespace wayline::server
