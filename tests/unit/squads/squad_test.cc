#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/unit/squads/referee.h"

namespace wayline::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

AsciiMap OpenGround(int width, int height) {
  return AsciiMap(AsciiMap::Rows(height, std::string(width, '.')));
}

const std::vector<Profile> kThreeSizes = {{}, {.size = 2}, {.size = 3}};

TEST(Squad, TwoTeamsPassInACorridor) {
  Skirmish game({"....########....",  //
                 "....########....",  //
                 "................",  //
                 "....########....",  //
                 "....########...."});
  for (int y = 0; y < 5; ++y) game.Add({0, y}, Cell{15, y});
  for (int y = 0; y < 5; ++y) game.Add({15, y}, Cell{0, y});
  EXPECT_LE(game.TicksToGoals(100), 100);
}

TEST(Squad, TwoUnitsChangePlacesInADeadEnd) {
  for (const int ticks_per_step : {1, 3}) {
    Skirmish game({"....######",  //
                   "........ab",  //
                   "....######"});
    game.Add(game.map['a'], game.map['b']);
    game.Add(game.map['b'], game.map['a']).ticks_per_step = ticks_per_step;
    const int limit = ticks_per_step == 1 ? 15 : 150;
    EXPECT_LE(game.TicksToGoals(limit), limit);
  }
}

TEST(Squad, AnIdleUnitComesOutOfADeadEndThatAnotherWants) {
  Skirmish game({"...#####",  //
                 "a......b",  //
                 "...#####"});
  game.Add(game.map['a'], game.map['b']);
  game.Add(game.map['b']);
  EXPECT_LE(game.TicksToGoals(40), 40);
}

TEST(Squad, ALargeUnitClearsABayOfSmallOnes) {
  Skirmish game({"........######",  //
                 "........######",  //
                 "a..........b..",  //
                 "..............",  //
                 "..............",  //
                 "........######",  //
                 "........######"},
                kThreeSizes);
  game.Add(game.map['a'], game.map['b'], 2);
  for (int i = 0; i < 6; ++i) game.Add({12 + i % 2, 2 + i / 2});
  EXPECT_LE(game.TicksToGoals(150), 150);
}

TEST(Squad, ALargeUnitPushesThroughBystandersWhoThenGoHome) {
  Skirmish game(OpenGround(32, 9), kThreeSizes);
  game.Add({0, 3}, Cell{20, 3}, 2);
  for (int i = 0; i < 18; ++i) game.Add({8 + i % 2, i / 2}, Cell{8 + i % 2, i / 2});
  for (int tick = 0; tick < 22; ++tick) game.Tick();
  EXPECT_EQ(game.units[0].cell, (Cell{20, 3}));
  EXPECT_LE(game.TicksToGoals(20), 20);
}

TEST(Squad, ThreeSizesPassAGapAndComeToRestRoundTheirGoal) {
  AsciiMap::Rows rows(32, std::string(72, '.'));
  for (int y = 0; y < 32; ++y) rows[y][32] = y >= 14 && y < 18 ? '.' : '#';
  Skirmish game(AsciiMap(rows), kThreeSizes);
  const Cell goal = {56, 16};
  for (int i = 0; i < 48; ++i) game.Add({i % 8 * 4, i / 8 * 5}, goal, std::max(0, i % 5 - 2));
  for (int tick = 0; tick < 240; ++tick) game.Tick();
  const std::vector<Cell> rest = game.Tick().cells;
  for (int tick = 0; tick < 20; ++tick) EXPECT_EQ(game.Tick().cells, rest);
  for (const Cell cell : rest) EXPECT_LT(SquaredDistance(cell, goal), 13 * 13);
}

