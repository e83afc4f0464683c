#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "server/agents/vectors.h"
#include "tests/unit/crowds/expectations.h"
#include "tests/unit/crowds/scenes.h"

namespace wayline::server {
namespace {

Spot At(const AsciiMap& map, char name) {
  const auto [cell, floor] = map.content()->floors().ToPlace(map[name]);
  return {CentreOn(map.content()->topology(), cell), static_cast<double>(floor)};
}

class CrowdOnAnyGrid : public testing::TestWithParam<Topology> {};

TEST_P(CrowdOnAnyGrid, MixedUnitsOnTwoFloorsNeverCollideAndAllArrive) {
  for (int seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    const ScenePtr scene = Scattered(
        {.topology = GetParam(), .units = 20, .side = 16, .floors = 2, .mixed = true}, seed);
    CrowdGame& game = scene->game;
    game.query.seconds = seed % 3 == 0 ? 0.4 : 0.1;
    ASSERT_LT(game.RunUntilAllArrive(90), 90);
    ExpectNoCollision(game);
    EXPECT_FALSE(game.links_taken.empty());
    for (std::size_t i = 0; i < game.query.units.size(); ++i) {
      if (game.answer.moves[i].state != DiscState::kArrived) continue;
      EXPECT_LT(game.DistanceToGoal(i), 3) << "unit " << i;
      EXPECT_EQ(game.query.units[i].position.level, game.query.units[i].goal->level);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, CrowdOnAnyGrid,
                         testing::Values(Topology::kSquareGrid, Topology::kHexOddR,
                                         Topology::kHexEvenR, Topology::kHexOddQ,
                                         Topology::kHexEvenQ));

TEST(Crowd, ALoneUnitWalksAtFullSpeedAndStopsOnItsGoal) {
  const AsciiMap map(OpenRows(20, 10));
  CrowdGame game(map);
  game.Add({{2, 2}}, Spot{{14, 7}}, 0.4, 2);
  EXPECT_NEAR(game.RunUntilAllArrive(10), 13.0 / 2, 0.15);
  EXPECT_LT(game.DistanceToGoal(0), 1e-9);
  EXPECT_EQ(game.tally.routes, 1);
  EXPECT_TRUE(game.answer.resumed);
}

TEST(Crowd, TwoSwapThroughADoorEvenIfTheyFillIt) {
  for (int seed = 0; seed < 6; ++seed) {
    const ScenePtr scene = Door(2, seed / 2);
    for (CrowdUnit& unit : scene->game.query.units) unit.radius = seed % 2 == 0 ? 0.4 : 0.5;
    EXPECT_LT(scene->game.RunUntilAllArrive(10), 10) << seed;
    ExpectAllAtTheirGoals(scene->game);
  }
}

TEST(Crowd, JamsClear) {
  for (const ScenePtr& scene : {Circle(24, 1), Corridor(32, 1), Room(30, 2, 1), Door(12, 1)}) {
    EXPECT_LT(scene->game.RunUntilAllLeave(30), 30);
    ExpectNoCollision(scene->game);
  }
}

TEST(Crowd, AQueueDoesNotClogADoor) {
  const ScenePtr scene = Room(60, 1, 1);
  EXPECT_LT(scene->game.RunUntilAllLeave(55), 55);
  ExpectNoCollision(scene->game);
}

TEST(Crowd, AUnitInADeadEndIsLetOutWhateverItsPriority) {
  for (const int priority : {0, 5}) {
    const AsciiMap map({".....####",  //
                        "G...A..HB",  //
                        ".....####"});
    CrowdGame game(map);
    game.Add(At(map, 'A'), At(map, 'B')).priority = priority;
    game.Add(At(map, 'H'), At(map, 'G'));
    EXPECT_LT(game.RunUntilAllArrive(20), 20);
    ExpectAllAtTheirGoals(game);
  }
}

TEST(Crowd, TheHigherPriorityKeepsItsLine) {
  const AsciiMap map(OpenRows(20, 9));
  CrowdGame game(map);
  game.Add({{2.5, 4.5}}, Spot{{17.5, 4.5}}).priority = 1;
  game.Add({{12.5, 4.5}}, Spot{{1.5, 4.5}});
  EXPECT_NEAR(game.RunUntil(
                  [&] {
                    EXPECT_NEAR(game.query.units[0].position.at.y, 4.5, 0.01);
                    return game.DistanceToGoal(0) < 0.01;
                  },
                  10),
              5, 0.15);
  ExpectNoCollision(game);
}

TEST(Crowd, AGroupSettlesRoundOneSpotAndStaysStill) {
  const AsciiMap map(OpenRows(30, 16));
  CrowdGame game(map);
  for (int i = 0; i < 30; ++i) {
    const auto [file, lane] = std::div(i, 10);
    game.Add({{1 + 1.4 * file, 1 + 1.4 * lane}}, Spot{{18, 8}}, 0.3 + 0.1 * (i % 3));
  }
  ASSERT_LT(game.RunUntilAllArrive(20), 20);
  ExpectNoCollision(game);
  for (int i = 0; i < 30; ++i) EXPECT_LT(game.DistanceToGoal(i), 3.8);
  for (int tick = 0; tick < 20; ++tick) {
    for (const DiscMove& move : game.Tick().moves) ASSERT_EQ(move.velocity, Vector2{});
  }
}

TEST(Crowd, StandingUnitsAreWalkedRoundWhereThereIsRoom) {
  const AsciiMap map(OpenRows(20, 9));
  CrowdGame game(map);
  game.Add({{2.5, 4.5}}, Spot{{17.5, 4.5}});
  game.Add({{10, 4.5}}, std::nullopt);
  EXPECT_LT(game.RunUntilAllArrive(6), 6);
  EXPECT_LT(Length(game.query.units[1].position.at - Vector2{10, 4.5}), 0.1);
  ExpectAllAtTheirGoals(game);
}

TEST(Crowd, AUnitInADoorIsNudgedAndGoesBack) {
  for (const int priority : {0, 5}) {
    const AsciiMap map(RowsWithGap(13, 9, 6, 4, 1));
    CrowdGame game(map);
    game.Add({{2.5, 4.5}}, Spot{{11.5, 1.5}});
    game.Add({{6.5, 4.5}}, Spot{{6.5, 4.5}}).priority = priority;
    EXPECT_LT(game.RunUntilAllArrive(15), 15);
    ExpectAllAtTheirGoals(game);
  }
}

TEST(Crowd, ALineOfFixedUnitsIsWalkedRound) {
  const AsciiMap map(OpenRows(20, 16));
  CrowdGame game(map);
  game.Add({{2.5, 6.5}}, Spot{{17.5, 6.5}});
  for (int y = 0; y < 13; ++y) game.Add({{10, y + 0.5}}, std::nullopt, 0.45, 0);
  EXPECT_LT(game.RunUntilAllArrive(15), 15);
  EXPECT_EQ(game.query.units[7].position.at, (Vector2{10, 6.5}));
  ExpectAllAtTheirGoals(game);
}

TEST(Crowd, EachDiscTakesAGapThatIsWideEnough) {
  AsciiMap::Rows rows = RowsWithGap(15, 12, 7, 9, 2);
  rows[2][7] = '.';
  const AsciiMap map(rows);
  const auto seconds_for = [&](double radius) {
    CrowdGame game(map);
    game.Add({{2.5, 2.5}}, Spot{{12.5, 2.5}}, radius);
    const double seconds = game.RunUntilAllArrive(15);
    ExpectNoCollision(game);
    return game.answer.moves[0].fault == DiscFault::kUnreachable ? -1 : seconds;
  };
  EXPECT_NEAR(seconds_for(0.5), 3.5, 0.2);
  EXPECT_NEAR(seconds_for(0.9), 6.6, 0.7);
  EXPECT_EQ(seconds_for(1.1), -1);
}

TEST(Crowd, OnHexesADiscPassesACorridorTooNarrowForALargerUnit) {
  const AsciiMap map(Topology::kHexOddR, {{"....######....",  //
                                           ".S............",  //
                                           "............G.",  //
                                           "....######...."}});
  CrowdGame game(map);
  game.Add(At(map, 'S'), At(map, 'G'), 0.6);
  game.query.units[0].goal->at.y += 0.4;
  EXPECT_LT(game.RunUntilAllArrive(8), 8);
  ExpectAllAtTheirGoals(game);
}

TEST(Crowd, UnitsKeepOffDearGround) {
  const AsciiMap map({"S...~~...G",  //
                      "....~~....",  //
                      "....~~....",  //
                      "....~~....",  //
                      "..........",  //
                      ".........."});
  CrowdGame game(map);
  game.Add(At(map, 'S'), At(map, 'G'));
  const auto arrived = [&] {
    const Vector2 at = game.query.units[0].position.at;
    EXPECT_FALSE(at.x > 4.3 && at.x < 5.7 && at.y < 3.7) << at.x << "," << at.y;
    return game.DistanceToGoal(0) < 0.01;
  };
  EXPECT_LT(game.RunUntil(arrived, 8), 8);
}

TEST(Crowd, RoutesFollowEdits) {
  AsciiMap::Rows rows = RowsWithGap(15, 12, 7, 2, 1);
  AsciiMap map(rows);
  CrowdGame game(map);
  game.Add({{2.5, 2.5}}, Spot{{12.5, 2.5}});
  game.Tick();
  map.Set({7, 2}, AsciiMap::kWall);
  EXPECT_EQ(game.Tick().moves[0].fault, DiscFault::kUnreachable);
  EXPECT_EQ(game.Tick().moves[0].state, DiscState::kIdle);
  map.Set({7, 10}, AsciiMap::kGround);
  EXPECT_GT(game.Tick().moves[0].velocity.y, 2);
  map.Set({7, 2}, AsciiMap::kGround);
  EXPECT_LT(game.RunUntilAllArrive(4), 4);
  ExpectAllAtTheirGoals(game);
}

TEST(Crowd, AGoalThatMovesIsFollowed) {
  const AsciiMap map(RowsWithGap(30, 12, 7, 9, 2));
  CrowdGame game(map);
  game.Add({{2.5, 2.5}}, Spot{{12.5, 2.5}});
  for (int tick = 0; tick < 100; ++tick) {
    game.query.units[0].goal->at.x += 0.1;
    game.Tick();
  }
  EXPECT_LT(game.DistanceToGoal(0), 0.2);
  ExpectNoCollision(game);
}

TEST(Crowd, LosingTheSeekerOrBeingMovedCostsOnlyARoute) {
  const ScenePtr scene = Door(2, 1);
  CrowdGame& game = scene->game;
  for (int tick = 0; tick < 5; ++tick) game.Tick();
  game.memory = SeekerMemory();
  EXPECT_FALSE(game.Tick().resumed);
  EXPECT_EQ(game.answer.routes_found, 2);
  game.query.units[0].position.at = {5.5, 0.5};
  EXPECT_EQ(game.Tick().routes_found, 1);
  EXPECT_LT(game.RunUntilAllArrive(10), 10);
  ExpectAllAtTheirGoals(game);
}

TEST(Crowd, TwoPassEachOtherOnOneStair) {
  AsciiMap map(Topology::kSquareGrid, {{".....", "A...U", "....."}, {".....", "B...V", "....."}});
  map.PutLinks({{.name = "stair", .from = map['U'], .to = map['V'], .two_way = true}});
  CrowdGame game(map, {.takes_links = true});
  game.Add(At(map, 'A'), At(map, 'B'));
  game.Add(At(map, 'B'), At(map, 'A'));
  EXPECT_LT(game.RunUntilAllArrive(8), 8);
  EXPECT_THAT(game.links_taken, testing::ElementsAre("stair", "stair"));
  EXPECT_EQ(game.query.units[0].position.level, 1);
  ExpectAllAtTheirGoals(game);
}

TEST(Crowd, AGiantAndFastUnitsInAThrongStillNeverCollide) {
  const AsciiMap map(OpenRows(24, 12));
  CrowdGame game(map);
  game.Add({{4, 6}}, Spot{{20, 6}}, 3, 2).priority = 1;
  for (int i = 0; i < 60; ++i) {
    const auto [file, lane] = std::div(i, 10);
    game.Add({{9 + 0.3 * file, 4.5 + 0.3 * lane}}, Spot{{1.0 + file, 1.0 + lane}}, 0.1, 20);
  }
  EXPECT_LT(game.RunUntil([&] { return game.DistanceToGoal(0) < 0.1; }, 15), 15);
  ExpectNoCollision(game);
}

}  // namespace
}  // namespace wayline::server
