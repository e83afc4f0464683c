#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "server/algorithms/armies/assignment.h"
#include "server/algorithms/armies/goal_field.h"
#include "server/algorithms/queries/queries.h"
#include "tests/support/indexed_view.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

std::vector<Cell> SomeOf(const std::vector<Cell>& cells, int count, std::mt19937& random) {
  std::vector<Cell> some(count);
  for (Cell& cell : some) cell = PickFrom(cells, random);
  return some;
}

// How many rows have no way or no column, and what the others cost.
std::pair<int, double> ScoreOf(const std::vector<double>& costs, int columns,
                               std::span<const int> assignment) {
  std::pair<int, double> score;
  for (int row = 0; row < std::ssize(assignment); ++row) {
    const int column = assignment[row];
    const bool taken =
        column >= 0 && column < columns && std::isfinite(costs[row * columns + column]);
    score.first += taken ? 0 : 1;
    score.second += taken ? costs[row * columns + column] : 0;
  }
  return score;
}

TEST(Assignment, ReachesAsManyAsAnyChoiceAndCostsNoMore) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const int rows = 1 + random() % 6;
    const int columns = 1 + random() % 6;
    std::vector<double> costs(rows * columns);
    for (double& cost : costs) cost = random() % 10 < round % 8U ? INFINITY : random() % 9 * 0.5;
    std::vector<int> order(std::max(rows, columns));
    std::iota(order.begin(), order.end(), 0);
    std::pair<int, double> best = {rows + 1, 0};
    do {
      best = std::min(best, ScoreOf(costs, columns, std::span(order).first(rows)));
    } while (std::ranges::next_permutation(order).found);

    Budget budget;
    std::vector<int> assignment = AssignCheapest(costs, rows, columns, budget);
    ASSERT_EQ(ScoreOf(costs, columns, assignment), best);
    EXPECT_EQ(std::erase(assignment, kUnassigned), best.first);
    std::ranges::sort(assignment);
    EXPECT_EQ(std::ranges::adjacent_find(assignment), assignment.end());
  }
}

TEST(Matrix, AgreesWithTheOracleOnEveryKindOfGridAndTier) {
  std::mt19937 random(2);
  for (int round = 0; round < 13; ++round) {
    const AsciiMap map = RandomMap(random, kGridKinds[round], round % 2 == 1 ? "." : "..r~");
    const Profile profile = {.size = round % 5 == 4 ? 2 : 1, .takes_links = true};
    const MapView view = map.View(profile);
    const std::vector<Cell> cells = Oracle(map).Cells();
    const std::vector<Cell> goals = SomeOf(cells, 7, random);
    MatrixQuery query = {SomeOf(cells, 6, random), {goals.begin(), goals.end()}};
    query.starts[0] = goals[0];
    std::vector<Cell> avoid = SomeOf(cells, round % 4 == 2 ? 9 : 0, random);
    if (!avoid.empty()) avoid[0] = query.starts[1];

    std::vector<IndexesPtr> tiers = AllTiers(view);
    tiers.emplace_back();
    for (const IndexesPtr& indexes : tiers) {
      SearchContext context = {SharedWorkspace(), Budget(), nullptr, indexes.get()};
      const std::vector<double> costs = Answer(view, query, avoid, context).value().costs;
      for (std::size_t i = 0; i < query.starts.size(); ++i) {
        const Oracle oracle(map, profile, avoid, query.starts[i]);
        const bool stands = oracle.Fits(query.starts[i]);
        const auto expected =
            stands ? std::optional(oracle.CostsFrom(query.starts[i])) : std::nullopt;
        for (std::size_t j = 0; j < goals.size(); ++j) {
          const double cost = costs[i * goals.size() + j];
          EXPECT_TRUE(expected && expected->Reaches(goals[j])
                          ? SameCost(cost, (*expected)[goals[j]])
                          : std::isinf(cost))
              << "round " << round << ", " << i << " to " << j << " costs " << cost;
        }
      }
    }
  }
}

TEST(GoalField, GivesEachUnitThePathThatASearchWould) {
  std::mt19937 random(3);
  int read_off = 0;
  for (int round = 0; round < 26; ++round) {
    const AsciiMap map = RandomMap(random, kGridKinds[round % 13], "..r~");
    const std::vector<Cell> cells = Oracle(map).Cells();
    const std::vector<Cell> starts = SomeOf(cells, 8, random);
    const std::vector<Cell> goals = SomeOf(cells, 4, random);
    Asking asking = {.algorithm = "dijkstra",
                     .profile = {.size = round % 5 == 4 ? 2 : 1, .takes_links = true}};
    if (round % 2 == 0) asking.avoid = starts;
    PathQuery query = {
        .goals = {{-1, 0}}, .range = round % 3 * 1.5, .require_sight = round % 4 == 1};
    query.goals.insert(query.goals.end(), goals.begin(), goals.end());

    const MapView view = map.View(asking.profile);
    const Plan plan = Plan::Create("auto", {}, {}).value();
    SearchContext context = {SharedWorkspace(), Budget()};
    const auto field = GoalField::Build(view, plan, query, asking.avoid, context);
    for (const Cell start : field ? starts : std::vector<Cell>()) {
      query.start = start;
      Answered answer = Find(map, query, asking);
      const double cheapest = answer.cost;
      if (!field->FindPath(query, context, answer)) continue;
      ++read_off;
      EXPECT_THAT(answer, IsLegalPathCosting(cheapest)) << "round " << round;
      EXPECT_LE(answer.oracle.Gap(answer.path.back(), query.goals[answer.goal_index], query.range),
                query.range);
    }
  }
  EXPECT_GT(read_off, 40);
}

}  // namespace
}  // namespace wayline::server