TEST(Squad, UnitsInSingleFileStillGatherRound) {
  Skirmish game(OpenGround(60, 15), {{.diagonal = Diagonal::kNone}});
  const Cell goal = {50, 7};
  for (int x = 0; x < 25; ++x) game.Add({x, 7}, goal);
  for (int tick = 0; tick < 80; ++tick) game.Tick();
  for (const GridUnit& unit : game.units) EXPECT_LE(SquaredDistance(unit.cell, goal), 5 * 5);
  EXPECT_EQ(std::ranges::count(game.units, goal, &GridUnit::cell), 1);
}

TEST(Squad, UnitsWhoseGoalsOverlapDoNotFightOverThem) {
  Skirmish game(OpenGround(16, 8), kThreeSizes);
  game.Add({0, 3}, Cell{7, 3}, 1);
  game.Add({14, 3}, Cell{8, 3}, 1);
  for (int tick = 0; tick < 20; ++tick) game.Tick();
  const std::vector<Cell> rest = game.Tick().cells;
  for (int tick = 0; tick < 30; ++tick) EXPECT_EQ(game.Tick().cells, rest);
}

TEST(Squad, GoesRoundFixedUnitsAndGathersAtOne) {
  Skirmish game(OpenGround(90, 90));
  for (int y = 0; y < 80; ++y) game.Add({40, y}).fixed = true;
  game.Add({60, 5}).fixed = true;
  game.Add({20, 5}, Cell{60, 5});
  for (int tick = 0; tick < 155; ++tick) EXPECT_EQ(game.Tick().problems.back(), UnitProblem::kNone);
  EXPECT_EQ(SquaredDistance(game.units.back().cell, {60, 5}), 1);
}

TEST(Squad, AUnitPennedInByFixedOnesIsToldSoUntilTheyGo) {
  Skirmish game(OpenGround(90, 90));
  game.Add({5, 5}, Cell{50, 5});
  for (const Cell step : kSteps) game.Add(Cell{5, 5} + step).fixed = true;
  EXPECT_EQ(game.Tick().problems[0], UnitProblem::kUnreachable);
  EXPECT_EQ(game.Tick().problems[0], UnitProblem::kUnreachable);
  game.units.resize(1);
  EXPECT_EQ(game.TicksToGoals(45), 45);
}

TEST(Squad, TurnsAtOnceFromAWallThatIsDrawnAcrossItsWay) {
  Skirmish game(OpenGround(80, 80));
  game.Add({0, 2}, Cell{70, 2});
  game.Tick();
  for (int y = 0; y < 30; ++y) game.Edit({40, y}, AsciiMap::kWall);
  EXPECT_EQ(game.TicksToGoals(100), 69);
}

TEST(Squad, TheHigherPriorityTakesADoorFirst) {
  for (const int winner : {0, 1}) {
    Skirmish game({"..#..",  //
                   "a...b",  //
                   "..#.."});
    game.Add(game.map['a'], game.map['b']);
    game.Add(game.map['b'], game.map['a']);
    game.units[winner].priority = 1;
    for (int tick = 0; tick < 4; ++tick) game.Tick();
    EXPECT_EQ(game.units[winner].cell, *game.units[winner].goal);
    EXPECT_LE(game.TicksToGoals(10), 10);
  }
}

TEST(Squad, TwoUnitsShareAStairAndAreToldOfIt) {
  AsciiMap map(Topology::kSquareGrid, {{"a..", "..s"}, {"t..", "..b"}});
  map.PutLinks({{.name = "stair", .from = map['s'], .to = map['t'], .two_way = true}});
  Skirmish game(map, {{.takes_links = true}});
  game.Add(map['a'], map['b']);
  game.Add(map['b'], map['a']);
  std::vector<std::string> taken;
  for (int tick = 0; tick < 20; ++tick) {
    for (const Link* link : game.Tick().links) {
      if (link != nullptr) taken.push_back(link->name);
    }
  }
  EXPECT_TRUE(game.AllAtGoals());
  EXPECT_THAT(taken, ElementsAre("stair", "stair"));
}

