#include <csignal>

#include "tests/integration/viewer/session_fixture.h"

namespace wayline::viewer {
namespace {

using testing::HasSubstr;

TEST_F(ViewerSession, PathsFollowTheFormAndOtherClientsEdits) {
  form().contenders = {{"astar"}, {"bfs"}, {"no-such-algorithm"}};
  ASSERT_TRUE(UntilCost(4, 1));
  EXPECT_GT(map().query.trace().size(), 0);
  EXPECT_TRUE(map().query.ResultOf(2)->has_error());

  GameBlocks({2, 0});
  EXPECT_TRUE(UntilCost(6));
  form().goals = {{1, 0}};
  form().show_flow_field = true;
  map().query.flow().SetView({0, 0, 5, 3});
  ASSERT_TRUE(UntilCost(1));
  EXPECT_EQ(map().query.flow().field()->CostAt({3, 0}), 4);
}

TEST_F(ViewerSession, PaintsAScratchForkAndRemovesItAfterwards) {
  Stroke({2, 0}, {2, 1});
  ASSERT_TRUE(UntilCost(8));
  EXPECT_EQ(map().editor.undo_steps(), 1);
  EXPECT_EQ(game_.GetMap("room")->version(), 1U);
  EXPECT_EQ(game_.ListMaps()->size(), 2U);

  map().editor.Undo();
  ASSERT_TRUE(UntilCost(4));
  map().editor.Redo();
  ASSERT_TRUE(UntilCost(8));

  map().editor.Reset();
  EXPECT_TRUE(UntilCost(4));
  EXPECT_TRUE(Until([&] { return game_.ListMaps()->size() == 1; }));
}

TEST_F(ViewerSession, CommandsGivenFasterThanTheServerAnswersApplyInOrder) {
  Stroke({2, 0}, {2, 2});
  Stroke({2, 1}, {2, 2}, ".");
  Stroke({2, 1}, {2, 1});
  map().editor.Undo();
  ASSERT_TRUE(UntilCost(6));
  EXPECT_EQ(map().editor.undo_steps(), 2);
  EXPECT_EQ(map().editor.redo_steps(), 1);
}

TEST_F(ViewerSession, PaintsTheLiveMapOnlyWhenChosen) {
  map().editor.SetPaintsLive(true);
  Stroke({2, 0}, {2, 0});
  ASSERT_TRUE(UntilCost(6));
  EXPECT_EQ(game_.GetMap("room")->blocked_cells(), 1U);
  map().editor.Undo();
  ASSERT_TRUE(UntilCost(4));
  EXPECT_EQ(game_.GetMap("room")->blocked_cells(), 0U);
}

TEST_F(ViewerSession, UndoDoesNotTurnADoorIntoAWall) {
  v1::EditMapRequest close;
  close.set_name("room");
  AddObstacle(close, "door", {2, 0});
  ASSERT_TRUE(game_.EditMap(close).ok());
  ASSERT_TRUE(UntilCost(6));

  map().editor.SetPaintsLive(true);
  Stroke({2, 0}, {2, 0}, ".");
  map().editor.Undo();
  ASSERT_TRUE(UntilCost(6));

  v1::EditMapRequest open;
  open.set_name("room");
  AddObstacleRemoval(open, "door");
  ASSERT_TRUE(game_.EditMap(open).ok());
  EXPECT_EQ(game_.GetMap("room")->blocked_cells(), 0U);
}

TEST_F(ViewerSession, PlacesAndRemovesLinksWithUndo) {
  v1::EditMapRequest edit;
  AddLink(edit, "jump", {0, 0}, {4, 0}, 1.5).set_kind("magic");
  AddLinkRemoval(edit, "jump");
  map().editor.Furnish(edit.changes(0));
  ASSERT_TRUE(UntilCost(1.5));
  EXPECT_EQ(game_.GetMap("room")->links(), 0U);

  form().without_link_kinds = {"magic"};
  ASSERT_TRUE(UntilCost(4));
  form().without_link_kinds = {};
  map().editor.Furnish(edit.changes(1));
  ASSERT_TRUE(UntilCost(4));
  map().editor.Undo();
  ASSERT_TRUE(UntilCost(1.5));
  map().editor.Undo();
  ASSERT_TRUE(UntilCost(4));
  map().editor.Redo();
  EXPECT_TRUE(UntilCost(1.5));
}

TEST_F(ViewerSession, WorksOnFloorsOfHexesWithoutBeingToldOfThem) {
  v1::PutMapHeader header;
  header.set_name("keep");
  *header.mutable_layout() = live()->info().layout();
  header.mutable_layout()->set_topology(v1::TOPOLOGY_HEX_ODD_R);
  header.mutable_layout()->set_floors(2);
  v1::EditMapRequest stairs;
  v1::Furnishings furnishings;
  *furnishings.add_links() = AddTwoWayLink(stairs, "stairs", {0, 0, 0}, {0, 0, 1}, 10);
  const std::uint8_t ground = IdOf(".");
  ASSERT_TRUE(game_.PutMap(header, std::vector(30, ground), furnishings).ok());

  session_->Open("keep");
  form().start = Cell{0, 0, 0};
  form().goals = {{4, 0, 1}};
  form().show_flow_field = true;
  map().query.flow().SetView({0, 0, 5, 3, 1});
  ASSERT_TRUE(UntilCost(14));
  EXPECT_EQ(map().query.flow().field()->CostAt({0, 0, 1}), 4);
  EXPECT_EQ(map().query.flow().field()->CostAt({0, 0, 0}), std::nullopt);

  Stroke({2, 0, 1}, {2, 0, 1});
  ASSERT_TRUE(UntilCost(15));
  EXPECT_TRUE(map().editor.working_copy()->data().IsOpen({2, 0, 0}));
}

TEST_F(ViewerSession, AddedCostsReachThePathAndTheField) {
  form().danger = {{{2, 0, 1, 3}, 5}};
  form().show_flow_field = true;
  map().query.flow().SetView({0, 0, 5, 3});
  ASSERT_TRUE(UntilCost(9));
  EXPECT_EQ(map().query.flow().field()->CostAt({0, 0}), 9);
  form().goals = {{4, 2}};
  form().turn_cost = 0.5;
  ASSERT_TRUE(UntilCost(11.5));
  form().max_cost = 10;
  EXPECT_TRUE(
      Until([&] { return map().query.ResultOf(0)->path().reason() == v1::REASON_MAX_COST; }));
}

TEST_F(ViewerSession, InterceptsATargetThatWalksThroughTheGoals) {
  form().goals = {{4, 2}, {4, 0}, {0, 0}};
  form().intercept = true;
  form().target_speed = 1;
  ASSERT_TRUE(UntilCost(3));
  EXPECT_EQ(Waypoints(map().query.route()), form().goals);
  EXPECT_EQ(ToCell(map().query.ResultOf(0)->path().meet_cell()), (Cell{3, 0}));

  GameBlocks({4, 0});
  ASSERT_TRUE(Until([&] { return !map().query.route_problem().empty(); }));
  EXPECT_EQ(map().query.ResultOf(0), nullptr);
}

TEST_F(ViewerSession, SendsAnArmyToItsNearestGoalsOrToOneEach) {
  interests_ = {.army = true};
  ArmyModel& army = map().army;
  const auto planned = [&] { return army.plan() != nullptr && army.plan()->form == army.form; };
  army.form = {.units = {{0, 0}, {1, 1}, {0, 2}}, .goals = {{4, 1}, {1, 0}}};
  ASSERT_TRUE(Until(planned));
  EXPECT_EQ(army.plan()->costs, (std::vector<double>{5, 1, 3, 1, 5, 3}));
  EXPECT_EQ(army.plan()->total_cost, 5);
  EXPECT_EQ(army.plan()->marches[2].goal, 1);

  army.form.order = ArmyForm::Order::kAssign;
  ASSERT_TRUE(Until(planned));
  EXPECT_EQ(army.plan()->total_cost, 4);
  EXPECT_EQ(army.plan()->marches[1].goal, 0);
  EXPECT_EQ(army.plan()->marches[2].goal, std::nullopt);
}

TEST_F(ViewerSession, PlacesAHazardAndTakesItBack) {
  const auto obstacles_at = [&](Cell cell) {
    session_->obstacles().Update(map().editor.working_copy()->info());
    return session_->obstacles().At(cell);
  };
  v1::EditMapRequest edit;
  AddHazard(edit, "fire", {2, 0, 1, 2}, "#");
  map().editor.Furnish(edit.changes(0));
  ASSERT_TRUE(UntilCost(8));
  ASSERT_TRUE(Until([&] { return !obstacles_at({2, 1}).empty(); }));
  EXPECT_EQ(obstacles_at({2, 1}).at(0)->name(), "fire");
  EXPECT_TRUE(obstacles_at({2, 2}).empty());
  map().editor.Undo();
  ASSERT_TRUE(UntilCost(4));
  EXPECT_TRUE(Until([&] { return obstacles_at({2, 1}).empty(); }));
}

TEST_F(ViewerSession, AChaseCanLeadInterceptAndKeepAColony) {
  interests_ = {.study = true};
  StudyModel& study = map().study;
  study.settings = {.chasers = {"intercept", "aco", "auto"}, .lead = true, .colony = "nest"};
  study.speed = 200;
  study.running = true;
  ASSERT_TRUE(Until([&] { return !study.running; }));
  ASSERT_EQ(study.status(), absl::OkStatus());
  EXPECT_THAT(study.frame()->runners.at(1).name, HasSubstr("lead"));
  EXPECT_TRUE(game_.GetSeeker("room", "nest").ok());
}

TEST_F(ViewerSession, SurvivesARestartWithItsStrokes) {
  Stroke({2, 0}, {2, 1});
  ASSERT_TRUE(UntilCost(8));
  const std::uint64_t lost_fork = map().editor.working_copy()->info().uid();

  server_.Kill();
  ASSERT_TRUE(Until([&] { return session_->connection().state() == Connection::State::kAway; }));
  EXPECT_NE(live(), nullptr);
  form().goals = {{3, 0}};

  server_.Restart();
  ASSERT_TRUE(UntilCost(7));
  EXPECT_NE(map().editor.working_copy()->info().uid(), lost_fork);
  EXPECT_EQ(map().editor.undo_steps(), 1);
}

TEST_F(ViewerSession, SaysSoWhenTheServerHangs) {
  server_.Signal(SIGSTOP);
  EXPECT_TRUE(Until([&] { return session_->connection().state() == Connection::State::kAway; }));
  server_.Signal(SIGCONT);
  EXPECT_TRUE(UntilCost(4));
}

TEST_F(ViewerSession, FollowsAMapThatIsRemovedAndMadeAgain) {
  ASSERT_TRUE(game_.DeleteMap("room").ok());
  ASSERT_TRUE(Until([&] { return live() == nullptr; }));
  EXPECT_TRUE(absl::IsNotFound(map().live.status()));
  server_.PutMap("room", {"..#..",  //
                          "....."});
  EXPECT_TRUE(UntilCost(6));
}

TEST_F(ViewerSession, WatchesWithAFilterAndReplaysWithoutTouchingTheSeeker) {
  interests_ = {.query = true, .traffic = true};
  WatchModel& watch = map().watch;
  watch.filter.seeker = "orc";
  ASSERT_TRUE(Until([&] { return watch.listening(); }));
  GameAsks("elf", "astar");
  GameAsks("orc", "aco");
  ASSERT_TRUE(Until([&] { return !watch.log().entries().empty(); }));
  ASSERT_EQ(watch.log().entries().size(), 1U);
  watch.Pick(watch.log().entries().front().record);
  EXPECT_TRUE(watch.paused);

  const auto state = [&] {
    v1::GetSeekerResponse seeker = game_.GetSeeker("room", "orc").value();
    seeker.mutable_seeker()->clear_idle_ms();
    return seeker.DebugString();
  };
  const std::string before = state();
  GameBlocks({2, 2});
  watch.Replay();
  interests_.seekers = true;
  map().seekers.Choose("orc");
  ASSERT_TRUE(Until([&] { return watch.replayed() != nullptr && !map().seekers.loading(); }));
  const v1::Result& again = *watch.replayed();
  EXPECT_GT(again.path().cost(), 4);
  EXPECT_THAT(MapChangeSince(watch.picked()->result(), again.map_uid(), again.map_version()),
              HasSubstr("has changed"));
  EXPECT_GT(map().seekers.view()->pheromones.cells, 0);
  EXPECT_EQ(state(), before);
}

TEST_F(ViewerSession, FiltersByOutcomeAndReplaysWithATrace) {
  interests_ = {.traffic = true};
  WatchModel& watch = map().watch;
  watch.filter = {.algorithm = "astar", .outcome = WatchFilter::Outcome::kFound};
  ASSERT_TRUE(Until([&] { return watch.listening(); }));
  GameAsks("", "astar", {99, 99});
  GameAsks("", "bfs");
  GameAsks("", "astar");
  ASSERT_TRUE(Until([&] { return !watch.log().entries().empty(); }));
  EXPECT_EQ(watch.log().matched(), 1U);
  watch.Pick(watch.log().entries().front().record);
  watch.Replay();
  ASSERT_TRUE(Until([&] { return watch.replayed() != nullptr; }));
  EXPECT_TRUE(watch.trace().playing());
}

TEST_F(ViewerSession, RunsTheStudiesAndLeavesNothingBehind) {
  interests_ = {.study = true};
  StudyModel& study = map().study;
  study.speed = 200;
  for (const auto kind :
       {StudySettings::Kind::kChase, StudySettings::Kind::kTour, StudySettings::Kind::kSteer}) {
    study.settings.kind = kind;
    study.running = true;
    ASSERT_TRUE(Until([&] {
      return !study.running || (kind == StudySettings::Kind::kSteer && study.frame() != nullptr &&
                                study.frame()->seconds > 2);
    }));
    ASSERT_EQ(study.status(), absl::OkStatus());
    EXPECT_GT(study.frame()->runners.at(0).distance, 0);
  }
  interests_ = {};
  study.Restart();
  EXPECT_TRUE(
      Until([&] { return game_.ListMaps()->size() == 1 && game_.GetStatus()->seekers() == 0; }));
}

TEST_F(ViewerSession, TheArcadeFollowsKeysAndPausesWhenLeft) {
  interests_ = {.arcade = true};
  ArcadeModel& arcade = session_->arcade();
  ASSERT_TRUE(Until([&] {
    // Pressed each frame, as a reconnection would start a new game.
    arcade.Press(studies::Direction::kLeft);
    return arcade.world() != nullptr &&
           arcade.world()->pacman.pose.cell.x < arcade.world()->pacman.home.x;
  }));
  EXPECT_THAT(arcade.world()->pacman.machine.ActiveStates(), testing::ElementsAre("ButtonPressed"));
  interests_ = {};
  session_->Update(now_, interests_);
  EXPECT_FALSE(arcade.running);

  arcade.settings.ghost_chart = "no-such-file.scxml";
  interests_ = {.arcade = true};
  ASSERT_TRUE(Until([&] { return !arcade.status().ok(); }));
  EXPECT_THAT(arcade.status().ToString(), HasSubstr("no-such-file.scxml"));
}

}  // namespace
}  // namespace wayline::viewer
