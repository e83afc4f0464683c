#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/unit/squads/referee.h"

namespace wayline::server {
namespace {

using testing::ElementsAre;

const std::vector<Profile> kFourWay = {{.diagonal = Diagonal::kNone}};

// Units with random trips among shelves.
Skirmish Warehouse(int count) {
  AsciiMap::Rows rows;
  for (int y = 0; y < 10; ++y)
    rows.emplace_back(y % 3 == 0 ? "................" : "...####.####....");
  Skirmish game(AsciiMap(rows), kFourWay);
  std::mt19937 random(1);
  std::vector<Cell> starts = game.referee().oracle(0).OpenPositions();
  std::vector<Cell> goals = starts;
  std::ranges::shuffle(starts, random);
  std::ranges::shuffle(goals, random);
  for (int i = 0; i < count; ++i) game.Add(starts[i], goals[i]);
  return game;
}

TEST(Plan, OneUnitStepsAsideForAnother) {
  Skirmish game({"a.b", "#.#"}, kFourWay);
  game.Add(game.map['a'], game.map['b']);
  game.Add(game.map['b'], game.map['a']);
  const PlanAnswer plan = game.Plan();
  EXPECT_EQ(plan.sum_of_ticks, 7);
  EXPECT_EQ(plan.lower_bound, 4);
  EXPECT_TRUE(plan.optimal);
}

TEST(Plan, AUnitArrivesOnlyWhenItStaysForGood) {
  Skirmish game({"a.g.b", "##s##"}, kFourWay);
  game.Add(game.map['s'], game.map['g']);
  game.Add(game.map['a'], game.map['b']);
  EXPECT_EQ(game.Plan().sum_of_ticks, 7);
}

TEST(Plan, AnIdleUnitMakesWayAndAFixedOneDoesNot) {
  Skirmish game({"a.i.b", "##n##"}, kFourWay);
  game.Add(game.map['a'], game.map['b']);
  game.Add(game.map['i']);
  EXPECT_THAT(game.Plan().paths[1], ElementsAre(game.map['i'], game.map['n']));
  game.units[1].fixed = true;
  EXPECT_THAT(game.Plan().problems, ElementsAre(UnitProblem::kUnreachable, UnitProblem::kNone));
}

TEST(Plan, AFixedUnitIsNoWallToADiagonalStep) {
  Skirmish game({"a.", ".b"});
  game.Add(game.map['a'], game.map['b']);
  game.Add({1, 0}).fixed = true;
  game.Add({0, 1}).fixed = true;
  EXPECT_EQ(game.Plan().sum_of_ticks, 1);
}

TEST(Plan, ProvesThatTwoCannotPassEvenAmongManyOthers) {
  AsciiMap::Rows rows(12, std::string(12, '.'));
  rows[1] = std::string(12, '#');
  Skirmish game(AsciiMap(rows), kFourWay);
  for (int i = 0; i < 12; ++i) game.Add({i, 2}, Cell{11 - i, 11});
  game.Add({0, 0}, Cell{11, 0});
  game.Add({11, 0}, Cell{0, 0});
  const PlanAnswer plan = game.Plan();
  EXPECT_EQ(plan.outcome, Outcome::kNone);
  EXPECT_EQ(plan.reason, Reason::kUnreachable);
}

TEST(Plan, TurnsARingOfUnitsButProvesThatNoneCanOvertake) {
  Skirmish ring({"...", ".#.", "..."}, kFourWay);
  const std::vector<Cell> cells = {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}};
  for (int i = 0; i < 5; ++i) ring.Add(cells[i], cells[(i + 3) % 8]);
  EXPECT_EQ(ring.Plan().sum_of_ticks, 15);
  std::swap(ring.units[0].goal, ring.units[1].goal);
  EXPECT_EQ(ring.Plan().reason, Reason::kUnreachable);
}

TEST(Plan, SaysWhenItsBudgetRanOutFirst) {
  Skirmish game = Warehouse(30);
  EXPECT_EQ(game.Plan({.budget = std::chrono::milliseconds(0)}).reason, Reason::kBudget);
  game.max_expansions = 3;
  EXPECT_EQ(game.Plan().reason, Reason::kBudget);
}

TEST(Plan, WithNoBudgetOneSeedGivesOnePlanAndAGoodOne) {
  Skirmish game = Warehouse(8);
  const PlanAnswer plan = game.Plan({.seed = 5});
  ASSERT_EQ(plan.outcome, Outcome::kFound);
  EXPECT_LE(plan.sum_of_ticks, plan.lower_bound * 1.2);
  EXPECT_EQ(game.Plan({.seed = 5}).paths, plan.paths);
}

TEST(Plan, EachBadUnitGetsItsReasonAndTheOthersMove) {
  Skirmish game({"......#.",  //
                 "......##",  //
                 "........"});
  game.Add({0, 0}, Cell{3, 0});
  game.Add({0, 0}, Cell{3, 1});
  game.Add({6, 0}, Cell{3, 1});
  game.Add({1, 2}, Cell{3, 0});
  game.Add({2, 2}, Cell{0, 0});
  game.Add({4, 2}, Cell{7, 0});
  const PlanAnswer plan = game.Plan();
  using enum UnitProblem;
  EXPECT_THAT(plan.problems,
              ElementsAre(kNone, kOverlaps, kStartBlocked, kGoalTaken, kGoalBlocked, kUnreachable));
  EXPECT_EQ(plan.sum_of_ticks, 3);
}

TEST(Plan, EndsWhenItIsCancelledOrRefusedMemory) {
  struct Stingy : Pacer {
    absl::Status Poll() override { return polls-- > 0 ? absl::OkStatus() : absl::CancelledError(); }
    absl::Status Reserve(std::size_t bytes) override {
      return (room -= bytes) > 0 ? absl::OkStatus() : absl::ResourceExhaustedError("full");
    }
    int polls = 0;
    std::int64_t room = 1 << 30;
  } pacer;
  Skirmish game = Warehouse(30);
  game.pacer = &pacer;
  for (const int polls : {0, 3, 10, 30, 100}) {
    pacer.polls = polls;
    game.Plan({.budget = std::chrono::hours(1)});
    EXPECT_TRUE(absl::IsCancelled(game.status));
  }
  pacer.polls = 1'000'000;
  pacer.room = 100'000;
  game.Plan({.budget = std::chrono::hours(1)});
  EXPECT_TRUE(absl::IsResourceExhausted(game.status));
}

}  // namespace
}  // namespace wayline::server
