#include <gmock/gmock.h>

#include <cmath>

#include "client/studies/arcade/charts.h"
#include "client/studies/arcade/player.h"
#include "client/studies/report/summary.h"

namespace wayline::studies {
namespace {

using std::chrono::milliseconds;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr GameTime kFrozen = std::chrono::hours(1);

absl::StatusOr<LevelPtr> DrawLevel(const std::vector<std::string_view>& rows,
                                   const LevelOptions& options = {.ghosts = 1}) {
  return MakeLevel(std::make_shared<Board>(Board::Draw(rows)), options);
}

ArcadeGame StartGame(const absl::StatusOr<LevelPtr>& level, GameTime ghost_period) {
  return ArcadeGame::Start(level.value(), ghost_period, /*seed=*/1).value();
}

// Plays ticks with a flood in the service's place. Returns the goals that were asked for.
std::vector<Cell> PlayTicks(ArcadeGame& game, int ticks) {
  std::vector<Cell> goals;
  Flood flood(game.world().board());
  for (int tick = 0; tick < ticks; ++tick) {
    v1::Group group;
    EXPECT_TRUE(game.BeginTick(group).ok());
    Results results;
    for (const v1::Query& query : group.queries()) {
      const Cell start = ToCell(query.path().start());
      const Cell goal = goals.emplace_back(ToCell(query.path().goals(0)));
      v1::PathAnswer& path = *results.emplace_back().mutable_path();
      if (flood.Nearest(start, [goal](Cell cell) { return cell == goal; }) && start != goal) {
        AppendCells(path.mutable_xy(), std::vector{start, Neighbour(start, flood.FirstStep())});
      }
    }
    EXPECT_TRUE(game.EndTick(results).ok());
  }
  return goals;
}

void TypeKeys(ArcadeGame& game, std::string_view keys) {
  for (const char key : keys) {
    if (const auto direction = DirectionOfKey(key)) game.PressKey(*direction);
    PlayTicks(game, 1);
  }
}

TEST(ArcadeLevel, TheShippedOneHasThePapersApplesAndGhosts) {
  const LevelPtr level = MakeLevel(std::make_shared<Board>(ArcadeMaze()), {}).value();
  EXPECT_EQ(level->apples.total(), 91);
  EXPECT_EQ(level->ghosts.size(), 2);
  for (const ShippedChart& chart : ShippedCharts()) {
    EXPECT_THAT(LoadArcadeChart(std::string(chart.name)).value()->warnings, IsEmpty());
  }
}

TEST(ArcadeLevel, ReportsApplesOutOfReach) {
  const LevelPtr level = DrawLevel({"Po.G#o"}, {.apples = "o"}).value();
  EXPECT_THAT(level->apples.Remaining(), ElementsAre(Cell{1, 0}));
  EXPECT_THAT(level->warnings, ElementsAre(HasSubstr("left out: 5,0")));
}

TEST(ArcadeLevel, PlacesEverybodyOnAMapWithoutMarks) {
  const LevelPtr level = DrawLevel({".#......"}).value();
  EXPECT_EQ(level->pacman.start, (Cell{4, 0}));
  EXPECT_EQ(level->ghosts[0].start, (Cell{7, 0}));
  EXPECT_EQ(level->apples.total(), 4);
}

TEST(ArcadeLevel, RefusesOneThatCannotBePlayed) {
  const auto refusal = [](std::string_view row, const LevelOptions& options) {
    return DrawLevel({row}, options).status().ToString();
  };
  EXPECT_THAT(refusal("###", {}), HasSubstr("no open cell"));
  EXPECT_THAT(refusal("P#.", {}), HasSubstr("no apple"));
  EXPECT_THAT(refusal("P..", {.apples = "o"}), HasSubstr("symbol 'o'"));
  EXPECT_THAT(refusal("P..", {.start = Cell{3, 0}}), HasSubstr("cannot start at 3,0"));
  EXPECT_THAT(refusal("P.#.", {.ghost_starts = {{3, 0}}}), HasSubstr("cannot start at 3,0"));
  EXPECT_THAT(refusal("P..", {.ghost_charts = {"spook"}}), HasSubstr("one of ghost, ambusher"));
}

TEST(ArcadeGame, KeysEatApplesUntilTheGameIsWon) {
  ArcadeGame game = StartGame(DrawLevel({"P.#",  //
                                         "..G"}),
                              kFrozen);
  TypeKeys(game, "ill");
  EXPECT_EQ(game.world().pacman.pose.cell, (Cell{1, 0}));
  EXPECT_EQ(game.world().score(), 10);
  TypeKeys(game, "kj");
  EXPECT_EQ(game.world().state, GameState::kWon);
  EXPECT_EQ(game.world().score(), 30);
  PlayTicks(game, 1);
  EXPECT_EQ(game.world().time, milliseconds(150));
}

TEST(ArcadeGame, AutoPilotTakesOverTwoSecondsAfterTheLastKey) {
  ArcadeGame game = StartGame(DrawLevel({"P...."}, {.ghosts = 0}), kFrozen);
  const Character& pacman = game.world().pacman;
  PlayTicks(game, 50);
  TypeKeys(game, "i");
  PlayTicks(game, 66);
  EXPECT_THAT(pacman.machine.ActiveStates(), ElementsAre("ButtonPressed"));
  PlayTicks(game, 10);
  EXPECT_THAT(pacman.machine.ActiveStates(), ElementsAre("AutoPilot"));
  EXPECT_EQ(pacman.pose.cell, (Cell{0, 0}));
  PlayTicks(game, 1);
  EXPECT_EQ(pacman.pose.cell, (Cell{1, 0}));
  TypeKeys(game, "j");
  EXPECT_THAT(pacman.machine.ActiveStates(), ElementsAre("ButtonPressed"));
}

TEST(ArcadeGame, AGhostChasesWithinThreeByThreeByTheServicesSteps) {
  ArcadeGame game = StartGame(DrawLevel({"..P#",  //
                                         "G..."}),
                              milliseconds(300));
  const Character& ghost = game.world().ghosts[0];
  TypeKeys(game, "j");
  EXPECT_THAT(ghost.machine.ActiveStates(), ElementsAre("PacManSeen"));
  TypeKeys(game, "l");
  EXPECT_THAT(ghost.machine.ActiveStates(), ElementsAre("NothingSeen"));
  TypeKeys(game, "j");
  EXPECT_THAT(PlayTicks(game, 30), ElementsAre(Cell{1, 0}, Cell{1, 0}));
  EXPECT_EQ(game.world().state, GameState::kLost);
  EXPECT_EQ(game.world().time, milliseconds(600));
  EXPECT_THAT(ghost.machine.ActiveStates(), ElementsAre("NothingSeen"));
}

TEST(ArcadeGame, PacManCannotSwapCellsWithAGhost) {
  ArcadeGame game = StartGame(DrawLevel({"PG."}), kArcadeTick);
  TypeKeys(game, "l");
  EXPECT_EQ(game.world().state, GameState::kLost);
}

TEST(ArcadeGame, AServiceErrorIsNotTakenForNoPath) {
  ArcadeGame game = StartGame(DrawLevel({"PG."}), kArcadeTick);
  v1::Group group;
  ASSERT_TRUE(game.BeginTick(group).ok());
  Results results(1);
  *results[0].mutable_error() = ToError(absl::UnavailableError("away"));
  EXPECT_TRUE(absl::IsUnavailable(game.EndTick(results)));
}

TEST(ArcadeGame, TheAmbusherHeadsForWhereHeWasGoingAfterLosingSight) {
  ArcadeGame game = StartGame(DrawLevel({"P......",  //
                                         "#.###.#",  //
                                         "#.###.#",  //
                                         "#G....#"},
                                        {.ghosts = 1, .ghost_charts = {"ambusher"}}),
                              milliseconds(300));
  const Character& ghost = game.world().ghosts[0];
  PlayTicks(game, 1);
  EXPECT_THAT(ghost.machine.ActiveStates(), Contains("Patrol"));
  TypeKeys(game, "ll");
  EXPECT_THAT(ghost.machine.ActiveStates(), Contains("CutOff"));
  EXPECT_THAT(PlayTicks(game, 7), ElementsAre(Cell{4, 0}));
}

TEST(SimulatedPlayer, PassesUpANearAppleBesideAGhost) {
  const ArcadeGame game =
      StartGame(DrawLevel({"o   P o G"}, {.apples = "o", .ghosts = 1}), kFrozen);
  Flood flood(game.world().board());
  Random random(1);
  EXPECT_EQ(ChooseKey(game.world(), flood, random), Direction::kLeft);
}

TEST(SimulatedPlayer, ReactionTimesFollowThePapersDistribution) {
  const PlayerType slow = kPlayerTypes[0];
  Random random(1);
  Summary within_300_ms;
  for (int i = 0; i < 20000; ++i) {
    within_300_ms.Add(DrawReactionTime(slow, random) <= milliseconds(300) ? 1 : 0);
  }
  EXPECT_NEAR(within_300_ms.mean(), std::exp(-std::exp((284 - 300) / 33.3)), 0.015);
}

}  // namespace
}  // namespace wayline::studies
