// What each option of a path query means, on drawn maps.

#include <gtest/gtest.h>

#include <climits>
#include <numbers>
#include <random>

#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

using std::numbers::sqrt2;
using testing::ElementsAre;
using testing::IsEmpty;

// clang-format off

TEST(Goals, TheCheapestWinsAndKeepsItsPlaceInTheList) {
  const AsciiMap map({"a#S..b",
                      ".#.###",
                      "...#c."});
  const Answered answer = Find(map, {map['S'], {{-1, 0}, {1, 0}, map['c'], map['a'], map['b']}});
  EXPECT_THAT(answer, IsLegalPathCosting(3));
  EXPECT_EQ(answer.goal_index, 4);
}

TEST(Range, IsMeasuredFromTheNearestCoveredCell) {
  const AsciiMap map({"S.....G",
                      "......."});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}, 1}, {.profile = {.size = 2}}), IsLegalPathCosting(4));
  EXPECT_THAT(Find(map, {map['S'], {map['G']}}, {.profile = {.size = 2}}),
              HasNoPath(Reason::kGoalBlocked));
}

TEST(Range, IncludesItsEdgeAndMayBeHuge) {
  const AsciiMap map({"S..",
                      "...",
                      "..G"});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}, sqrt2}), IsLegalPathCosting(sqrt2));
  EXPECT_THAT(Find(map, {map['S'], {map['G']}, 1e300}), IsLegalPathCosting(0));
}

TEST(Range, WithSightWalksAroundTheWall) {
  const AsciiMap map({"S#G",
                      ".#.",
                      "..e"});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}, 3}), IsLegalPathCosting(0));
  EXPECT_THAT(Find(map, {map['S'], {map['G']}, 3, true}), IsLegalPathCosting(4));
}

TEST(Range, AGoalDoesNotHideItselfButAnAvoidedCellHidesIt) {
  const AsciiMap map({"S.aG"});
  const PathQuery shoot = {map['S'], {map['G']}, 3, true};
  EXPECT_THAT(Find(map, shoot, {.avoid = {map['G']}}), IsLegalPathCosting(0));
  EXPECT_THAT(Find(map, shoot, {.avoid = {map['a']}}), HasNoPath(Reason::kUnreachable));
}

TEST(Avoid, StillHoldsWhileAPathIntoSightIsSmoothed) {
  const AsciiMap map({"S.a..G",
                      "......"});
  const auto smoothed = [&](bool require_sight) {
    return Find(map, {map['S'], {map['G']}, 1, require_sight},
                {.options = {.smooth = true}, .avoid = {map['a']}});
  };
  EXPECT_GT(smoothed(true).cost, 4.2);
  EXPECT_EQ(smoothed(true).path, smoothed(false).path);
}

TEST(Avoid, IgnoresCellsUnderTheUnitAtItsStart) {
  const AsciiMap map({"S.G.",
                      ".a.."});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}}, {.profile = {.size = 2}, .avoid = {map['a']}}),
              IsLegalPathCosting(2));
}

TEST(Partial, TiesGoToTheCheaperEnd) {
  const AsciiMap map({"..~..",
                      "S###.",
                      ".#G#.",
                      ".###.",
                      "....."});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}}, {.options = {.partial = true}}),
              IsPartialPathTo(Cell{0, 2}, Reason::kUnreachable));
}

TEST(Partial, NeedsNoFloodOfTheRegion) {
  std::vector<std::string> rows(200, std::string(200, '.'));
  rows[100][100] = '#';
  const Answered answer =
      Find(AsciiMap(rows), {{90, 100}, {{100, 100}}}, {"astar", {}, {}, {.partial = true}});
  EXPECT_THAT(answer, IsPartialPathTo(Cell{99, 100}, Reason::kGoalBlocked));
  EXPECT_LT(answer.expanded, 20);
}

TEST(Partial, ReachesForAGoalFarFromTheRegion) {
  std::vector<std::string> rows(600, std::string(600, '#'));
  rows[0].replace(0, 3, "S.e");
  const AsciiMap map(rows);
  EXPECT_THAT(Find(map, {map['S'], {{599, 599}}}, {.options = {.partial = true}}),
              IsPartialPathTo(map['e'], Reason::kGoalBlocked));
}

TEST(Partial, ASpentBudgetGivesTheProgressSoFar) {
  const AsciiMap map({"S..e....G"});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}},
                   {.algorithm = "astar", .options = {.partial = true, .max_expansions = 3}}),
              IsPartialPathTo(map['e'], Reason::kBudget));
}

TEST(Snap, MovesBothEndsWithinTheRadiusOnly) {
  const AsciiMap map({"##a..b#"});
  const PathQuery query = {{0, 0}, {{6, 0}}};
  EXPECT_THAT(Find(map, query, {.options = {.snap_radius = 1}}), HasNoPath(Reason::kStartBlocked));
  for (const int radius : {2, INT_MAX}) {
    EXPECT_THAT(Find(map, query, {.options = {.snap_radius = radius}}).path,
                ElementsAre(map['a'], map['b']));
  }
}

TEST(Snap, PrefersTheSideOfAWallThatCanBeReached) {
  const AsciiMap map({"S#.#e",
                      ".###.",
                      "....."});
  EXPECT_THAT(Find(map, {map['S'], {{3, 0}}}, {.options = {.snap_radius = 1}}),
              IsLegalPathCosting(8));
}

TEST(Snap, MovesAGoalOffAnAvoidedCell) {
  const AsciiMap map({"S..G."});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}}, {.options = {.snap_radius = 1}, .avoid = {map['G']}}),
              IsLegalPathCosting(2));
}

