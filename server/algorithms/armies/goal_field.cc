#include "server/algorithms/armies/goal_field.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "server/algorithms/paths/auto/few_turns.h"
#include "server/algorithms/pipeline/finish_path.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/open_cells.h"

namespace wayline::server {
namespace {

// A search takes about as long for each of its first goals as a field does for this many cells.
constexpr std::size_t kCellsForEachGoal = 256;
constexpr std::size_t kGoalsThatCount = 16;
// In the boxes around the goals' ranges.
constexpr std::int64_t kMostCellsListed = 1 << 20;

std::vector<Cell> GoalsOnMap(const MapView& view, const Goals& goals, std::vector<int>& indexes) {
  std::vector<Cell> on_map;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (!view.Contains(goals[i])) continue;
    on_map.push_back(goals[i]);
    indexes.push_back(i);
  }
  return on_map;
}

}  // namespace

bool GoalField::Pays(const MapView& view, const Plan& plan, std::size_t goals,
                     std::size_t queries) {
  const PathOptions& options = plan.options;
  // A snapped goal depends on the start, a turn on the way there, and the others ask about the
  // search itself.
  if (!plan.algorithm->chooses_method || options.snap_radius > 0 || options.turn_cost > 0 ||
      options.max_trace_events > 0 || options.max_expansions > 0) {
    return false;
  }
  return queries > 1 && queries * std::min(goals, kGoalsThatCount) * kCellsForEachGoal >=
                            static_cast<std::size_t>(view.width()) * view.height();
}

GoalField::GoalField(const MapView& view, const Plan& plan, const PathQuery& like, Avoid avoid)
    : view_(view),
      options_(plan.options),
      avoid_(avoid),
      goals_(GoalsOnMap(view, like.goals, indexes_)),
      problem_{.view = view,
               .rows = view.open(),
               .columns = view.passability().columns(),
               .goals = goals_,
               .range = like.range,
               .require_sight = like.require_sight && like.range > 0,
               .options = options_},
      goal_set_(problem_, Heuristic::kZero) {}

std::unique_ptr<const GoalField> GoalField::Build(const MapView& view, const Plan& plan,
                                                  const PathQuery& like, Avoid avoid,
                                                  SearchContext& context) {
  // Each unit sees past the avoided cells that it stands on, so no one list of arrivals would do.
  if (like.require_sight && like.range > 0 && !avoid.empty()) return nullptr;
  if (std::ranges::none_of(like.goals, [&](Cell goal) { return view.Contains(goal); })) {
    return nullptr;
  }
  std::unique_ptr<GoalField> built(new GoalField(view, plan, like, avoid));
  std::optional<Goals> arrivals = built->ListArrivals(context.budget);
  if (!arrivals || arrivals->empty()) return nullptr;
  absl::StatusOr<FlowField> field =
      Answer(view, FlowFieldQuery{.goals = *std::move(arrivals)}, avoid, context);
  if (!field.ok()) return nullptr;
  for (const Hop& hop : field->links) built->far_ends_[hop.from] = hop.to;
  built->charge_.Resize(field->bytes());
  built->field_ = *std::move(field);
  return built;
}

std::optional<Goals> GoalField::ListArrivals(Budget& budget) const {
  if (problem_.range == 0) return Goals(goals_.begin(), goals_.end());
  Goals arrivals;
  std::int64_t listed = 0;
  for (const Cell goal : goals_) {
    const Rect box = goal_set_.Around(goal, problem_.range);
    if ((listed += box.width * box.height) > kMostCellsListed) return std::nullopt;
    for (int y = box.y; y < box.y + box.height; ++y) {
      if (!budget.Work(box.width)) return std::nullopt;
      for (int x = box.x; x < box.x + box.width; ++x) {
        if (view_.open().Test({x, y}) && goal_set_.ArrivedAt({x, y}, goal))
          arrivals.push_back({x, y});
      }
    }
  }
  return arrivals;
}

// For a unit of one cell that stands on an avoided one, which is closed in the field but not to it.
// That cell is all that differs, and a cheapest path has no reason to come back by it.
std::optional<Cell> GoalField::FirstMove(const Space& space, Cell start) const {
  std::optional<Cell> best;
  double least = INFINITY;
  const auto consider = [&](Cell next, double price) {
    if (price + field_->CostAt(next) >= least) return;
    least = price + field_->CostAt(next);
    best = next;
  };
  space.ForEachStep(start, [&](Cell next, int way) { consider(next, space.Price(next, way)); });
  space.ForEachHopFrom(start, [&](const Hop& hop) { consider(hop.to, space.Price(hop)); });
  return best;
}

std::optional<absl::Status> GoalField::FindPath(const PathQuery& query, SearchContext& context,
                                                SearchResult& result) const {
  const bool sees = query.require_sight && query.range > 0;
  if (query.range != problem_.range || sees != problem_.require_sight ||
      !view_.open().TestAnywhere(query.start)) {
    return std::nullopt;
  }
  const OpenCells open(view_, avoid_, query.start, context.workspace);
  const Problem problem = {.view = view_,
                           .rows = open.rows(),
                           .columns = open.columns(),
                           .avoiding = open.avoiding(),
                           .avoided = avoid_,
                           .start = query.start,
                           .options = options_};
  result.Clear();
  std::vector<Cell>& path = result.path;
  path.push_back(query.start);
  if (field_->MoveAt(query.start) == FlowField::kNoWay) {
    if (view_.unit_size() > 1 || goal_set_.Arrived(query.start)) return std::nullopt;
    const std::optional<Cell> next = FirstMove(problem.space(), query.start);
    if (!next) return std::nullopt;
    path.push_back(*next);
  }
  for (std::uint8_t move; (move = field_->MoveAt(path.back())) != FlowField::kAtGoal;) {
    path.push_back(move == FlowField::kByLink ? far_ends_.at(path.back())
                                              : path.back() + kSteps[move - 1]);
  }
  result.outcome = Outcome::kFound;
  result.optimal = true;
  result.algorithm = "flow-field";
  result.goal_index = indexes_[goal_set_.GoalIndex(path.back())];
  Unkink(problem, context.workspace, path);
  return FinishPath(problem.space(), options_, context, result);
}

}  // namespace wayline::server
