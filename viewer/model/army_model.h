#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "viewer/model/connection.h"
#include "viewer/model/query_form.h"

namespace wayline::viewer {

struct ArmyForm {
  enum class Order { kNearest, kAssign };

  static constexpr std::size_t kMaxEach = 500;  // Of units, and of goals.

  std::vector<Cell> units;
  std::vector<Cell> goals;
  Order order = Order::kNearest;

  friend bool operator==(const ArmyForm&, const ArmyForm&) = default;
};

// Who goes where.
struct ArmyPlan {
  struct March {
    std::optional<int> goal;  // Unset if the unit can reach none, or none is left for it.
    v1::PathAnswer path;
  };

  // Infinity where there is no path.
  double Cost(int unit, int goal) const { return costs[unit * form.goals.size() + goal]; }

  ArmyForm form;  // The one that it answers.
  std::vector<double> costs;
  std::vector<March> marches;  // One for each unit.
  double total_cost = 0;
  std::uint64_t matrix_ns = 0;
  std::uint64_t paths_ns = 0;
};

// Plans again whenever the form, the unit's profile, the danger zones or the map change.
class ArmyModel {
 public:
  explicit ArmyModel(const Connection& connection) : connection_(connection) {}

  // The units move as that of `query` does, and fear the same danger.
  void Update(const QueryForm& query, const v1::MapInfo& map);

  bool busy() const { return job_.running(); }
  // Null while the form lacks units or goals, and after a failure.
  const ArmyPlan* plan() const { return plan_ ? &*plan_ : nullptr; }
  const absl::Status& status() const { return status_; }

  ArmyForm form;

 private:
  const Connection& connection_;
  ArmyForm asked_form_;
  std::string asked_rules_;
  Job<absl::StatusOr<ArmyPlan>> job_;
  std::optional<ArmyPlan> plan_;
  absl::Status status_;
};

// Adds up to `count` open cells of `area` at random: none that is in the list, nor past its limit.
void Scatter(const MapData& map, Rect area, int count, std::uint32_t seed,
             std::vector<Cell>& cells);

}  // namespace wayline::viewer