TEST(Snap, FindsTheNearestOpenPositionOnRandomMaps) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const AsciiMap map(RandomRows(random));
    const Profile profile = {.size = 1 + trial % 4};
    const Oracle oracle(map, profile);
    const Cell cell = PickFrom(oracle.Cells(), random);
    double nearest = 1e9;
    for (const Cell open : oracle.OpenPositions()) {
      nearest = std::min(nearest, SquaredDistance(open, cell));
    }
    const Answered answer =
        Find(map, {cell, {cell}, 200}, {.profile = profile, .options = {.snap_radius = 200}});
    EXPECT_EQ(answer.path.empty() ? 1e9 : SquaredDistance(answer.path[0], cell), nearest) << trial;
  }
}

TEST(Encoding, GivesTurnsCellsOrOnlyTheCost) {
  const AsciiMap map({"Sab",
                      "##G"});
  const auto encoded = [&](Encoding encoding) {
    return Find(map, {map['S'], {map['G']}}, {.options = {.encoding = encoding}});
  };
  EXPECT_THAT(encoded(Encoding::kTurns).path, ElementsAre(map['S'], map['b'], map['G']));
  EXPECT_THAT(encoded(Encoding::kCells).path, ElementsAre(map['S'], map['a'], map['b'], map['G']));
  EXPECT_THAT(encoded(Encoding::kNone).path, IsEmpty());
  EXPECT_EQ(encoded(Encoding::kNone).cost, 3);
}

TEST(MaxSteps, CutsThePathButNotItsCost) {
  const AsciiMap map({"Sab",
                      "##G"});
  for (const Encoding encoding : {Encoding::kTurns, Encoding::kCells}) {
    for (const auto& [steps, end] : {std::pair(1, 'a'), {2, 'b'}, {3, 'G'}, {INT_MAX, 'G'}}) {
      const Answered answer =
          Find(map, {map['S'], {map['G']}}, {.options = {.encoding = encoding, .max_steps = steps}});
      EXPECT_EQ(answer.path.back(), map[end]);
      EXPECT_EQ(answer.truncated, end != 'G');
      EXPECT_EQ(answer.cost, 3);
    }
  }
}

TEST(MaxSteps, KeepsAnAnyAngleLegWhole) {
  const AsciiMap map({"S....",
                      "....e",
                      "####.",
                      "####G"});
  const Answered answer = Find(map, {map['S'], {map['G']}}, {"theta-star", {}, {}, {.max_steps = 2}});
  EXPECT_THAT(answer.path, ElementsAre(map['S'], map['e']));
  EXPECT_TRUE(answer.truncated);
}

TEST(AnyAngle, IsOneLineOnOpenGround) {
  const AsciiMap map({"S........",
                      ".........",
                      ".........",
                      "........G"});
  for (const Asking& asking : {Asking{"theta-star"}, {"auto", {}, {}, {.smooth = true}},
                               {"dfs", {}, {}, {.smooth = true}}}) {
    const Answered answer = Find(map, {map['S'], {map['G']}}, asking);
    EXPECT_THAT(answer, IsLegalPathCosting(std::hypot(8, 3)));
    EXPECT_THAT(answer.path, ElementsAre(map['S'], map['G']));
    EXPECT_FALSE(answer.optimal);
  }
}

TEST(AnyAngle, SmoothingLeavesNoCornerBetweenPointsThatSeeEachOther) {
  const AsciiMap slalom({"S.",
                         "#.",
                         "..",
                         ".#",
                         ".G"});
  const Asking smooth = {"auto", {}, {}, {.smooth = true}};
  EXPECT_THAT(Find(slalom, {{1, 0}, {{0, 4}}}, smooth), IsLegalPathCosting(std::hypot(1, 4)));

  std::mt19937 random(3);
  int pairs = 0;
  for (int trip = 0; trip < 200; ++trip) {
    const AsciiMap map(RandomRows(random, "."));
    const std::vector<Cell> cells = Oracle(map).Cells();
    const Answered answer = Find(map, {PickFrom(cells, random), {PickFrom(cells, random)}}, smooth);
    for (std::size_t from = 0; from < answer.path.size(); ++from) {
      for (std::size_t to = from + 2; to < answer.path.size(); ++to, ++pairs) {
        const std::vector<Cell> line = {answer.path[from], answer.path[to]};
        EXPECT_FALSE(answer.oracle.WalkAnyAngle(line)) << testing::PrintToString(answer);
      }
    }
  }
  EXPECT_GT(pairs, 100);
}

TEST(AnyAngle, StaysOutOfTheSwamp) {
  const AsciiMap map({".......",
                      "S~~~~~G"});
  for (const Asking& asking : {Asking{"theta-star"}, {"auto", {}, {}, {.smooth = true}}}) {
    EXPECT_THAT(Find(map, {map['S'], {map['G']}}, asking), IsLegalPathCosting(4 + 2 * sqrt2));
  }
}

TEST(AnyAngle, SmoothingDoesNotLeaveCheapGroundEvenToSave) {
  const AsciiMap map({"S~G",
                      ".#.",
                      "..."});
  const Asking asking = {"dfs", {}, {.costs = {{"~", 1.5}}}, {.smooth = true}};
  const Answered answer = Find(map, {map['S'], {map['G']}}, asking);
  EXPECT_THAT(answer, IsLegalPathCosting(6));
}

// clang-format on

}  // namespace
}  // namespace wayline::server