TEST(Squad, LosingItsStateCostsOnlyTime) {
  Skirmish game(OpenGround(12, 12));
  for (int i = 0; i < 12; ++i) game.Add({0, i}, Cell{11, 11 - i});
  EXPECT_FALSE(game.Tick().resumed);
  EXPECT_TRUE(game.Tick().resumed);
  for (int tick = 0; tick < 60 && !game.AllAtGoals(); ++tick) {
    game.Forget();
    EXPECT_FALSE(game.Tick().resumed);
  }
  EXPECT_TRUE(game.AllAtGoals());
}

TEST(Squad, EachBadUnitGetsItsReasonAndTheOthersMove) {
  Skirmish game({"......#.",  //
                 "......##",  //
                 "........"});
  game.Add({0, 0}, Cell{3, 0});
  game.Add({0, 0}, Cell{3, 1});
  game.Add({6, 0}, Cell{3, 1});
  game.Add({-5, 2'000'000}, Cell{3, 1});
  game.Add({0, 2}, Cell{3, 1}).id = 1;
  game.Add({2, 2}, Cell{8, 0}).id = 20;
  game.Add({3, 2}, Cell{6, 1});
  game.Add({4, 2}, Cell{7, 0});
  const std::vector<GridUnit> before = game.units;
  const SquadAnswer answer = game.Tick();
  using enum UnitProblem;
  EXPECT_THAT(answer.problems,
              ElementsAre(kNone, kOverlaps, kStartBlocked, kOutOfBounds, kRepeatedId,
                          kGoalOutOfBounds, kGoalBlocked, kUnreachable));
  EXPECT_EQ(answer.cells[0], (Cell{1, 0}));
  for (std::size_t i = 1; i < before.size(); ++i) EXPECT_EQ(answer.cells[i], before[i].cell);
}

TEST(Squad, UnitsThatBeginInAHeapComeApart) {
  Skirmish game(OpenGround(12, 12), kThreeSizes);
  game.Add({4, 4}, Cell{9, 9}, 2);
  for (int i = 0; i < 4; ++i) game.Add({5, 5}, Cell{i, 0});
  EXPECT_LE(game.TicksToGoals(20), 20);
}

TEST(Squad, RefusesWhatIsPastItsLimits) {
  Skirmish game(OpenGround(4, 4));
  EXPECT_TRUE(game.Tick().cells.empty());
  game.Add({0, 0}).ticks_per_step = kMaxTicksPerStep + 1;
  game.Tick();
  EXPECT_THAT(game.status.ToString(), HasSubstr("unit 0 has 1001 ticks per step"));
  game.units.assign(kMaxGridUnits + 1, {});
  game.Tick();
  EXPECT_THAT(game.status.ToString(), HasSubstr("10001 units, but the limit is 10000"));
}

TEST(Squad, CarriesOnAfterATickThatWasCancelledOrRefusedMemory) {
  struct Stingy : Pacer {
    absl::Status Poll() override { return polls-- > 0 ? absl::OkStatus() : absl::CancelledError(); }
    absl::Status Reserve(std::size_t bytes) override {
      return (room -= bytes) > 0 ? absl::OkStatus() : absl::ResourceExhaustedError("full");
    }
    int polls = 3;
    std::int64_t room = 1 << 30;
  } pacer;
  Skirmish game(OpenGround(90, 90));
  for (int i = 0; i < 20; ++i) game.Add({0, 4 * i}, Cell{80, 4 * i});
  game.pacer = &pacer;
  game.Tick();
  EXPECT_TRUE(absl::IsCancelled(game.status));
  pacer.polls = 1'000'000;
  pacer.room = 30'000;
  game.Tick();
  EXPECT_TRUE(absl::IsResourceExhausted(game.status));
  game.pacer = nullptr;
  EXPECT_EQ(game.TicksToGoals(80), 80);
  EXPECT_GT(game.seeker().states().at(0)->bytes(), 20 * 80 * sizeof(std::uint32_t));
}

}  // namespace
}  // namespace wayline::server
