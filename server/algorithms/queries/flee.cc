#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "server/algorithms/paths/heuristic_param.h"
#include "server/algorithms/pipeline/endpoints.h"
#include "server/algorithms/pipeline/finish_path.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/best_first.h"
#include "server/search/cell_tree.h"
#include "server/search/open_cells.h"

namespace wayline::server {
namespace {

// The Target of a flight: any position where all of the unit is far enough from every threat.
class Safety {
 public:
  Safety(const MapView& view, const FleeQuery& query, Cell start, Heuristic heuristic)
      : threats_(query.threats, view.unit_size() - 1),
        distance_(query.distance),
        // An absurd distance would drown the costs that the estimate is added to.
        aim_(std::min(distance_, Clearance(start) + 2.0 * kLargestMapSide)),
        metric_(heuristic, view) {}

  bool Arrived(Cell position) const { return Clearance(position) >= distance_; }
  double Remoteness(Cell position) const { return -Clearance(position); }
  double Estimate(Cell position) const {
    return metric_(std::max(0.0, aim_ - Clearance(position)), 0);
  }
  static std::int64_t sight_work() { return 0; }

 private:
  double Clearance(Cell position) const {
    return std::sqrt(threats_.Least(position, CellTree::kSquared));
  }

  CellTree threats_;
  double distance_;
  double aim_;
  Metric metric_;
};

absl::Status CheckCanFlee(const Plan& plan) {
  const std::string_view name = plan.algorithm->name;
  if (name != "auto" && name != "astar" && name != "dijkstra") {
    return absl::UnimplementedError(
        fmt::format("{} does not support flee queries; use auto, astar or dijkstra", name));
  }
  if (name == "astar" &&
      NamedHeuristic(plan.params).value_or(Heuristic::kEuclidean) != Heuristic::kEuclidean) {
    return absl::UnimplementedError("a flee query supports only the heuristics auto and euclidean");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Flee(const MapView& view, const Plan& plan, const FleeQuery& query, Avoid avoid,
                  SearchContext& context, SearchResult& result) {
  result.Clear();
  if (absl::Status status = CheckCanFlee(plan); !status.ok()) return status;
  const bool informed = plan.algorithm->name != "dijkstra";
  result.algorithm = informed ? "astar" : "dijkstra";

  const OpenCells open(view, avoid, query.start, context.workspace);
  Cell start = query.start;
  if (view.Contains(start)) {
    start = Snap(view, open.rows(), start, plan.options.snap_radius, start, context.budget);
  }
  result.reason = CheckStart(view, start);
  if (result.reason == Reason::kNone) {
    const Problem problem = {.view = view,
                             .rows = open.rows(),
                             .columns = open.columns(),
                             .avoiding = open.avoiding(),
                             .start = start,
                             .options = plan.options};
    const Safety safety(view, query, start, informed ? Heuristic::kEuclidean : Heuristic::kZero);
    const LowestFirst frontier(
        [&safety](Cell position, double cost) { return cost + safety.Estimate(position); });
    BestFirst(problem, safety, frontier, context, result);
    result.optimal = true;
  }
  return FinishPath(view, open.rows(), plan.options, context, result);
}

}  // namespace wayline::server
