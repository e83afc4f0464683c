#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/search/field/flow_field.h"
#include "server/search/goal_set.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

// One flow field toward the goals that a group shares, from which each of its units reads its path.
// Immutable, so any number of workers may ask it at once.
class GoalField {
 public:
  // Whether a field can stand in for the plan's searches, and is likely to be quicker than so many.
  static bool Pays(const MapView& view, const Plan& plan, std::size_t goals, std::size_t queries);

  // For the queries that have the goals, range and sight of `like`, and avoid just `avoid`. Null if
  // no field can serve those, or the budget refuses. All but `like` must outlive it.
  static std::unique_ptr<const GoalField> Build(const MapView& view, const Plan& plan,
                                                const PathQuery& like, Avoid avoid,
                                                SearchContext& context);

  // As FindPath, for a query of the group that names no goals of its own. Empty if it takes a
  // search after all: to say why there is no path, for one.
  std::optional<absl::Status> FindPath(const PathQuery& query, SearchContext& context,
                                       SearchResult& result) const;

 private:
  GoalField(const MapView& view, const Plan& plan, const PathQuery& like, Avoid avoid);

  std::optional<Goals> ListArrivals(Budget& budget) const;
  std::optional<Cell> FirstMove(const Space& space, Cell start) const;

  const MapView& view_;
  const PathOptions& options_;
  const Avoid avoid_;
  std::vector<int> indexes_;       // Among the group's goals, of those that are on the map.
  const std::vector<Cell> goals_;  // Those goals.
  const Problem problem_;
  const GoalSet goal_set_;
  std::optional<FlowField> field_;
  absl::flat_hash_map<Cell, Cell> far_ends_;  // Of the links that the field takes.
  MemoryCharge charge_{MemoryUse::kWork};
};

}  // namespace wayline::server
