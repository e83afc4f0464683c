#include "server/algorithms/paths/jps/jps.h"

#include <algorithm>

#include "server/algorithms/paths/astar.h"
#include "server/algorithms/paths/auto/arrivals.h"
#include "server/algorithms/paths/jps/jump_scan.h"
#include "server/algorithms/paths/jps/jump_search.h"
#include "server/algorithms/specs.h"
#include "server/spaces/square/clear_run.h"

namespace wayline::server {
namespace {

template <bool Diagonals>
struct PointTarget {
  static constexpr bool kIsPoint = true;
  std::uint64_t Estimate(Cell position) const { return OpenLength<Diagonals>(position, goal); }
  bool Contains(Cell position) const { return position == goal; }

  Cell goal;
};

// A worker's bitmaps of one query's arrivals, as large as the largest map so far.
class ArrivalMarks {
 public:
  // Unmarks the last query's.
  void Mark(const MapView& view, std::span<const Cell> arrivals) {
    SetAll(false);
    if (view.width() > rows_.width() || view.height() > rows_.height()) {
      rows_ =
          BitGrid(std::max(view.width(), rows_.width()), std::max(view.height(), rows_.height()));
      columns_ = BitGrid(rows_.height(), rows_.width());
    }
    marked_.assign(arrivals.begin(), arrivals.end());
    SetAll(true);
  }

  bool Contains(Cell position) const { return rows_.Test(position); }
  std::size_t bytes() const { return rows_.bytes() + columns_.bytes() + BytesOf(marked_); }

  // The steps to the first mark that way, or 0 if there is none within `reach`.
  template <int Direction>
  int StepsToMark(Cell from, int reach) const {
    constexpr Cell kStep = kSteps[Direction];
    const std::uint64_t* line = kStep.y == 0 ? rows_.Row(from.y) : columns_.Row(from.x);
    const int origin = kStep.y == 0 ? from.x : from.y;
    constexpr bool kForward = kStep.x + kStep.y > 0;
    for (int steps = 1; steps <= reach;) {
      const int at = kForward ? origin + steps : origin - steps;
      const int skip = kForward ? at & 63 : 63 - (at & 63);
      const std::uint64_t ahead = kForward ? line[at >> 6] >> skip : line[at >> 6] << skip;
      if (ahead != 0) {
        steps += kForward ? std::countr_zero(ahead) : std::countl_zero(ahead);
        return steps <= reach ? steps : 0;
      }
      steps += 64 - skip;
    }
    return 0;
  }

 private:
  void SetAll(bool marked) {
    for (const Cell cell : marked_) {
      rows_.Set(cell, marked);
      columns_.Set({cell.y, cell.x}, marked);
    }
  }

  BitGrid rows_;
  BitGrid columns_;
  std::vector<Cell> marked_;
};

// Also stops at each arrival.
class MarkJumper : public BitJumper {
 public:
  MarkJumper(const Problem& problem, const ArrivalMarks& marks)
      : BitJumper(problem.rows, problem.columns), marks_(marks) {}

  template <int Direction>
  int Straight(Cell from) const {
    const int jump = BitJumper::Straight<Direction>(from);
    const int to_mark = marks_.StepsToMark<Direction>(from, std::abs(jump));
    return to_mark > 0 ? to_mark : jump;
  }

 private:
  const ArrivalMarks& marks_;
};

struct MarkedTarget {
  static constexpr bool kIsPoint = false;
  std::uint64_t Estimate(Cell position) const { return goals.Estimate(position) * length_per_cost; }
  bool Contains(Cell position) const { return marks.Contains(position); }

  const ArrivalMarks& marks;
  const GoalSet& goals;
  double length_per_cost;
};

template <bool Diagonals>
void SearchToPoint(const Problem& problem, Cell goal, SearchContext& context,
                   SearchResult& result) {
  if (IsElbowClear<Diagonals>(problem.rows, problem.columns, problem.start, goal) &&
      context.budget.Expand()) {
    result.outcome = Outcome::kFound;
    result.optimal = true;
    result.path.assign({problem.start, Elbow<Diagonals>(problem.start, goal), goal});
    WithTracer(problem.options, result, [&](auto tracer) {
      for (const Cell end : {problem.start, goal}) {
        tracer.Record(end, TraceEvent::kOpened);
        tracer.Record(end, TraceEvent::kClosed);
      }
    });
    return;
  }
  const BitJumper jumper(problem.rows, problem.columns);
  JumpSearch<Diagonals, BitJumper, PointTarget<Diagonals>>(problem, jumper, {goal}, context, result)
      .Run();
}

template <bool Diagonals>
void SearchToNearest(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                     SearchResult& result) {
  if (arrivals.size() == 1) {
    return SearchToPoint<Diagonals>(problem, arrivals[0], context, result);
  }
  auto& marks = context.workspace.Get<ArrivalMarks>();
  marks.Mark(problem.view, arrivals);
  const GoalSet goals(problem);
  // A little under, since step costs and step lengths round √2 differently.
  const double length_per_cost =
      (1 - 1e-7) * kStraightLength / problem.view.cheapest_step().straight;
  JumpSearch<Diagonals, MarkJumper, MarkedTarget>(problem, MarkJumper(problem, marks),
                                                  {marks, goals, length_per_cost}, context, result)
      .Run();
}

void SearchJps(const Problem& problem, const Params& /*params*/, SearchContext& context,
               SearchResult& result) {
  const auto arrivals = ListArrivals(problem, context);
  if (arrivals && !arrivals->empty()) {
    SearchJumpPoints(problem, *arrivals, context, result);
    if (result.reason != Reason::kUnreachable || !problem.options.partial) return;
    result.Clear();
  }
  result.algorithm = "astar";
  SearchAStar(problem, context, result);
}

}  // namespace

void SearchJumpPoints(const Problem& problem, std::span<const Cell> arrivals,
                      SearchContext& context, SearchResult& result) {
  if (problem.view.diagonal() == Diagonal::kNone) {
    SearchToNearest<false>(problem, arrivals, context, result);
  } else {
    SearchToNearest<true>(problem, arrivals, context, result);
  }
}

AlgorithmSpec JpsSpec() {
  return {.name = "jps",
          .summary = "Jump point search: A* that skips open ground, with no preprocessing.",
          .guarantee = "The cheapest path, where all terrain costs the same.",
          .optimal = true,
          .supports = {.weighted_terrain = false,
                       .loose_diagonals = false,
                       .hexes = false,
                       .links = false},
          .search = SearchJps};
}

}  // namespace wayline::server
