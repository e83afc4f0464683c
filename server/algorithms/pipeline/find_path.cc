#include "server/algorithms/pipeline/find_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "server/algorithms/pipeline/endpoints.h"
#include "server/algorithms/pipeline/finish_path.h"
#include "server/algorithms/registry.h"
#include "server/search/goal_set.h"
#include "server/search/open_cells.h"

namespace wayline::server {
namespace {

// What the query needs and the algorithm lacks, or null.
const char* MissingSupport(const MapView& view, const Plan& plan, const PathQuery& query) {
  const Support& supports = plan.algorithm->supports;
  if (!supports.hexes && view.lattice().hex()) return "hexes";
  if (!supports.links && view.has_links()) return "links";
  if (!supports.weighted_terrain && !view.uniform()) return "terrains of different costs";
  if (!supports.loose_diagonals && view.diagonal() > Diagonal::kStrict) {
    return "the diagonal rules one-side and always";
  }
  if (!supports.four_way && view.diagonal() == Diagonal::kNone) return "the diagonal rule none";
  if (!supports.several_goals && query.goals.size() > 1) return "several goals";
  if (!supports.range && query.range > 0) return "an arrival range";
  if (!supports.partial && plan.options.partial) return "partial paths";
  if (!supports.trace && plan.options.max_trace_events > 0) return "a trace";
  if (!supports.turn_cost && plan.options.turn_cost > 0) return "a turn cost";
  return nullptr;
}

// The goals that a search is given. Kept by the worker, so that a query allocates nothing.
struct GoalList {
  std::vector<Cell> cells;
  std::vector<int> indexes;  // Into the query's goals.

  template <typename Keep>
  void Filter(Keep keep) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!keep(cells[i])) continue;
      cells[kept] = cells[i];
      indexes[kept++] = indexes[i];
    }
    cells.resize(kept);
    indexes.resize(kept);
  }
};

// Takes a query as far as an algorithm's own result: settles its ends, answers what the regions
// can, and searches for the rest.
class PathFinder {
 public:
  PathFinder(const MapView& view, const Plan& plan, const PathQuery& query, const OpenCells& open,
             SearchContext& context, SearchResult& result)
      : view_(view),
        plan_(plan),
        query_(query),
        open_(open),
        sight_(view.for_sight(), query.require_sight ? open.avoided() : Avoid(), query.start,
               context.workspace),
        context_(context),
        result_(result),
        goals_(context.workspace.Get<GoalList>()),
        start_(query.start) {}

  void Run() {
    if (const Reason reason = SettleEnds(); reason != Reason::kNone) return Refuse(reason);
    if (query_.range > 0) {
      FindWithinRange();
    } else {
      FindExactly();
    }
    if (result_.outcome == Outcome::kNone || result_.path.empty()) return;
    const int nearest =
        goals_.cells.size() == 1
            ? 0
            : GoalSet(WholeProblem(), Heuristic::kZero).GoalIndex(result_.path.back());
    result_.goal_index = goals_.indexes[nearest];
  }

 private:
  Reason SettleEnds() {
    goals_.cells.clear();
    goals_.indexes.clear();
    for (std::size_t i = 0; i < query_.goals.size(); ++i) {
      if (!view_.Contains(query_.goals[i])) continue;
      goals_.cells.push_back(query_.goals[i]);
      goals_.indexes.push_back(i);
    }
    if (!view_.Contains(start_) || goals_.cells.empty()) return Reason::kOutOfBounds;
    if (const int radius = plan_.options.snap_radius; radius > 0) {
      start_ = Snap(space(), start_, radius, goals_.cells[0], Side::kForward, context_.budget);
      for (Cell& goal : goals_.cells) {
        goal = Snap(space(), goal, radius, start_, Side::kBackward, context_.budget);
      }
    }
    return open_.rows().Test(start_) ? Reason::kNone : Reason::kStartBlocked;
  }

  void FindExactly() {
    const auto is_open = [&](Cell goal) { return open_.rows().Test(goal); };
    const auto in_region = [&](Cell goal) { return InRegion(goal); };
    if (std::ranges::find(goals_.cells, start_) != goals_.cells.end()) return Arrive();
    if (std::ranges::none_of(goals_.cells, in_region)) {
      const bool any_open = std::ranges::any_of(goals_.cells, is_open);
      const Reason reason = any_open ? Reason::kUnreachable : Reason::kGoalBlocked;
      if (!plan_.options.partial) return Refuse(reason);
      return Approach(NearestPositions(), reason);
    }
    // If avoided cells cut the way, a partial path may end beside any of the goals.
    const bool all_count = plan_.options.partial && open_.avoiding();
    if (goals_.cells.size() > 1 && !all_count) goals_.Filter(in_region);
    Search(WholeProblem());
  }

