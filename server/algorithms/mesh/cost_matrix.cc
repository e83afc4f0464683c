// The cost from each start to each goal. On one cost it comes from labels, or else from one search
// for each start. Mixed costs take a search for each pair.

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "server/algorithms/armies/assignment.h"
#include "server/algorithms/mesh/mesh_paths.h"
#include "server/algorithms/mesh/polyanya.h"
#include "server/index/mesh_labels/mesh_labels.h"

namespace wayline::server {
namespace {

// The table, the assignment's copy of it, and the merged labels of its goals.
constexpr std::size_t kMatrixBytesPerEntry = 2 * sizeof(double);
constexpr std::size_t kMatrixBytesPerGoal = 16 << 10;

class MeshMatrixFiller {
 public:
  // Every cost is infinite to begin with.
  MeshMatrixFiller(const MeshView& view, double snap_radius, const MeshMatrixQuery& query,
                   SearchContext& context, std::span<double> costs)
      : view_(view), snap_radius_(snap_radius), query_(query), context_(context), costs_(costs) {}

  absl::Status Run() {
    if (!view_.uniform()) return SearchEachPair();
    const std::shared_ptr<const Floorplan> plan = Floorplan::Of(view_, context_.budget);
    if (plan == nullptr) return context_.budget.interruption();
    const std::vector<MeshEnd> starts = EndsAt(*plan, query_.starts);
    const std::vector<MeshEnd> goals = EndsAt(*plan, query_.goals);
    if (const MeshLabels* labels = MeshLabels::In(context_)) {
      labels->FindLengths(starts, goals, query_.goals.size(), context_, costs_);
    } else {
      SearchEachRow(*plan, starts, goals);
    }
    for (double& cost : costs_) cost *= view_.cheapest_cost();
    return context_.budget.interruption();
  }

 private:
  bool Stopped() const { return context_.budget.spent() || !context_.budget.interruption().ok(); }

  std::vector<MeshEnd> EndsAt(const Floorplan& plan, std::span<const Point3> positions) const {
    std::vector<MeshEnd> ends;
    for (int i = 0; i < std::ssize(positions) && context_.budget.Work(4); ++i) {
      if (const auto spot = view_.Locate(positions[i], snap_radius_))
        plan.AddEnds(view_, *spot, i, ends);
    }
    return ends;
  }

  void SearchEachRow(const Floorplan& plan, std::span<const MeshEnd> starts,
                     std::span<const MeshEnd> goals) {
    const std::size_t columns = query_.goals.size();
    std::vector<MeshTarget> targets;
    while (!starts.empty() && !Stopped() && context_.budget.Work(1 + goals.size())) {
      std::size_t count = 1;
      while (count < starts.size() && starts[count].index == starts[0].index) ++count;
      const std::span<const MeshEnd> row = starts.first(count);
      starts = starts.subspan(count);
      targets.clear();
      StartsReach reach(view_, row);
      for (const MeshEnd& goal : goals) {
        if (reach.Has(goal.spot.polygon)) targets.push_back({goal});
      }
      if (targets.empty()) continue;
      SortByPolygon(targets);
      SearchLengths({view_, plan, row, targets}, context_,
                    costs_.subspan(row[0].index * columns, columns));
    }
  }

  absl::Status SearchEachPair() {
    MeshPath path;
    for (std::size_t i = 0; i < costs_.size() && !Stopped(); ++i) {
      const MeshPathQuery pair = {query_.starts[i / query_.goals.size()],
                                  {query_.goals[i % query_.goals.size()]}};
      absl::Status status =
          FindMeshPath(view_, {.snap_radius = snap_radius_}, pair, context_, path);
      if (!status.ok()) return status;
      if (path.outcome == Outcome::kFound) costs_[i] = path.cost;
      if (!context_.budget.Work(16)) break;
    }
    return context_.budget.interruption();
  }

  const MeshView& view_;
  const double snap_radius_;
  const MeshMatrixQuery& query_;
  SearchContext& context_;
  const std::span<double> costs_;
};

}  // namespace

absl::StatusOr<MatrixAnswer> FindMeshCosts(const MeshView& view, const MeshPathOptions& options,
                                           const MeshMatrixQuery& query, SearchContext& context) {
  const std::size_t starts = query.starts.size();
  const std::size_t goals = query.goals.size();
  if (starts == 0 || goals == 0) {
    return absl::InvalidArgumentError("a matrix needs at least one start and one goal");
  }
  absl::Status status = CheckMeshLength(options.snap_radius, "the snap radius");
  for (const Point3& start : query.starts) status.Update(CheckPoint(start, "a start"));
  for (const Point3& goal : query.goals) status.Update(CheckPoint(goal, "a goal"));
  if (!status.ok()) return status;
  Budget& budget = context.budget;
  if (!budget.Reserve(starts * goals * kMatrixBytesPerEntry + goals * kMatrixBytesPerGoal)) {
    return budget.interruption();
  }

  MatrixAnswer answer = {.costs = std::vector(starts * goals, HUGE_VAL)};
  status = MeshMatrixFiller(view, options.snap_radius, query, context, answer.costs).Run();
  if (!status.ok()) return status;
  if (budget.spent()) {
    return absl::InvalidArgumentError(
        "the group's max_expansions ran out before the matrix was whole; ask for the matrix in a "
        "group without that limit");
  }
  if (query.assign) answer.assignment = AssignCheapest(answer.costs, starts, goals, budget);
  if (!budget.interruption().ok()) return budget.interruption();
  if (query.omit_costs) answer.costs = {};
  return answer;
}

}  // namespace wayline::server
