// The queries about where a unit can get to: one cell, every cell within a cost, or a random one.

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "server/algorithms/pipeline/endpoints.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/frontiers.h"
#include "server/search/open_cells.h"
#include "server/search/split_mix.h"

namespace wayline::server {
namespace {

constexpr std::size_t kMaxAreaCells = std::size_t{1} << 20;

// Says whether positions can be reached from one start. Reachability settles it unless cells are
// avoided. Then a flood does, which heads for `focus` and goes only as far as the questions need.
class Reach {
 public:
  Reach(const MapView& view, const OpenCells& open, Cell start, Cell focus, SearchContext& context)
      : view_(view), open_(open), start_(start), context_(context) {
    if (!open.avoiding()) return;
    flood_.emplace(Space(view, open.rows()), context.workspace, LowestFirst(DistanceTo{focus}));
    flood_->AddSource(start);
  }
  ~Reach() { TrimAfterLongQuery(context_); }

  // `position` must be on the map. Also false if the budget refuses.
  bool Includes(Cell position) {
    if (!open_.rows().Test(position) || !view_.Reaches(start_, position)) return false;
    while (flood_ && flood_->CostTo(position) == kUnreached) {
      const std::optional<Cell> next = flood_->Peek();
      if (!next || !context_.budget.Expand()) return false;
      flood_->Close(*next);
      flood_->Expand(*next);
    }
    return true;
  }

 private:
  struct DistanceTo {
    Cell focus;
    double operator()(Cell cell, double /*cost*/) const { return SquaredDistance(cell, focus); }
  };

  const MapView& view_;
  const OpenCells& open_;
  Cell start_;
  SearchContext& context_;
  std::optional<Wave<LowestFirst<DistanceTo>>> flood_;
};

// Draws evenly from the cells of `box` that qualify. Empty if none does or the budget refuses.
template <typename Qualifies>
std::optional<Cell> DrawCell(Rect box, Qualifies qualifies, SplitMix random, Budget& budget) {
  const int count = box.width * box.height;
  const auto cell_at = [&](int i) { return Cell{box.x + i % box.width, box.y + i / box.width}; };
  constexpr int kGuesses = 256;
  for (int guess = 0; guess < kGuesses && !budget.spent(); ++guess) {
    const Cell cell = cell_at(random.Below(count));
    if (qualifies(cell)) return cell;
  }
  // So few qualify that it is quicker to look at all.
  std::optional<Cell> drawn;
  int seen = 0;
  for (int i = 0; i < count; ++i) {
    if (qualifies(cell_at(i)) && random.Below(++seen) == 0) drawn = cell_at(i);
    if (budget.spent() || !budget.Work(i % 8 == 0 ? 1 : 0)) return std::nullopt;
  }
  return drawn;
}

}  // namespace

absl::StatusOr<ReachableAnswer> Answer(const MapView& view, const ReachableQuery& query,
                                       Avoid avoid, SearchContext& context) {
  if (!view.Contains(query.goal)) return ReachableAnswer{Reason::kOutOfBounds};
  if (const Reason reason = CheckStart(view, query.start); reason != Reason::kNone) {
    return ReachableAnswer{reason};
  }
  const OpenCells open(view, avoid, query.start, context.workspace);
  if (!open.rows().Test(query.goal)) return ReachableAnswer{Reason::kGoalBlocked};
  if (Reach(view, open, query.start, query.goal, context).Includes(query.goal)) {
    return ReachableAnswer{};
  }
  if (!context.budget.interruption().ok()) return context.budget.interruption();
  return ReachableAnswer{context.budget.spent() ? Reason::kBudget : Reason::kUnreachable};
}

absl::StatusOr<AreaAnswer> Answer(const MapView& view, const AreaQuery& query, Avoid avoid,
                                  SearchContext& context) {
  AreaAnswer answer = {.reason = CheckStart(view, query.start)};
  if (answer.reason != Reason::kNone) return answer;

  const absl::Cleanup trim = [&context] { TrimAfterLongQuery(context); };
  const OpenCells open(view, avoid, query.start, context.workspace);
  Wave wave(Space(view, open.rows()).Unrounded(), context.workspace,
            CheapestWithin(query.max_cost));
  wave.AddSource(query.start);
  while (const std::optional<Cell> position = wave.Peek()) {
    if (answer.cells.size() == kMaxAreaCells) {
      return absl::InvalidArgumentError(
          fmt::format("more than {} cells, the limit for an area, lie within a cost of {}; lower "
                      "the cost or ask for a flow field",
                      kMaxAreaCells, query.max_cost));
    }
    if (!context.budget.Expand()) {
      answer.reason = Reason::kBudget;
      break;
    }
    wave.Close(*position);
    answer.cells.push_back(*position);
    answer.costs.push_back(wave.CostTo(*position));
    wave.Expand(*position);
  }
  if (!context.budget.interruption().ok()) return context.budget.interruption();
  return answer;
}

absl::StatusOr<RandomCellAnswer> Answer(const MapView& view, const RandomCellQuery& query,
                                        Avoid avoid, SearchContext& context) {
  const Cell start = query.start;
  if (const Reason reason = CheckStart(view, start); reason != Reason::kNone) {
    return RandomCellAnswer{.reason = reason};
  }
  const OpenCells open(view, avoid, start, context.workspace);
  Reach reach(view, open, start, start, context);
  const Ruler ruler(view);
  const double squared_radius = SquaredReach(query.radius);
  const auto qualifies = [&](Cell cell) {
    return ruler.SquaredGap(cell, start) <= squared_radius && reach.Includes(cell);
  };
  const Rect box = ruler.Around(start, query.radius);
  const std::optional<Cell> cell = DrawCell(box, qualifies, SplitMix(query.seed), context.budget);
  if (!context.budget.interruption().ok()) return context.budget.interruption();
  // The start itself qualifies, so only the budget can leave no cell.
  return RandomCellAnswer{cell, cell ? Reason::kNone : Reason::kBudget};
}

}  // namespace wayline::server