  void FindWithinRange() {
    const Problem problem = WholeProblem();
    const GoalSet goals(problem, Heuristic::kZero);
    if (goals.Arrived(start_)) return Arrive();
    if (std::ranges::none_of(goals_.cells, [&](Cell goal) { return InRegion(goal); })) {
      const std::vector<Cell> nearest = NearestPositions();
      if (!nearest.empty() && goals.Remoteness(nearest[0]) > SquaredReach(query_.range)) {
        if (!plan_.options.partial) return Refuse(Reason::kUnreachable);
        return Approach(nearest, Reason::kUnreachable);
      }
    }
    Search(problem);
  }

  // Finds a partial path when no arrival is possible. Knowing where it ends spares a flood of the
  // whole region.
  void Approach(const std::vector<Cell>& nearest, Reason reason) {
    const AlgorithmSpec& algorithm = *plan_.algorithm;
    if (nearest.empty() || open_.avoiding() || !algorithm.complete ||
        (nearest.size() > 1 && !algorithm.supports.several_goals)) {
      Search(WholeProblem());
    } else if (std::ranges::find(nearest, start_) != nearest.end()) {
      Stay(reason);
    } else {
      Search(ProblemFor(nearest, 0));
    }
    if (result_.outcome == Outcome::kFound) result_.outcome = Outcome::kPartial;
    if (result_.reason != Reason::kBudget) result_.reason = reason;
  }

  bool InRegion(Cell goal) const { return open_.rows().Test(goal) && view_.Reaches(start_, goal); }

  std::vector<Cell> NearestPositions() const {
    const Problem problem = WholeProblem();
    return NearestInRegion(problem, GoalSet(problem, Heuristic::kZero), context_.budget);
  }

  Space space() const { return {view_, open_.rows()}; }
  Problem WholeProblem() const { return ProblemFor(goals_.cells, query_.range); }
  Problem ProblemFor(std::span<const Cell> goals, double range) const {
    return {.view = view_,
            .rows = open_.rows(),
            .columns = open_.columns(),
            .avoiding = open_.avoiding(),
            .avoided = open_.avoided(),
            .start = start_,
            .goals = goals,
            .range = range,
            .require_sight = query_.require_sight && range > 0,
            .seed = query_.seed,
            .options = plan_.options,
            .passable_cells = &sight_.passable_cells()};
  }

  void Search(const Problem& problem) {
    const PathOptions& options = plan_.options;
    if (options.max_cost > 0 && !options.partial && plan_.algorithm->optimal &&
        GoalSet(problem).Estimate(start_) > options.max_cost * (1 + 1e-6)) {
      return Refuse(Reason::kMaxCost);  // The margin covers the rounding of prices.
    }
    result_.algorithm = plan_.algorithm->name;
    plan_.algorithm->search(problem, plan_.params, context_, result_);
    // Such a search takes a link to save steps, even where a run between its ends is cheaper.
    if (plan_.algorithm->fewest_steps) NameLinks(space(), result_, /*max_steps=*/1);
  }

  // The start is an arrival. A walking method's seeker still has to learn that its trail ends here.
  void Arrive() {
    if (plan_.algorithm->complete || !plan_.algorithm->stateful || context_.seeker == nullptr) {
      return Stay(Reason::kNone);
    }
    Search(WholeProblem());
  }

  // These two answer without a search.
  void Refuse(Reason reason) {
    result_.algorithm = plan_.algorithm->chooses_method ? "lookup" : plan_.algorithm->name;
    result_.reason = reason;
  }
  void Stay(Reason reason) {
    Refuse(reason);
    result_.outcome = reason == Reason::kNone ? Outcome::kFound : Outcome::kPartial;
    result_.optimal = plan_.algorithm->optimal;
    result_.path.push_back(start_);
  }

  const MapView& view_;
  const Plan& plan_;
  const PathQuery& query_;
  const OpenCells& open_;
  const OpenCells sight_;
  SearchContext& context_;
  SearchResult& result_;
  GoalList& goals_;
  Cell start_;
};

}  // namespace

absl::StatusOr<Plan> Plan::Create(std::string_view algorithm,
                                  const std::map<std::string, std::string>& params,
                                  const PathOptions& options) {
  const absl::StatusOr<const AlgorithmSpec*> spec =
      FindAlgorithm(algorithm.empty() ? DefaultAlgorithm().name : algorithm);
  if (!spec.ok()) return spec.status();
  absl::StatusOr<Params> checked = Params::Parse((*spec)->name, (*spec)->params, params);
  if (!checked.ok()) return checked.status();
  if (options.smooth && options.turn_cost > 0) {
    return absl::UnimplementedError("a smoothed path has no steps to charge a turn cost for");
  }
  return Plan{*spec, *std::move(checked), options};
}

absl::Status FindPath(const MapView& view, const Plan& plan, const PathQuery& query, Avoid avoid,
                      SearchContext& context, SearchResult& result) {
  result.Clear();
  if (const char* missing = MissingSupport(view, plan, query)) {
    return absl::UnimplementedError(fmt::format(
        "{} does not support {}; auto supports every option", plan.algorithm->name, missing));
  }
  const OpenCells open(view, avoid, query.start, context.workspace);
  PathFinder(view, plan, query, open, context, result).Run();
  return FinishPath(Space(view, open.rows()), plan.options, context, result);
}

}  // namespace wayline::server
