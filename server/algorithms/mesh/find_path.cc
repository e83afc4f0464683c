// Takes a path query from its positions to its answer: settles its ends, answers what reachability
// can, finds the shortest route, and looks further only if dearer ground lies on that.

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include "server/algorithms/mesh/follow_ground.h"
#include "server/algorithms/mesh/mesh_paths.h"
#include "server/algorithms/mesh/mixed_costs.h"
#include "server/algorithms/mesh/polyanya.h"
#include "server/algorithms/mesh/route_costs.h"
#include "server/index/mesh_labels/mesh_labels.h"

namespace wayline::server {
namespace {

// Costs that differ only by rounding are equal.
constexpr double kCostTie = 1 + 1e-9;

// Kept by the worker, so that a query allocates nothing.
struct TripEnds {
  std::size_t bytes() const { return BytesOf(starts, goals, targets); }
  void Trim() {
    TrimList(goals);
    TrimList(targets);
  }

  std::vector<MeshEnd> starts;
  std::vector<MeshEnd> goals;       // The targets that are points.
  std::vector<MeshTarget> targets;  // At first only the others.
};

class MeshPathFinder {
 public:
  MeshPathFinder(const MeshView& view, const MeshPathOptions& options, SearchContext& context,
                 MeshPath& path)
      : view_(view),
        options_(options),
        context_(context),
        budget_(context.budget),
        path_(path),
        labels_(MeshLabels::In(context)),
        ends_(context.workspace.Get<TripEnds>()),
        expanded_before_(context.budget.expanded()) {
    ends_.starts.clear();
    ends_.goals.clear();
    ends_.targets.clear();
    path_.algorithm = "lookup";
  }

  absl::Status Find(const MeshPathQuery& query) {
    const std::optional<MeshSpot> start = view_.Locate(query.start, options_.snap_radius);
    if (!start) return Refuse(Reason::kStartBlocked);
    if (!StartAt(*start)) return budget_.interruption();
    for (int i = 0; i < std::ssize(query.goals); ++i) {
      if (!budget_.Work(4)) return budget_.interruption();
      const std::size_t targets = ends_.targets.size();
      if (query.range > 0)
        AddTargetsInRange(view_, query.goals[i], query.range, i, budget_, ends_.targets);
      if (ends_.targets.size() > targets) continue;
      if (const std::optional<MeshSpot> goal = view_.Locate(query.goals[i], options_.snap_radius)) {
        plan_->AddEnds(view_, *goal, i, ends_.goals);
      }
    }
    return FindTo(query.goals);
  }

  absl::Status Find(const MeshSpot& start, const MeshSpot& goal) {
    if (!StartAt(start)) return budget_.interruption();
    plan_->AddEnds(view_, goal, 0, ends_.goals);
    return FindTo({&goal.point, 1});
  }

 private:
  bool StartAt(const MeshSpot& start) {
    if (labels_ == nullptr) own_plan_ = Floorplan::Of(view_, budget_);
    plan_ = labels_ != nullptr ? &labels_->plan() : own_plan_.get();
    if (plan_ != nullptr) plan_->AddEnds(view_, start, 0, ends_.starts);
    return plan_ != nullptr;
  }

  absl::Status FindTo(std::span<const Point3> goals) {
    const bool any_open = !ends_.goals.empty() || !ends_.targets.empty();
    StartsReach reach(view_, ends_.starts);
    const auto out_of_reach = [&](const MeshEnd& end) {
      return !budget_.Work() || !reach.Has(end.spot.polygon);
    };
    std::erase_if(ends_.goals, out_of_reach);
    std::erase_if(ends_.targets, out_of_reach);
    if (ends_.goals.empty() && ends_.targets.empty()) {
      path_.reason = any_open ? Reason::kUnreachable : Reason::kGoalBlocked;
      if (!options_.partial) return Refuse(path_.reason);
      const std::optional<MeshEnd> nearest = NearestReachable(view_, ends_.starts, goals, budget_);
      if (!nearest) return Refuse(path_.reason);
      plan_->AddEnds(view_, nearest->spot, nearest->index, ends_.goals);
    }
    if (absl::Status status = Search(); !status.ok()) return status;
    return Finish();
  }

