// Random maps and units. For other seeds: --gtest_shuffle --gtest_repeat=20

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <queue>
#include <random>
#include <tuple>

#include "tests/unit/squads/referee.h"

namespace wayline::server {
namespace {

std::mt19937 SeededFor(int round) {
  const int seed = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  return std::mt19937(seed * 1000 + round);
}

std::vector<Profile> MixedKinds(const GridKind& grid, std::mt19937& random) {
  std::vector<Profile> kinds;
  for (const int size : {1, 1, 2, 3}) {
    kinds.push_back(
        {.diagonal = IsHex(grid.topology) ? Diagonal::kStrict : PickFrom(kDiagonalRules, random),
         .size = size,
         .takes_links = true});
  }
  kinds[1].costs = {{{"~"}, std::nullopt}};
  kinds[1].without_link_kinds = {"rope"};
  return kinds;
}

// Adds up to `count` units that do not overlap, with goals where they fit.
void Scatter(Skirmish& game, int kinds, int count, std::mt19937& random) {
  std::vector<std::vector<Cell>> open;
  open.reserve(kinds);
  for (int kind = 0; kind < kinds; ++kind)
    open.push_back(game.referee().oracle(kind).OpenPositions());
  std::vector<Cell> taken;
  for (int i = 0; i < count; ++i) {
    const int kind = random() % kinds;
    if (open[kind].empty()) continue;
    const Cell cell = PickFrom(open[kind], random);
    const std::vector<Cell> covered = game.referee().Covered(kind, cell);
    if (std::ranges::find_first_of(taken, covered) != taken.end()) continue;
    taken.insert(taken.end(), covered.begin(), covered.end());
    game.Add(cell, PickFrom(open[kind], random), kind);
  }
}

AsciiMap TinyMap(std::mt19937& random, Topology topology, int width, int height) {
  AsciiMap::Rows rows(height, std::string(width, '.'));
  for (std::string& row : rows) {
    for (char& symbol : row) symbol = random() % 4 == 0 ? '#' : '.';
  }
  return {topology, {rows}};
}

TEST(SquadProperties, NoUnitsCollideOnAnyKindOfGridWhateverChanges) {
  int round = 0;
  int steps = 0;
  for (const GridKind& grid : kGridKinds) {
    SCOPED_TRACE(++round);
    std::mt19937 random = SeededFor(round);
    AsciiMap map = RandomMap(random, grid, "......r~");
    Skirmish game(std::move(map), MixedKinds(grid, random));
    Scatter(game, 4, 40, random);
    const std::vector<Cell> cells = game.referee().oracle(0).Cells();
    for (GridUnit& unit : game.units) {
      unit.fixed = random() % 12 == 0;
      unit.ticks_per_step = random() % 4 == 0 ? 3 : 1;
      unit.priority = random() % 3;
      if (random() % 6 == 0) unit.goal.reset();
      if (random() % 4 == 0) unit.goal = game.units[0].goal;
    }
    game.Add(PickFrom(cells, random), PickFrom(cells, random));  // Perhaps in a wall or a unit.
    std::map<std::uint64_t, int> free_from;
    for (int tick = 0; tick < 24; ++tick) {
      if (tick % 8 == 7) game.Edit(PickFrom(cells, random), random() % 2);
      if (tick == 12) std::ranges::shuffle(game.units, random);
      game.units[random() % game.units.size()].goal = PickFrom(cells, random);
      const std::vector<GridUnit> before = game.units;
      game.Tick();
      ASSERT_FALSE(HasFailure());
      for (std::size_t i = 0; i < before.size(); ++i) {
        if (game.units[i].cell == before[i].cell) continue;
        ++steps;
        ASSERT_GE(tick, free_from[before[i].id]) << "a slow unit steps too soon";
        free_from[before[i].id] = tick + before[i].ticks_per_step;
      }
    }
  }
  EXPECT_GT(steps, 500);
}

TEST(SquadProperties, ALoneUnitTakesACheapestWay) {
  int round = 0;
  for (const GridKind& grid : kGridKinds) {
    SCOPED_TRACE(++round);
    std::mt19937 random = SeededFor(round);
    Skirmish game(RandomMap(random, grid, "....r~"));
    Scatter(game, 1, 1, random);
    const Oracle& oracle = game.referee().oracle(0);
    const Oracle::Distances costs = oracle.CostsFrom(game.units[0].cell);
    const Cell goal = *game.units[0].goal;
    if (!costs.Reaches(goal)) {
      EXPECT_EQ(game.Tick().problems[0], UnitProblem::kUnreachable);
      continue;
    }
    std::vector<Cell> path = {game.units[0].cell};
    while (!game.AllAtGoals() && path.size() < 5000) path.push_back(game.Tick().cells[0]);
    EXPECT_NEAR(oracle.Walk(path).value(), costs[goal], costs[goal] * 1e-3);
  }
}

TEST(SquadProperties, AFewUnitsArriveWheneverAPlanExists) {
  int planned = 0;
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    std::mt19937 random = SeededFor(round);
    const GridKind grid = kGridKinds[round % std::size(kGridKinds)];
    AsciiMap map = TinyMap(random, grid.topology, 7, 5);
    Skirmish game(std::move(map), MixedKinds(grid, random));
    Scatter(game, 3, 4, random);
    game.max_expansions = 3000;
    const PlanAnswer plan = game.Plan();
    if (plan.outcome != Outcome::kFound ||
        std::ranges::count(plan.problems, UnitProblem::kNone) != std::ssize(game.units)) {
      continue;
    }
    ++planned;
    EXPECT_LE(game.TicksToGoals(400), 400);
  }
  EXPECT_GT(planned, 5);
}

TEST(PlanProperties, NoUnitsCollideOnAnyKindOfGrid) {
  int round = 0;
  int found = 0;
  for (const GridKind& grid : kGridKinds) {
    SCOPED_TRACE(++round);
    std::mt19937 random = SeededFor(round);
    AsciiMap map = RandomMap(random, grid, "........~");
    Skirmish game(std::move(map), MixedKinds(grid, random));
    Scatter(game, 4, 5, random);
    for (GridUnit& unit : game.units) {
      if (random() % 8 == 0) unit.goal.reset();
    }
    game.max_expansions = 1500;
    const PlanAnswer plan = game.Plan({.seed = random()});
    if (plan.outcome != Outcome::kFound) continue;
    ++found;
    double lone_ticks = 0;
    for (std::size_t i = 0; i < game.units.size(); ++i) {
      const GridUnit& unit = game.units[i];
      if (!unit.goal) continue;
      const Oracle::Distances steps = game.referee().oracle(unit.kind).StepsFrom(unit.cell);
      if (plan.problems[i] == UnitProblem::kGoalTaken) continue;
      EXPECT_EQ(plan.problems[i] == UnitProblem::kNone, steps.Reaches(*unit.goal));
      if (steps.Reaches(*unit.goal)) lone_ticks += steps[*unit.goal];
    }
    EXPECT_EQ(plan.lower_bound, lone_ticks);
  }
  EXPECT_GT(found, 3);
}

// By Dijkstra over both positions and who has stopped for good. -1 if there is no plan.
int LeastSumOfTwo(const Skirmish& game) {
  const Referee& referee = game.referee();
  const std::vector<Cell> cells = referee.oracle(0).Cells();
  std::vector<GridUnit> units = game.units;
  const auto number = [&](Cell cell) { return std::ranges::find(cells, cell) - cells.begin(); };
  using State = std::tuple<int, int, int>;
  std::priority_queue<std::pair<int, State>> open;
  std::map<State, bool> closed;
  open.emplace(0, State(number(units[0].cell), number(units[1].cell), 0));
  while (!open.empty()) {
    const auto [minus_sum, state] = open.top();
    open.pop();
    const auto [a, b, stopped] = state;
    if (stopped == 3) return -minus_sum;
    if (std::exchange(closed[state], true)) continue;
    units[0].cell = cells[a];
    units[1].cell = cells[b];
    std::vector<Cell> options[2];
    for (const int i : {0, 1}) {
      units[i].fixed = (stopped >> i & 1) != 0;
      if (units[i].cell == *units[i].goal) open.emplace(minus_sum, State(a, b, stopped | 1 << i));
      for (const Cell to : cells) {
        if (referee.IsLegal(units[i].kind, units[i].cell, to)) options[i].push_back(to);
      }
    }
    for (const Cell first : options[0]) {
      for (const Cell second : options[1]) {
        const State next(number(first), number(second), stopped);
        if (closed[next] || !referee.Allows(units, {first, second})) continue;
        open.emplace(minus_sum - (stopped == 0 ? 2 : 1), next);
      }
    }
  }
  return -1;
}

TEST(PlanProperties, TwoUnitsGetTheLeastSumOrAProofThatThereIsNone) {
  int compared = 0;
  for (int round = 0; round < 60; ++round) {
    SCOPED_TRACE(round);
    std::mt19937 random = SeededFor(round);
    const GridKind grid = kGridKinds[round % std::size(kGridKinds)];
    AsciiMap map = TinyMap(random, grid.topology, 5, 2 + round % 2);
    Skirmish game(std::move(map), MixedKinds(grid, random));
    Scatter(game, 3, 6, random);
    if (game.units.size() < 2) continue;
    game.units.resize(2);
    const PlanAnswer plan = game.Plan();
    if (std::ranges::count(plan.problems, UnitProblem::kNone) != 2) continue;
    ++compared;
    const int least = LeastSumOfTwo(game);
    EXPECT_EQ(plan.reason, least < 0 ? Reason::kUnreachable : Reason::kNone);
    EXPECT_EQ(plan.sum_of_ticks, std::max(least, 0));
    EXPECT_EQ(plan.optimal, least >= 0);
  }
  EXPECT_GT(compared, 10);
}

}  // namespace
}  // namespace wayline::server
