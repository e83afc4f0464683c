#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "server/agents/vectors.h"
#include "tests/unit/crowds/expectations.h"
#include "tests/unit/crowds/scenes.h"

namespace wayline::server {
namespace {

absl::StatusOr<CrowdAnswer> AskOnce(const MapView& view, const CrowdQuery& query, Avoid avoid = {},
                                    Pacer* pacer = nullptr) {
  Workspace workspace;
  SearchContext context = {workspace, Budget(0, pacer)};
  return MoveCrowd(view, query, avoid, {}, context);
}

TEST(BadCrowd, EachBadUnitGetsItsReasonAndTheRestMove) {
  const AsciiMap map({"..........#.",  //
                      "..........#.",  //
                      "....#.....#.",  //
                      "..........#."});
  CrowdGame game(map);
  const Spot goal = {{8.5, 0.5}};
  game.Add({{0.5, 0.5}}, goal);
  game.Add({{NAN, 0.5}}, goal);
  game.Add({{2.5, 0.5}}, goal, /*radius=*/0);
  game.Add({{2.5, 0.5}}, goal, 0.4, /*speed=*/-1);
  game.Add({{0.5, 3.5}}, goal).id = 1;
  game.Add({{-3, 1e8}}, goal);
  game.Add({{2.5, 1.5}, /*level=*/1}, goal);
  game.Add({{4.5, 2.4}}, goal);
  game.Add({{2.5, 3.5}}, Spot{{4.5, 2.5}});
  game.Add({{6.5, 3.5}}, Spot{{11.5, 2.5}});
  game.Add({{8.5, 3.5}}, Spot{{12.5, 2.5}});
  const CrowdAnswer answer = AskOnce(map.View(), game.query).value();

  using enum DiscFault;
  std::vector<DiscFault> faults;
  for (const DiscMove& move : answer.moves) {
    faults.push_back(move.fault);
    const bool moves = move.fault == kNone || move.fault == kStartBlocked;
    EXPECT_EQ(Length(move.velocity) > 1, moves) << faults.size();
  }
  EXPECT_THAT(faults, testing::ElementsAre(kNone, kBadNumber, kBadNumber, kBadNumber, kRepeatedId,
                                           kOutOfBounds, kOutOfBounds, kStartBlocked, kGoalBlocked,
                                           kUnreachable, kGoalOutOfBounds));
}

TEST(BadCrowd, DiscsOnOnePointAreEasedApart) {
  for (const int count : {2, 40}) {
    const AsciiMap map(OpenRows(14, 14));
    CrowdGame game(map);
    for (int i = 0; i < count; ++i) game.Add({{1.5, 7}}, std::nullopt);
    EXPECT_EQ(game.Tick().moves[0].fault, DiscFault::kOverlapping);
    EXPECT_LT(game.RunUntilAllArrive(20), 20) << count;
    EXPECT_LT(game.tally.deepest_in_wall, 1e-5);
    game.tally = {};
    EXPECT_EQ(game.Tick().moves[0].fault, DiscFault::kNone);
    EXPECT_LT(game.tally.deepest_overlap, 0.005) << count;
  }
}

TEST(BadCrowd, AUnitThatAnEditBuriesWalksOutAndOn) {
  AsciiMap map(OpenRows(12, 7));
  CrowdGame game(map);
  game.Add({{3.5, 3.5}}, Spot{{10.5, 3.5}});
  game.Tick();
  for (const Cell cell : {Cell{3, 3}, {4, 3}, {3, 2}, {4, 2}}) map.Set(cell, AsciiMap::kWall);
  EXPECT_EQ(game.Tick().moves[0].fault, DiscFault::kStartBlocked);
  EXPECT_LT(game.RunUntilAllArrive(6), 6);
  EXPECT_LT(game.DistanceToGoal(0), 0.01);
}

TEST(BadCrowd, AGoalTooNearAWallIsReachedAsNearlyAsTheDiscFits) {
  const AsciiMap map(OpenRows(8, 8));
  CrowdGame game(map);
  game.Add({{4, 4}}, Spot{{0.1, 0}}, 0.9);
  EXPECT_LT(game.RunUntilAllArrive(3), 3);
  EXPECT_LT(Length(game.query.units[0].position.at - Vector2{0.9, 0.9}), 0.02);
  ExpectNoCollision(game);
}

TEST(BadCrowd, AvoidedCellsAreWalls) {
  const AsciiMap map(RowsWithGap(13, 9, 6, 4, 2));
  const std::vector<Cell> door = {{6, 4}, {6, 5}};
  for (const double radius : {0.4, 0.8}) {
    CrowdGame game(map);
    game.Add({{2.5, 4.5}}, Spot{{10.5, 4.5}}, radius);
    EXPECT_EQ(AskOnce(map.View(), game.query)->moves[0].fault, DiscFault::kNone);
    EXPECT_EQ(AskOnce(map.View(), game.query, door)->moves[0].fault, DiscFault::kUnreachable);
  }
}

TEST(BadCrowd, WhatIsPastALimitIsRefusedByName) {
  const AsciiMap map(OpenRows(4, 4));
  const auto refusal = [](const absl::StatusOr<CrowdAnswer>& answer) {
    EXPECT_TRUE(absl::IsInvalidArgument(answer.status()));
    return std::string(answer.status().message());
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal(AskOnce(map.View(), {.seconds = 0})), HasSubstr("0.001 to 2"));
  EXPECT_THAT(refusal(AskOnce(map.View(), {.seconds = NAN})), HasSubstr("0.001 to 2"));
  EXPECT_THAT(refusal(AskOnce(map.View(), {1, std::vector<CrowdUnit>(kMaxCrowdUnits + 1)})),
              HasSubstr("at most 16384"));
  EXPECT_THAT(refusal(AskOnce(map.View({.size = 2}), {.seconds = 1})), HasSubstr("radius"));
  EXPECT_TRUE(AskOnce(map.View(), {.seconds = 1})->moves.empty());
}

TEST(BadCrowd, ATickCanBeCancelledOrRefusedMemoryAtAnyPoint) {
  struct Countdown : Pacer {
    absl::Status Poll() override { return --left < 0 ? absl::CancelledError() : absl::OkStatus(); }
    absl::Status Reserve(std::size_t /*bytes*/) override { return Poll(); }
    int left = 0;
  };
  const ScenePtr scene = Room(60, 2, 1);
  int refusals = 0;
  for (int allowed = 0;; allowed += 1 + allowed / 8) {
    Countdown pacer;
    pacer.left = allowed;
    const absl::Status status = AskOnce(scene->map.View(), scene->game.query, {}, &pacer).status();
    ASSERT_EQ(status.ok(), pacer.left >= 0) << allowed;
    if (status.ok()) break;
    ++refusals;
  }
  EXPECT_GT(refusals, 10);
}

TEST(BadCrowd, UnitsThatLeaveAreForgotten) {
  const ScenePtr scene = Room(60, 2, 1);
  scene->game.Tick();
  const SeekerState& state = *scene->game.memory.states().at(0);
  const std::size_t before = state.bytes();
  scene->game.query.units.resize(3);
  scene->game.Tick();
  EXPECT_LT(state.bytes(), before / 4);
}

}  // namespace
}  // namespace wayline::server
