// The Query tool's controls reach the server, and a failure is explained.

#include "tests/integration/viewer/session_fixture.h"
#include "viewer/model/describe.h"

namespace wayline::viewer {
namespace {

TEST_F(ViewerSession, AWallCostIsPaidNearWalls) {
  GameBlocks({2, 2});
  form().start = Cell{0, 1};
  form().goals = {{4, 1}};
  form().wall_cost = 0.25;
  ASSERT_TRUE(UntilCost(4.75));
  form().wall_distance = 1;
  EXPECT_TRUE(UntilCost(4.25));
}

TEST_F(ViewerSession, ALargeUnitPaysForTheDearestCellOnlyIfAsked) {
  server_.PutMap("bank", {"....", "~~~~"}, {{'~', 3}});
  Open("bank");
  form().start = Cell{0, 0};
  form().goals = {{2, 0}};
  form().unit_size = 2;
  ASSERT_TRUE(UntilCost(2));
  form().pay_dearest = true;
  EXPECT_TRUE(UntilCost(6));
}

TEST_F(ViewerSession, SeeingThroughAWallBringsAGoalIntoRange) {
  GameBlocks({3, 0});
  form().range = 2;
  form().require_sight = true;
  ASSERT_TRUE(Until([&] {
    const v1::Result* result = map().query.ResultOf(0);
    return result != nullptr && result->path().cost() > 2;
  }));
  form().see_through = {"#"};
  EXPECT_TRUE(UntilCost(2));
}

TEST_F(ViewerSession, AsksWithACopyOfASeekersOrAColonysState) {
  v1::Batch batch;
  v1::Group& group = AddGroup(batch, "room", "aco");
  group.set_colony("nest");
  AddPath(group, {0, 2}, {4, 2});
  ASSERT_TRUE(StatusOf(game_.Answer(batch).at(0)).ok());
  GameAsks("orc", "aco");
  const auto pheromones = [&](const char* id) {
    return game_.GetSeeker("room", id).value().pheromones().DebugString();
  };
  const std::string before = pheromones("orc") + pheromones("nest");
  const auto until_resumed = [&](bool resumed) {
    return Until([&] {
      const v1::Result* result = map().query.ResultOf(0);
      return !map().query.busy() && result != nullptr && result->has_path() &&
             result->path().resumed() == resumed;
    });
  };
  form().start = Cell{0, 2};
  form().goals = {{4, 2}};
  form().contenders = {{"aco"}};
  form().seeker = "orc";
  ASSERT_TRUE(until_resumed(true));
  form().seeker.clear();
  ASSERT_TRUE(until_resumed(false));
  WatchModel& watch = map().watch;
  interests_.traffic = watch.filter.read_only = true;
  ASSERT_TRUE(Until([&] { return watch.listening(); }));
  form().colony = "nest";
  ASSERT_TRUE(Until([&] { return !watch.log().entries().empty(); }));
  EXPECT_EQ(watch.log().entries().front().record->request().colony(), "nest");
  EXPECT_EQ(DescribeOutcome(watch.log().entries().front().record->result()), "found");
  EXPECT_EQ(pheromones("orc") + pheromones("nest"), before);
}

TEST_F(ViewerSession, NamesTheDoorThatShutsItsOwnUnitOrAWatchedOneIn) {
  v1::EditMapRequest edit;
  edit.set_name("room");
  AddObstacle(edit, "door", {2, 0, 1, 3});
  AddObstacle(edit, "barrel", {0, 1});
  ASSERT_TRUE(game_.EditMap(edit).ok());
  interests_.traffic = true;
  ASSERT_TRUE(Until([&] { return map().watch.listening(); }));
  GameAsks("orc", "auto");
  ASSERT_TRUE(Until([&] { return !map().watch.log().entries().empty(); }));
  map().watch.Pick(map().watch.log().entries().front().record);

  for (const Explainer* explainer : {&map().query.explainer(), &map().watch.explainer()}) {
    ASSERT_TRUE(Until([&] { return explainer->explanation() != nullptr; })) << explainer->status();
    EXPECT_THAT(explainer->explanation()->answer.obstacles(), testing::ElementsAre("door"));
    EXPECT_EQ(explainer->explanation()->region.at(0).At({1, 2}), kRegionColor);
    EXPECT_EQ(explainer->explanation()->region.at(0).At({3, 2}), 0U);
  }
  form().goals = {{1, 0}};
  ASSERT_TRUE(UntilCost(1));
  EXPECT_EQ(map().query.explainer().explanation(), nullptr);
}

}  // namespace
}  // namespace wayline::viewer
