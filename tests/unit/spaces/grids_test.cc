// What a Space and Reachability say on every kind of grid, against the oracle.

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "server/spaces/space.h"
#include "tests/support/oracle.h"

namespace wayline::server {
namespace {

void ExpectStepsAsTheOracleHasThem(const Space& space, const Oracle& oracle) {
  for (const Cell cell : oracle.Cells()) {
    ASSERT_EQ(space.IsOpen(cell), oracle.Fits(cell)) << cell.x << ',' << cell.y;
    if (!space.IsOpen(cell)) continue;
    for (int direction = 0; direction < 8; ++direction) {
      const Cell next = cell + kSteps[direction];
      const std::optional<double> cost = oracle.StepCost(cell, next);
      ASSERT_EQ(space.IsStep(cell, next), cost.has_value());
      if (cost) {
        ASSERT_NEAR(space.Price(next, direction), *cost, 1e-9);
      }
    }
  }
}

TEST(Space, StepsAndReachabilityFollowEditsOnEveryKindOfGrid) {
  for (int round = 0; round < 39; ++round) {
    SCOPED_TRACE(round);
    std::mt19937 random(round);
    AsciiMap map = RandomMap(random, kGridKinds[round % std::size(kGridKinds)], "..r");
    Profile profile = {.size = round % 3 == 0 ? 2 : 1, .takes_links = true};
    if (round % 5 == 0) profile.costs = {{"#", 2}, {"r", std::nullopt}};
    for (int version = 0; version < 2; ++version) {
      const MapView view = map.View(profile);
      const Oracle oracle(map, profile);
      ASSERT_NO_FATAL_FAILURE(ExpectStepsAsTheOracleHasThem(Space(view), oracle));
      const std::vector<Cell> open = oracle.OpenPositions();
      if (open.empty()) break;
      const Cell start = PickFrom(open, random);
      const Oracle::Distances costs = oracle.CostsFrom(start);
      for (const Cell cell : open) ASSERT_EQ(view.Reaches(start, cell), costs.Reaches(cell));
      for (int edit = 0; edit < 4; ++edit) map.Set(PickFrom(open, random), AsciiMap::kWall);
    }
  }
}

constexpr std::array kHexLayouts = {Topology::kHexOddR, Topology::kHexEvenR, Topology::kHexOddQ,
                                    Topology::kHexEvenQ};

TEST(Space, HexesJoinAcrossTheEdgesAndCornersOfTilesJustWhereTheyAreNeighbours) {
  for (const Topology layout : kHexLayouts) {
    for (const Cell cell : {Cell{31, 31}, {32, 31}, {31, 10}, {31, 11}, {10, 31}, {11, 31}}) {
      for (const Cell step : kSteps) {
        AsciiMap map(layout, {AsciiMap::Rows(34, std::string(34, '#'))});
        map.Set(cell, AsciiMap::kGround);
        map.Set(cell + step, AsciiMap::kGround);
        EXPECT_EQ(map.View().Reaches(cell, cell + step),
                  Geometry(layout).Steps(cell, cell + step) == 1);
      }
    }
  }
}

TEST(Space, TheLargestHexUnitFeelsAWallInAnyTileAround) {
  for (const Topology layout : kHexLayouts) {
    AsciiMap map(layout, {AsciiMap::Rows(100, std::string(100, '.'))});
    const Profile giant = {.size = kMaxUnitSize};
    ASSERT_TRUE(map.View(giant).open().Test({50, 50}));
    const Cell wall = {20, 30};
    map.Set(wall, AsciiMap::kWall);
    const MapView view = map.View(giant);
    for (const Cell cell : Oracle(map).Cells()) {
      const bool fits =
          Rect{31, 31, 38, 38}.Contains(cell) && Geometry(layout).Steps(cell, wall) >= kMaxUnitSize;
      ASSERT_EQ(view.open().Test(cell), fits) << cell.x << ',' << cell.y;
    }
  }
}

TEST(MapView, HexesRefuseADiagonalRule) {
  const AsciiMap map(Topology::kHexOddR, {{".."}});
  EXPECT_TRUE(absl::IsUnimplemented(MapView::Create(map.snapshot(), {Diagonal::kNone}).status()));
}

TEST(MapView, AnEditOfCellsKeepsTheHops) {
  AsciiMap map({"a#b"});
  map.PutLinks({{"jump", map['a'], map['b']}});
  const MapView before = map.View({.takes_links = true});
  map.Set(map['b'], AsciiMap::kRoad);
  EXPECT_EQ(map.View({.takes_links = true}).shared_hops(), before.shared_hops());
  EXPECT_FALSE(map.View().has_links());
}

}  // namespace
}  // namespace wayline::server
