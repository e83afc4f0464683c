#include "tests/integration/viewer/session_fixture.h"

namespace wayline::viewer {
namespace {

class ViewerUnits : public ViewerSession, public testing::WithParamInterface<UnitsModel::Method> {
 protected:
  void SetUp() override {
    server_.PutMap("field", std::vector<std::string>(7, std::string(16, '.')));
    interests_ = {.units = true};
    Open("field");
    units().pace = 5;
    units().budget_ms = 20;
  }

  UnitsModel& units() { return map().units; }
  const MapCopy& field() { return *map().editor.working_copy(); }
  bool AllPast(double x) {
    return std::ranges::all_of(units().units(), [x](const Unit& unit) { return unit.at.x > x; });
  }
};

TEST_P(ViewerUnits, GoRoundAWallThatIsDrawnWhileTheyMove) {
  units().SetMethod(GetParam(), field());
  units().Place({.count = 4}, {1.5, 1.5}, field());
  ASSERT_EQ(units().selected(), 4);
  units().Order({14.5, 1.5}, field());
  ASSERT_TRUE(Until([&] { return AllPast(2); }));
  units().paused = true;
  Stroke({9, 0}, {9, 4});
  ASSERT_TRUE(Until([&] { return map().editor.has_scratch() && !map().editor.busy(); }));
  units().paused = false;
  ASSERT_TRUE(Until([&] {
    for (const Unit& unit : units().units())
      EXPECT_TRUE(field().data().IsOpen(Grid().CellAt(unit.at)));
    return AllPast(12);
  }));
  EXPECT_EQ(game_.GetMap("field")->version(), 1U);
}

INSTANTIATE_TEST_SUITE_P(, ViewerUnits,
                         testing::Values(UnitsModel::Method::kSquad, UnitsModel::Method::kPlan,
                                         UnitsModel::Method::kCrowd));

TEST_F(ViewerUnits, APlanMovesOnlyTheSelectedAndCanBeScrubbedBack) {
  units().SetMethod(UnitsModel::Method::kPlan, field());
  units().Place({.count = 1}, {1.5, 5.5}, field());
  units().Place({.count = 1, .size = 2}, {1.5, 1.5}, field());
  const Point start = units().units()[1].at;
  units().Order({11.5, 1.5}, field());
  ASSERT_TRUE(Until([&] { return units().tick() == 10; }));
  EXPECT_EQ(units().routes().ticks(), 10);
  EXPECT_EQ(units().units()[0].at, (Point{1.5, 5.5}));
  EXPECT_EQ(units().units()[1].state, Unit::State::kArrived);
  units().Seek(0);
  EXPECT_EQ(units().units()[1].at, start);
  EXPECT_TRUE(units().paused);
}

TEST_F(ViewerUnits, LeaveNoSeekerBehind) {
  units().Place({.count = 2}, {1.5, 1.5}, field());
  units().Order({9.5, 1.5}, field());
  ASSERT_TRUE(Until([&] { return units().result() != nullptr; }));
  units().paused = true;
  ASSERT_TRUE(Until([&] { return !units().busy(); }));
  EXPECT_EQ(game_.ListSeekers("field")->size(), 1U);
  Open("room");
  EXPECT_TRUE(Until([&] { return game_.ListSeekers("field")->empty(); }));
}

TEST_F(ViewerUnits, AGamesOwnSquadIsWatchedAtItsLatestTick) {
  interests_ = {.traffic = true};
  ASSERT_TRUE(Until([&] { return map().watch.listening(); }));
  for (const int x : {0, 1}) {
    const std::vector<SquadUnit> squad = {
        {.id = 1, .cell = {x, 0}, .goal = Cell{9, 0}, .size_cells = 2}};
    v1::Batch batch;
    AddSquad(AddGroup(batch, "field"), "red", squad);
    ASSERT_TRUE(StatusOf(game_.Answer(batch).at(0)).ok());
  }
  ASSERT_TRUE(Until([&] { return map().watch.log().entries().size() == 2; }));
  ASSERT_EQ(map().watch.sightings().all().size(), 1U);
  EXPECT_EQ(map().watch.sightings().all().front().shape.units.at(0).at, CenterOf({2, 0}, 2));
}

}  // namespace
}  // namespace wayline::viewer