  // Leaves the path without points if it has no part that is wanted.
  absl::Status Search() {
    const bool by_labels = labels_ != nullptr && ends_.targets.empty();
    for (const MeshEnd& goal : ends_.goals) ends_.targets.push_back({goal});
    SortByPolygon(ends_.targets);
    const MeshTrip trip = {view_, *plan_, ends_.starts, ends_.targets};
    const bool bounded = options_.max_cost > 0 && !options_.partial;
    const double max_length =
        bounded ? options_.max_cost * kCostTie / view_.cheapest_cost() + kMeshEpsilon : HUGE_VAL;

    path_.algorithm = by_labels ? MeshLabels::kName : "polyanya";
    const MeshEnd* goal =
        by_labels ? labels_->FindShortest(view_, ends_.starts, ends_.goals, context_, path_)
                  : SearchShortest(trip, max_length, context_, path_);
    path_.cost = CostOfRoute(view_, path_, budget_);
    if (goal != nullptr) {
      path_.goal_index = goal->index;
      // No route is shorter, and no ground is cheaper.
      const double least = view_.uniform() ? path_.cost : LeastCostOf(view_, path_);
      if (path_.cost > least * kCostTie) CheapenOnMixedCosts(trip, context_, path_);
      path_.optimal = path_.cost <= least * kCostTie;
    } else if (budget_.spent()) {
      path_.reason = Reason::kBudget;
      path_.goal_index = NearestTarget(path_.points.back().at()).index;
    } else if (bounded && !by_labels) {
      path_.reason = Reason::kMaxCost;
    }
    if (!budget_.interruption().ok()) return budget_.interruption();
    if (!std::isfinite(path_.cost) ||
        (goal == nullptr && !budget_.spent() && path_.reason != Reason::kMaxCost)) {
      return absl::InternalError("the search lost a way that the mesh has; please report this");
    }
    return absl::OkStatus();
  }

  const MeshTarget& NearestTarget(Point2 point) const {
    return *std::ranges::min_element(ends_.targets, {}, [&](const MeshTarget& target) {
      return Distance(point, target.inside);
    });
  }

  absl::Status Finish() {
    path_.expanded = budget_.expanded() - expanded_before_;
    const bool too_dear = options_.max_cost > 0 && path_.cost > options_.max_cost * kCostTie;
    if (too_dear && path_.reason == Reason::kNone) path_.reason = Reason::kMaxCost;
    if (path_.reason != Reason::kNone && !options_.partial) return Refuse(path_.reason);
    if (too_dear) {
      CutAtCost(view_, options_.max_cost, budget_, path_);
      path_.cost = CostOfRoute(view_, path_, budget_);
    }
    path_.outcome = path_.reason == Reason::kNone ? Outcome::kFound : Outcome::kPartial;
    path_.optimal &= path_.outcome == Outcome::kFound;
    if (options_.follow_ground) FollowGround(view_, budget_, path_);
    return budget_.interruption();
  }

  absl::Status Refuse(Reason reason) {
    const std::string_view algorithm = path_.algorithm;
    path_.Clear();
    path_.reason = reason;
    path_.algorithm = algorithm;
    path_.expanded = budget_.expanded() - expanded_before_;
    return budget_.interruption();
  }

  const MeshView& view_;
  const MeshPathOptions& options_;
  SearchContext& context_;
  Budget& budget_;
  MeshPath& path_;
  const MeshLabels* const labels_;
  TripEnds& ends_;
  const std::uint64_t expanded_before_;
  std::shared_ptr<const Floorplan> own_plan_;
  const Floorplan* plan_ = nullptr;
};

absl::Status CheckPathQuery(const MeshPathOptions& options, const MeshPathQuery& query) {
  if (query.goals.empty()) return absl::InvalidArgumentError("the path query has no goal");
  absl::Status status = CheckPoint(query.start, "the start");
  for (const Point3& goal : query.goals) status.Update(CheckPoint(goal, "a goal"));
  status.Update(CheckMeshLength(query.range, "the range"));
  status.Update(CheckMeshLength(options.snap_radius, "the snap radius"));
  status.Update(CheckMeshLength(options.max_cost, "max_cost"));
  return status;
}

}  // namespace

absl::Status FindMeshPath(const MeshView& view, const MeshPathOptions& options,
                          const MeshPathQuery& query, SearchContext& context, MeshPath& path) {
  path.Clear();
  if (absl::Status status = CheckPathQuery(options, query); !status.ok()) return status;
  return MeshPathFinder(view, options, context, path).Find(query);
}

absl::Status FindMeshPath(const MeshView& view, const MeshPathOptions& options,
                          const MeshSpot& start, const MeshSpot& goal, SearchContext& context,
                          MeshPath& path) {
  path.Clear();
  return MeshPathFinder(view, options, context, path).Find(start, goal);
}

}  // namespace wayline::server
