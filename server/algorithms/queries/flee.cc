#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "server/algorithms/pipeline/endpoints.h"
#include "server/algorithms/pipeline/finish_path.h"
#include "server/algorithms/queries/queries.h"
#include "server/algorithms/registry.h"
#include "server/search/best_first.h"
#include "server/search/cell_tree.h"
#include "server/search/open_cells.h"
#include "server/search/ruler.h"
#include "server/search/turning_search.h"

namespace wayline::server {
namespace {

// The Target of a flight: any position where all of the unit is far enough from every threat.
class Safety {
 public:
  Safety(const MapView& view, const FleeQuery& query, Cell start, Heuristic heuristic)
      : ruler_(view, Ruler::From::kNearestCoveredCell),
        threats_(ruler_.chart(), query.threats),
        distance_(query.distance),
        // An absurd distance would drown the costs that the estimate is added to.
        aim_(std::min(distance_, Clearance(start) + 2.0 * kLargestMapSide)),
        // Any link may lead to safety at once.
        metric_(view.has_links() ? Heuristic::kZero : heuristic, view) {}

  bool Arrived(Cell position) const { return Clearance(position) >= distance_; }
  double Remoteness(Cell position) const { return -Clearance(position); }
  double Estimate(Cell position) const {
    return metric_.Along(std::max(0.0, aim_ - Clearance(position)));
  }
  static std::int64_t sight_work() { return 0; }

 private:
  double Clearance(Cell position) const {
    return std::sqrt(threats_.Least(ruler_.BoxAt(position), ruler_));
  }

  Ruler ruler_;
  CellTree threats_;
  double distance_;
  double aim_;
  Metric metric_;
};

absl::StatusOr<Heuristic> HeuristicToFleeBy(const Plan& plan) {
  if (plan.algorithm->flee != nullptr) return plan.algorithm->flee(plan.params);
  std::vector<std::string_view> able;
  for (const AlgorithmSpec& spec : AllAlgorithms()) {
    if (spec.flee != nullptr) able.push_back(spec.name);
  }
  return absl::UnimplementedError(fmt::format("{} does not support flee queries; use one of {}",
                                              plan.algorithm->name, fmt::join(able, ", ")));
}

}  // namespace

absl::Status Flee(const MapView& view, const Plan& plan, const FleeQuery& query, Avoid avoid,
                  SearchContext& context, SearchResult& result) {
  result.Clear();
  const absl::StatusOr<Heuristic> heuristic = HeuristicToFleeBy(plan);
  if (!heuristic.ok()) return heuristic.status();
  result.algorithm = *heuristic == Heuristic::kZero ? "dijkstra" : "astar";

  const OpenCells open(view, avoid, query.start, context.workspace);
  const Space space(view, open.rows());
  Cell start = query.start;
  if (view.Contains(start)) {
    start = Snap(space, start, plan.options.snap_radius, start, Side::kForward, context.budget);
  }
  result.reason = CheckStart(view, start);
  if (result.reason == Reason::kNone) {
    const Problem problem = {.view = view,
                             .rows = open.rows(),
                             .columns = open.columns(),
                             .avoiding = open.avoiding(),
                             .start = start,
                             .options = plan.options};
    const Safety safety(view, query, start, *heuristic);
    const LowestFirst frontier(
        [&safety](Cell position, double cost) { return cost + safety.Estimate(position); });
    if (plan.options.turn_cost > 0) {
      TurningSearch(problem, safety, context, result).Run();
    } else {
      BestFirst(problem, safety, frontier, context, result);
    }
    result.optimal = true;
  }
  return FinishPath(space, plan.options, context, result);
}

}  // namespace wayline::server
