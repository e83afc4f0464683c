#include <gmock/gmock.h>

#include "tests/unit/viewer/fixtures.h"
#include "viewer/model/units/formation.h"

namespace wayline::viewer {
namespace {

std::vector<Unit> Watched(const std::string& request, const std::string& result) {
  return UnitsAfter(Proto<v1::Group>(request), Proto<v1::Result>(result), Grid());
}

TEST(WatchedUnits, ASquadHasItsTrueSizesAndItsFaults) {
  const std::vector<Unit> units = Watched(
      R"(profile { size_cells: 2 } queries { squad { ids: [7, 8, 9] units {
           xy: [0, 0, 4, 0, 8, 0] goals_xy: [1, 0, 4, 5, 0, 9] sizes_cells: [0, 1, 0]
           profile_numbers: [0, 0, 1] profiles { size_cells: 3 } } } })",
      "squad { xy: [1, 0, 4, 1, 8, 0] faults { unit: 2 reason: UNIT_REASON_GOAL_BLOCKED } }");
  ASSERT_EQ(units.size(), 3U);
  EXPECT_EQ(units[0].at, (Point{2, 1}));
  EXPECT_EQ(units[0].from, (Point{1, 1}));
  EXPECT_EQ(DescribeUnit(units[0]), "unit 7: size 2, arrived");
  EXPECT_EQ(DescribeUnit(units[1]), "unit 8: size 1, moving");
  EXPECT_EQ(DescribeUnit(units[2]), "unit 9: size 3, goal blocked");
}

TEST(WatchedUnits, ADiscMovesByItsVelocityAndDoesNotGlideAlongALink) {
  const std::vector<Unit> units = Watched(
      R"(queries { crowd { seconds: 0.5 ids: [1, 2] xy: [1, 1, 3, 3] radii: [0.25, 2]
                           max_speeds: [4, 4] } })",
      R"(crowd { velocities: [2, 0, 0, 0] states: [DISC_STATE_MOVING, DISC_STATE_AT_LINK]
                 links { unit: 1 exit { x: 9 y: 9 } exit_floor: 1 } })");
  ASSERT_EQ(units.size(), 2U);
  EXPECT_EQ(units[0].at, (Point{2, 1}));
  EXPECT_EQ(units[1].radius, 2);
  EXPECT_EQ(units[1].from, (Point{9, 9, 1}));
}

TEST(WatchedUnits, AMalformedQueryShowsWhatItCan) {
  for (const Unit& unit : Watched(
           "queries { squad { ids: [1] units { xy: [3, 3, 5] profile_numbers: [4000000000] } } }",
           "squad { faults { unit: 99 } links { unit: 99 } }")) {
    EXPECT_EQ(unit.at, (Point{3.5, 3.5}));
  }
  EXPECT_LE(Watched("queries { crowd { ids: [1, 2] xy: [1, 1] } }", "error {}").size(), 2U);
}

TEST(Routes, ScrubBothWaysAndBreakAtLinks) {
  std::vector<Unit> units(2, {.state = Unit::State::kMoving});
  const Routes routes(Proto<v1::PlanAnswer>(R"(arrival_ticks: [3, 1]
      xy: [0, 0, 1, 0, 7, 0, 8, 0, 0, 2, 1, 2] links { unit: 0 tick: 1 })"),
                      units, Grid());
  EXPECT_EQ(routes.ticks(), 3);
  routes.Show(2, units);
  EXPECT_EQ(units[0].at, CenterOf({7, 0}));
  EXPECT_EQ(units[0].from, units[0].at);
  EXPECT_EQ(units[1].state, Unit::State::kArrived);
  routes.Show(0, units);
  EXPECT_EQ(units[1].at, CenterOf({0, 2}));
  EXPECT_EQ(units[1].state, Unit::State::kMoving);
  EXPECT_EQ(routes.Ahead(0, 1).hops.size(), 1U);
  EXPECT_EQ(routes.Ahead(0, 2).hops.size(), 0U);
}

TEST(Formation, FillsOneRoomWithoutOverlapAndThenRunsOut) {
  const MapData map = DrawnMap({"...#.",  //
                                "...#.",  //
                                "...#."});
  std::set<Cell> taken;
  Formation formation(map, {0.5, 0.5}, taken);
  EXPECT_EQ(formation.Next(2), (Point{1, 1}));
  EXPECT_FALSE(formation.Next(2));
  for (int i = 0; i < 5; ++i) EXPECT_LT(formation.Next(1).value().x, 3);
  EXPECT_FALSE(formation.Next(1));
  EXPECT_EQ(taken.size(), 9U);
}

TEST(Formation, OnAMeshKeepsToOpenGroundOfOneStorey) {
  MeshData mesh{.info = DrawnMap({"."}).info, .mesh = std::make_shared<Mesh>(HallAndGallery())};
  mesh.obstacles["crate"] = Proto<v1::MeshObstacle>("box { min { y: 2 } max { x: 2 y: 4 z: 4 } }");
  const std::vector<Point> points = DiscsAround(MapCopy(mesh), {4, 2, 0, 3}, 0.25, 500, {});
  EXPECT_GT(points.size(), 20U);
  for (const Point point : points) {
    EXPECT_DOUBLE_EQ(point.height, 3);
    EXPECT_GT(point.x, 2);
  }
}

}  // namespace
}  // namespace wayline::viewer
