#include "server/runtime/unit_queries.h"

#include "server/agents/crowds/crowd.h"

namespace wayline::server {
namespace {

// Binds each kind of unit to the map, and then asks.
template <typename Question, typename Ask>
auto AskWithKinds(const WithKinds<Question>& query, const Surroundings& around,
                  SearchContext& context, Ask ask) -> decltype(ask({}, query.question, context)) {
  if (!around.avoid.empty()) {
    return absl::UnimplementedError("squads and plans avoid no cells; put fixed units on them");
  }
  const SnapshotPtr& snapshot = around.view.snapshot();
  std::vector<MapView> views;
  views.reserve(query.other_kinds.size());
  std::vector<const MapView*> kinds = {&around.view};
  for (const Profile& profile : query.other_kinds) {
    if (MapView::WorkToCreate(*snapshot, profile) == MapView::Work::kEverything) {
      // Deriving a view cannot give way, so the budget is asked before each.
      const std::int64_t cells = around.view.floors().cells();
      if (!context.budget.Reserve(2 * cells) || !context.budget.Work(cells / 64)) {
        return context.budget.interruption();
      }
    }
    absl::StatusOr<MapView> view = MapView::Create(snapshot, profile);
    if (view.ok() && !around.extra_costs.empty()) view = view->WithExtraCosts(around.extra_costs);
    if (!view.ok()) return view.status();
    kinds.push_back(&views.emplace_back(*std::move(view)));
  }
  return ask(kinds, query.question, context);
}

}  // namespace

absl::StatusOr<SquadAnswer> MoveUnits(const WithKinds<SquadQuery>& query,
                                      const Surroundings& around, SearchContext& context) {
  return AskWithKinds(query, around, context, MoveSquad);
}

absl::StatusOr<PlanAnswer> MoveUnits(const WithKinds<PlanQuery>& query, const Surroundings& around,
                                     SearchContext& context) {
  if (!around.extra_costs.empty()) {
    return absl::UnimplementedError("a plan counts ticks, so it takes no extra costs");
  }
  return AskWithKinds(query, around, context, PlanRoutes);
}

absl::StatusOr<CrowdAnswer> MoveUnits(const CrowdTick& query, const Surroundings& around,
                                      SearchContext& context) {
  if (query.on_mesh) {
    return absl::UnimplementedError("the map is a grid, so a crowd's positions go in `xy`");
  }
  return MoveCrowd(around.view, query.question, around.avoid, around.extra_costs, context);
}

}  // namespace wayline::server
