#include "tests/integration/viewer/session_fixture.h"
#include "tests/unit/viewer/fixtures.h"
#include "viewer/model/mesh/shapes.h"

namespace wayline::viewer {
namespace {

class ViewerMesh : public ViewerSession {
 protected:
  void SetUp() override {
    game_ = game_.WithFeatures(MeshFeatures());
    v1::PutMapHeader header;
    header.set_name("hall");
    *header.mutable_layout()->mutable_legend() = DrawnMap({"."}).info.layout().legend();
    ASSERT_EQ(game_.PutMesh(header, HallAndGallery()).status(), absl::OkStatus());
    Open("hall");
    form().mesh_start = Point{1, 2};
    form().mesh_goals = {{9, 2}};
  }

  const MapCopy& hall() { return *map().editor.working_copy(); }

  void PlaceWall(double length) {
    v1::Change change;
    *change.mutable_place_mesh_obstacle() = BoxBetween({6, -1}, {7, length}, 1.5);
    change.mutable_place_mesh_obstacle()->set_name("wall");
    map().editor.Furnish(change);
  }
};

TEST_F(ViewerMesh, ABoxOnTheScratchForkIsNamedAsTheCauseAndUndone) {
  ASSERT_TRUE(UntilCost(8));
  PlaceWall(5);
  const Explainer& explainer = map().query.explainer();
  ASSERT_TRUE(Until([&] { return explainer.explanation() != nullptr; })) << explainer.status();
  EXPECT_THAT(explainer.explanation()->answer.obstacles(), testing::ElementsAre("wall"));
  ASSERT_NE(explainer.explanation()->mesh_region, nullptr);
  EXPECT_NEAR(explainer.explanation()->mesh_region->bounds().most.x, 6, 1e-6);
  EXPECT_TRUE(game_.ListMeshObstacles("hall")->empty());
  map().editor.Undo();
  EXPECT_TRUE(UntilCost(8));
}

TEST_F(ViewerMesh, ALinkLeadsUpstairsUntilItIsUndone) {
  form().mesh_goals = {{1, 2, 0, 3}};
  v1::EditMapRequest edit;
  AddMeshLink(edit, "ladder", {4, 0, 2}, {4, 3, 2}, 2);
  map().editor.Furnish(edit.changes(0));
  ASSERT_TRUE(UntilCost(3 + 2 + 3 * 3));
  EXPECT_EQ(PathShape::Of(Grid(), map().query.ResultOf(0)->path()).hops.size(), 1U);
  form().costs["~"] = 1;
  ASSERT_TRUE(UntilCost(3 + 2 + 3));
  map().editor.Undo();
  EXPECT_TRUE(Until([&] { return map().query.ResultOf(0)->path().outcome() == v1::OUTCOME_NONE; }));
}

TEST_F(ViewerMesh, ACrowdGoesRoundABox) {
  interests_ = {.units = true};
  PlaceWall(2);
  ASSERT_TRUE(Until([&] { return hall().mesh()->obstacles.size() == 1; }));
  UnitsModel& units = map().units;
  ASSERT_EQ(units.method(), UnitsModel::Method::kCrowd);
  units.pace = 5;
  units.Place({.count = 3, .radius = 0.25}, {2, 1}, hall());
  ASSERT_EQ(units.units().size(), 3U);
  units.Order({9, 1}, hall());
  EXPECT_TRUE(Until([&] {
    return std::ranges::all_of(units.units(), [](const Unit& unit) { return unit.at.x > 7; });
  }));
}

TEST_F(ViewerMesh, ShowsOtherClientsPaths) {
  interests_ = {.traffic = true};
  ASSERT_TRUE(Until([&] { return map().watch.listening(); }));
  ASSERT_TRUE(game_.FindMeshPath("hall", {1, 3, 1}, {4, 3, 1}).ok());
  ASSERT_TRUE(Until([&] { return !map().watch.sightings().all().empty(); }));
  EXPECT_EQ(map().watch.sightings().all().front().shape.units.at(0).at, (Point{1, 1, 0, 3}));
  EXPECT_NE(map().watch.heat().At({2.2, 1, 0, 3}), nullptr);
  EXPECT_EQ(map().watch.heat().At({2.2, 1, 0, 0}), nullptr);
}

TEST_F(ViewerMesh, ForgetsItsPointsWhenAGridTakesItsName) {
  ASSERT_TRUE(UntilCost(8));
  ASSERT_TRUE(game_.DeleteMap("hall").ok());
  server_.PutMap("hall", {"..."});
  ASSERT_TRUE(Until([&] { return live() != nullptr && live()->mesh() == nullptr; }));
  EXPECT_FALSE(form().complete());
}

}  // namespace
}  // namespace wayline::viewer
