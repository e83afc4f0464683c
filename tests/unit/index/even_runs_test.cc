#include "server/index/even_runs.h"

#include <gmock/gmock.h>

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "server/algorithms/paths/auto/run_checks.h"
#include "tests/support/oracle.h"

namespace wayline::server {
namespace {

// Wide, tall and thin maps, under each diagonal rule. Most of each is even, so that runs are long.
class EvenRunsOnAMap : public testing::TestWithParam<int> {
 protected:
  int Below(int count) { return static_cast<int>(random() % count); }

  AsciiMap Draw() {
    constexpr Cell kSizes[] = {{130, 70}, {70, 130}, {1, 90}, {90, 1}, {64, 64}};
    const Cell size = kSizes[GetParam() / 4];
    AsciiMap::Rows rows(size.y, std::string(size.x, GetParam() % 3 == 0 ? '~' : '.'));
    for (int i = 0; i < size.x * size.y / 80; ++i) {
      rows[Below(size.y)][Below(size.x)] = "#.~"[i % 3];
    }
    return AsciiMap(rows);
  }

  std::mt19937 random = std::mt19937(GetParam());
  const AsciiMap map = Draw();
  const Profile profile = {.diagonal = kDiagonalRules[GetParam() % 4]};
  const Oracle oracle = Oracle(map, profile);
  const MapView view = map.View(profile);
  const EvenRuns table = EvenRuns(view);
};
INSTANTIATE_TEST_SUITE_P(Shapes, EvenRunsOnAMap, testing::Range(0, 20));

TEST_P(EvenRunsOnAMap, JoinWhatCanBeWalkedAtOneCost) {
  const CellTiles& terrains = map.content()->cells();
  const std::vector<Cell> open = oracle.OpenPositions();
  for (int trial = 0; trial < 2000; ++trial) {
    const Cell from = PickFrom(open, random);
    const int direction = Below(8);
    const Cell step = kSteps[direction];
    bool even = true;
    int steps = 0;
    for (Cell to = from; view.Contains(to); to = to + step, ++steps) {
      ASSERT_EQ(table.Joins(from, direction, steps), even) << trial << " " << steps;
      even = even && oracle.StepCost(to, to + step) && terrains.At(to + step) == terrains.At(from);
    }
  }
}

// Of legs that a cheapest path may have.
TEST_P(EvenRunsOnAMap, AllowTheSameTurnsAsTheMapItself) {
  const PathOptions options;
  const Problem problem = {.view = view,
                           .rows = view.open(),
                           .columns = view.passability().columns(),
                           .options = options};
  RunChecker by_map(problem, std::int64_t{1} << 40);
  const TabledRunChecker by_table(problem, table);
  const std::vector<Cell> open = oracle.OpenPositions();
  const bool diagonals = profile.diagonal != Diagonal::kNone;
  for (int trial = 0; trial < 4000; ++trial) {
    const Cell from = PickFrom(open, random);
    const int direction = diagonals ? Below(8) : 2 * Below(4);
    const int turn = (diagonals ? 1 : 2) * (Below(2) == 0 ? 1 : 7);
    const StraightRun first = {kSteps[direction], 1 + Below(30)};
    const StraightRun second = {kSteps[(direction + turn) % 8], 1 + Below(30)};
    const Cell elbow = by_map.EndOf(from, first);
    const Cell end = by_map.EndOf(elbow, second);
    if (!view.Contains(end)) continue;
    ASSERT_EQ(by_table.TurnsOnCheapestGround(from, first, second),
              by_map.TurnsOnCheapestGround(from, first, second));
    const std::optional<double> cost = oracle.Walk(std::vector{from, elbow, end});
    const std::optional<double> swapped =
        oracle.Walk(std::vector{from, by_map.EndOf(from, second), end});
    if (!cost || swapped.value_or(*cost) < *cost - 1e-9) continue;
    const bool can_swap = by_table.CanSwap(from, first, second);
    ASSERT_EQ(can_swap, by_map.CanSwap(from, first, second));
    if (can_swap) {
      ASSERT_NEAR(swapped.value_or(-1), *cost, 1e-9);
    }
  }
}

}  // namespace
}  // namespace wayline::server
