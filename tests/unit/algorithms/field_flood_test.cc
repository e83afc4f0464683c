#include "server/search/field/field_flood.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "server/search/vectors/choice.h"
#include "tests/support/oracle.h"

namespace wayline::server {
namespace {

class FloodedMap : public testing::TestWithParam<int> {
 protected:
  FloodedMap() {
    if (!Oracle(map).geometry().hex()) profile.diagonal = PickFrom(kDiagonalRules, random);
    const std::vector<Cell> open = Oracle(map, profile).OpenPositions();
    for (Cell& goal : goals) goal = PickFrom(open, random);
  }

  FlowField Flood() const {
    const MapView view = map.View(profile);
    Workspace workspace;
    SearchContext context = {workspace, Budget()};
    FlowField field({0, 0, view.width(), view.height()});
    FloodField(Space(view), goals, max_cost, context, field);
    return field;
  }

  std::mt19937 random = std::mt19937(GetParam());
  const AsciiMap map = RandomMap(random, kGridKinds[GetParam() % std::size(kGridKinds)],
                                 GetParam() % 2 == 0 ? "." : "..r~");
  Profile profile;  // It takes no links.
  std::vector<Cell> goals = std::vector<Cell>(1 + GetParam() % 3);
  const double max_cost = GetParam() % 5 == 0 ? 20.1 : INFINITY;
};
INSTANTIATE_TEST_SUITE_P(Seeds, FloodedMap, testing::Range(0, 52));

// Only the true costs satisfy this everywhere.
TEST_P(FloodedMap, EachCellTakesItsCheapestStep) {
  const FlowField field = Flood();
  const Oracle oracle(map, profile);
  for (const Cell cell : oracle.Cells()) {
    const auto cost_by = [&](Cell step) -> double {
      const std::optional<double> price =
          oracle.Fits(cell) ? oracle.StepCost(cell, cell + step) : std::nullopt;
      return price ? *price + field.CostAt(cell + step) : INFINITY;
    };
    double cheapest = std::ranges::count(goals, cell) > 0 ? 0 : INFINITY;
    for (const Cell step : kSteps) cheapest = std::min(cheapest, cost_by(step));
    if (cheapest == 0 || cheapest == INFINITY || cheapest > max_cost) {
      ASSERT_EQ(field.CostAt(cell), cheapest == 0 ? 0 : INFINITY);
      ASSERT_EQ(field.MoveAt(cell), cheapest == 0 ? FlowField::kAtGoal : FlowField::kNoWay);
    } else {
      ASSERT_NEAR(field.CostAt(cell), cheapest, 1e-9);
      ASSERT_THAT(field.MoveAt(cell), testing::AllOf(testing::Ge(1), testing::Le(8)));
      ASSERT_NEAR(cost_by(kSteps[field.MoveAt(cell) - 1]), cheapest, 1e-9);
    }
  }
}

TEST_P(FloodedMap, ThePortableSweepGivesTheSameField) {
  const FlowField chosen = Flood();
  UsePortableKernels(true);
  const absl::Cleanup restore = [] { UsePortableKernels(false); };
  const FlowField portable = Flood();
  for (const Cell cell : Oracle(map).Cells()) {
    ASSERT_EQ(portable.CostAt(cell), chosen.CostAt(cell));
    ASSERT_EQ(portable.MoveAt(cell), chosen.MoveAt(cell));
  }
}

}  // namespace
}  // namespace wayline::server
