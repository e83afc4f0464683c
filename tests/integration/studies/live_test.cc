// The forms of the studies that the viewer steps.
#include <gmock/gmock.h>

#include "client/studies/arcade/live_arcade.h"
#include "client/studies/tour/live_tour.h"
#include "tests/support/server_process.h"

namespace wayline::studies {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

absl::Status PlanLeg(LiveTour& live) {
  absl::Status status = live.Step();
  while (status.ok() && live.planning()) status = live.Step();
  return status;
}

TEST(LiveTour, ShowsALegAndThenWalksIt) {
  const test::ServerProcess server;
  server.PutMap("bend", {"o.", "#o"});
  LiveTour live = LiveTour::Create(server.Connect(), {.map = "bend", .coins = "o"}).value();
  ASSERT_TRUE(PlanLeg(live).ok());
  EXPECT_EQ(live.target(), (Cell{1, 1}));
  EXPECT_THAT(std::vector(live.path().begin(), live.path().end()),
              ElementsAre(Cell{0, 0}, Cell{1, 0}, Cell{1, 1}));
  EXPECT_THAT(live.explored(), Contains(Cell{1, 0}));
  for (int step = 0; step < 3; ++step) ASSERT_TRUE(live.Step().ok());
  EXPECT_TRUE(live.tour().done());
  EXPECT_EQ(live.tour().moves(), 2);
}

TEST(LiveTour, StopsWhenItsMapIsEdited) {
  const test::ServerProcess server;
  server.PutMap("hall", {"o..o"});
  LiveTour live = LiveTour::Create(server.Connect(), {.map = "hall", .coins = "o"}).value();
  ASSERT_EQ(server.Cli({"map", "edit", "hall", "--block", "1,0"}).exit_status, 0);
  EXPECT_TRUE(absl::IsAborted(PlanLeg(live)));
}

TEST(LiveArcade, TicksByTheInjectedClockAndTakesStepsFromTheService) {
  const test::ServerProcess server;
  server.PutMap("corner", {"P..", ".G."});
  const Client client = server.Connect();
  const LevelPtr level = LoadLevel(client, {.map = "corner", .ghosts = 1}).value();
  LiveArcade arcade(client, ArcadeGame::Start(level, 2 * kArcadeTick, /*seed=*/1).value());
  for (int frame = 1; frame <= 12; ++frame) {
    ASSERT_TRUE(arcade.Advance(kArcadeTick / 3).ok());
    while (arcade.waiting()) ASSERT_TRUE(arcade.Advance({}).ok());
    EXPECT_EQ(arcade.world().time, frame / 3 * kArcadeTick);
    EXPECT_EQ(arcade.world().state, frame < 12 ? GameState::kPlaying : GameState::kLost);
  }
}

}  // namespace
}  // namespace wayline::studies
