// What aco, pso and potential-field have in common, and the field's own path parameters.
#include <gmock/gmock.h>

#include <random>

#include "server/agents/swarms/cell_levels.h"
#include "tests/unit/seekers/test_seeker.h"

namespace wayline::server {
namespace {

using testing::Contains;
using testing::Not;

class Walking : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Methods, Walking, testing::Values("aco", "pso", "potential-field"));

TEST_P(Walking, GetsOutOfACupAndNeverClaimsTheCheapestPath) {
  const Answered answer = TestSeeker(GetParam()).Ask(Cup());
  EXPECT_THAT(answer, IsLegalPath());
  EXPECT_EQ(answer.outcome, Outcome::kFound);
  EXPECT_FALSE(answer.optimal);
  EXPECT_FALSE(answer.resumed);
}

TEST_P(Walking, KeptStateMakesAReplanCheaperThanAFreshStart) {
  const AsciiMap map = Cup();
  TestSeeker seeker(GetParam());
  if (GetParam() != "potential-field") seeker.asking.params = {{"scout_detour", "0"}};
  const PathQuery moved_on = {seeker.Ask(map).path[2], {map['G'] + Cell{1, 1}}};
  const Answered resumed = seeker.Ask(map, moved_on);
  EXPECT_TRUE(resumed.resumed);
  EXPECT_THAT(resumed, IsLegalPath());
  EXPECT_EQ(resumed.path.back(), moved_on.goals[0]);
  EXPECT_LT(resumed.expanded * 3, TestSeeker(GetParam()).Ask(map, moved_on).expanded);
}

TEST_P(Walking, SetsOutAnewWithoutKeepTrail) {
  const AsciiMap map = OpenField();
  for (const std::string keep : {"on", "off"}) {
    TestSeeker seeker(GetParam(), {{"keep_trail", keep}});
    seeker.Ask(map);
    EXPECT_EQ(seeker.Ask(map).expanded == 0, keep == "on");
  }
}

TEST_P(Walking, RejoinsItsTrailAfterAShove) {
  const AsciiMap map = OpenField();
  TestSeeker seeker(GetParam());
  seeker.Ask(map);
  const Answered answer = seeker.Ask(map, {map['S'] + Cell{4, 3}, {map['G']}});
  EXPECT_THAT(answer, IsLegalPath());
  EXPECT_EQ(answer.expanded, 0);
}

TEST_P(Walking, IsStillResumedWhenTheTargetStepsOntoIt) {
  const AsciiMap map = OpenField();
  TestSeeker seeker(GetParam());
  EXPECT_FALSE(seeker.Ask(map, {map['S'], {map['S']}}).resumed);
  const Cell on_the_way = seeker.Ask(map).path[5];
  const Answered met = seeker.Ask(map, {on_the_way, {on_the_way}});
  EXPECT_THAT(met, IsLegalPathCosting(0));
  EXPECT_TRUE(met.resumed);
  EXPECT_THAT(seeker.Report().trail, testing::ElementsAre(on_the_way));
}

TEST_P(Walking, IsNotResumedWhenNothingThatItKeptBearsOnTheAnswer) {
  const AsciiMap map({"S......G",  //
                      "########",  //
                      "a......b"});
  TestSeeker seeker(GetParam());
  seeker.Ask(map);
  EXPECT_FALSE(seeker.Ask(map, {map['S'], {map['a']}}).resumed);
  EXPECT_FALSE(seeker.Ask(map, {map['S'], {{99, 0}}}).resumed);
  EXPECT_TRUE(seeker.Ask(map).resumed);
  EXPECT_FALSE(seeker.Ask(map, {map['a'], {map['b']}}).resumed);
}

TEST_P(Walking, StraighteningShortensThePath) {
  EXPECT_LT(MeanCost(Cup(), GetParam(), {}), MeanCost(Cup(), GetParam(), {{"straighten", "off"}}));
}

TEST_P(Walking, GivesUpAfterMaxStepsAndOffersItsProgress) {
  const AsciiMap map = OpenField();
  TestSeeker seeker(GetParam(), {{"max_steps", "12"}});
  EXPECT_THAT(seeker.Ask(map), HasNoPath(Reason::kGaveUp));
  seeker.memory = {};
  seeker.asking.options.partial = true;
  const Answered progress = seeker.Ask(map);
  EXPECT_THAT(progress, IsPartialPathTo(progress.path.back(), Reason::kGaveUp));
  EXPECT_LT(SquaredDistance(progress.path.back(), map['G']), SquaredDistance(map['S'], map['G']));
}

TEST_P(Walking, SpreadsASearchOverQueriesThatEachHaveASmallBudget) {
  const AsciiMap map = OpenField();
  TestSeeker seeker(GetParam());
  seeker.asking.options.max_expansions = 20;
  EXPECT_THAT(seeker.Ask(map), HasNoPath(Reason::kBudget));
  for (int query = 0; query < 30; ++query) seeker.Ask(map);
  EXPECT_THAT(seeker.Ask(map), IsLegalPathCosting(30));
}

TEST_P(Walking, GoesRoundASwampThatTheProfileMakesDear) {
  const AsciiMap map({".........",  //
                      "...~~~...",  //
                      "S..~~~..G",  //
                      "...~~~...",  //
                      "........."});
  TestSeeker seeker(GetParam());
  EXPECT_LT(seeker.Ask(map).cost, 14);
  seeker.asking.profile.costs = {{std::string("~"), 1}};
  EXPECT_THAT(seeker.Ask(map), IsLegalPathCosting(8));
}

// The seeker keeps one state while the map, its size, the profile and the avoided cells all change.
TEST_P(Walking, KeptStateNeverYieldsAnIllegalPathNorMissesAReachableGoal) {
  std::mt19937 random(5);
  TestSeeker seeker(GetParam());
  int found = 0;
  for (int world = 0; world < 12; ++world) {
    AsciiMap map(RandomRows(random, world % 2 == 0 ? "." : "...r~"));
    const std::vector<Cell> cells = Oracle(map).Cells();
    PathQuery query = {PickFrom(cells, random), {PickFrom(cells, random)}};
    for (int turn = 0; turn < 25; ++turn) {
      const Answered answer = seeker.Ask(map, query);
      const bool reachable = answer.oracle.Fits(query.start) &&
                             answer.oracle.CostsFrom(query.start).Reaches(query.goals[0]);
      ASSERT_EQ(answer.outcome == Outcome::kFound, reachable) << testing::PrintToString(answer);
      if (!reachable) {
        query = {PickFrom(cells, random), {PickFrom(cells, random)}};
        seeker.asking.profile.size = 1;
        continue;
      }
      ++found;
      ASSERT_THAT(answer, IsLegalPath());
      ASSERT_EQ(answer.path.front(), query.start);
      ASSERT_EQ(answer.path.back(), query.goals[0]);
      query.start = answer.path[answer.path.size() / 8];
      if (turn % 2 == 0) map.Set(PickFrom(answer.path, random), AsciiMap::kWall);
      if (turn % 3 == 0) seeker.asking.avoid = {PickFrom(answer.path, random)};
      if (turn % 5 == 0) seeker.asking.profile.diagonal = PickFrom(kDiagonalRules, random);
      if (turn % 11 == 0) seeker.asking.profile.size = 2;
    }
  }
  EXPECT_GT(found, 80);
}

TEST_P(Walking, SeekersDoNotAffectEachOtherAndACloneGoesOnAlike) {
  const AsciiMap map = Cup();
  TestSeeker alone(GetParam(), {{"straighten", "off"}, {"keep_trail", "off"}});
  TestSeeker crowded(GetParam(), alone.asking.params);
  TestSeeker other(GetParam());
  std::vector<std::vector<Cell>> paths;
  paths.reserve(5);
  for (int query = 0; query < 5; ++query) paths.push_back(alone.Ask(map, 7).path);
  for (const std::vector<Cell>& path : paths) {
    other.Ask(map, {map['G'], {map['S']}});
    crowded.memory = crowded.memory.Clone();
    EXPECT_EQ(crowded.Ask(map, 7).path, path);
  }
}

TEST_P(Walking, StateStaysSmallHoweverFarTheSeekerGoes) {
  std::vector<std::string> rows;  // One corridor of 8,000 cells.
  for (int bend = 0; bend < 40; ++bend) {
    rows.emplace_back(200, '.');
    rows.emplace_back(200, '#')[bend % 2 == 0 ? 199 : 0] = '.';
  }
  const AsciiMap map(rows);
  TestSeeker seeker(GetParam());
  for (PathQuery query = {{0, 0}, {{0, 79}}}; query.start != query.goals[0];) {
    const Answered answer = seeker.Ask(map, query);
    ASSERT_EQ(answer.outcome, Outcome::kFound);
    query.start = answer.path[std::min<std::size_t>(1000, answer.path.size() - 1)];
    EXPECT_LT(seeker.memory.states()[0]->bytes(), 72 << 10);
  }
}

TEST(CellLevels, ForgetsItsLowerHalfWhenFull) {
  CellLevels levels;
  for (int i = 0; i < 5000; ++i) levels.Add({i, 0}, i + 1);
  EXPECT_EQ(levels.At({0, 0}), 0);
  EXPECT_EQ(levels.At({3000, 0}), 3001);
  EXPECT_EQ(levels.At({4999, 0}), 5000);
}

TEST(CellLevels, FadesToNothing) {
  CellLevels levels;
  levels.Add({1, 2}, 8);
  levels.Fade(0.5);
  levels.Blend({1, 2}, 0.5, 1);
  EXPECT_EQ(levels.At({1, 2}), 3);
  for (int i = 0; i < 2000; ++i) levels.Fade(0.5);
  EXPECT_EQ(levels.bytes(), 0);
}

TEST(FieldPath, MarksLocalMinimaAndEndsAtTheFirstWithoutEscapeStrength) {
  TestSeeker seeker("potential-field");
  EXPECT_EQ(seeker.Ask(Cup()).outcome, Outcome::kFound);
  EXPECT_FALSE(seeker.Report().virtual_obstacles.empty());
  EXPECT_THAT(TestSeeker("potential-field", {{"escape_strength", "0"}}).Ask(Cup()),
              HasNoPath(Reason::kGaveUp));
}

TEST(FieldPath, KeepsOffAWallUnlessRepulsionIsOutweighedOrOutOfReach) {
  const AsciiMap map({"#############",  //
                      "S.....m.....G",  //
                      ".............",  //
                      ".............",  //
                      ".............",  //
                      ".............",  //
                      "............."});
  const auto path_with = [&](ParamValues params) {
    params["straighten"] = "off";
    return TestSeeker("potential-field", params).Ask(map).path;
  };
  EXPECT_THAT(path_with({{"repulsion", "2"}}), Not(Contains(map['m'])));
  EXPECT_THAT(path_with({{"repulsion", "0"}}), Contains(map['m']));
  EXPECT_THAT(path_with({{"repulsion", "2"}, {"attraction", "50"}}), Contains(map['m']));
  EXPECT_THAT(path_with({{"repulsion", "2"}, {"critical_distance", "0"}}), Contains(map['m']));
}

}  // namespace
}  // namespace wayline::server
