#include <gmock/gmock.h>

#include <random>

#include "tests/unit/viewer/fixtures.h"
#include "viewer/model/furnishing.h"
#include "viewer/model/mesh/picture.h"
#include "viewer/model/mesh/shapes.h"
#include "wayline/mesh_requests.h"

namespace wayline::viewer {
namespace {

MeshPicture PictureOf(const Mesh& mesh, std::optional<int> storey = {},
                      std::optional<Orbit> orbit = {}, const Mesh& region = {}) {
  constexpr double kScale = 10;
  const auto scene = std::make_shared<const MeshScene>(mesh);
  const Projection projection(scene->bounds(), orbit);
  return MeshPicture({.scene = scene,
                      .region = std::make_shared<const MeshScene>(region),
                      .colors = ColorsOf(DrawnMap({"."}).info.layout()),
                      .projection = projection,
                      .storey = storey,
                      .scale = kScale,
                      .width = static_cast<int>(projection.size().x * kScale),
                      .height = static_cast<int>(projection.size().y * kScale)});
}

TEST(MeshScene, HasAStoreyOnlyWhereGroundLiesOverGround) {
  const MeshScene scene(HallAndGallery());
  EXPECT_EQ(scene.storeys(), 2);
  EXPECT_EQ(scene.StoreyAt(0), 0);
  EXPECT_EQ(scene.StoreyAt(3), 1);

  Mesh terrace = HallAndGallery();
  for (int i = 4; i < 8; ++i) terrace.vertices[i].x += 10;
  EXPECT_EQ(MeshScene(terrace).storeys(), 1);
}

TEST(MeshScene, TakesHeightsFromTheDetailAndTheNearestStorey) {
  Mesh mesh = HallAndGallery();
  mesh.vertices.push_back({8, 1, 2});
  mesh.polygons[0].detail = {{0, 1, 8}, {1, 2, 8}, {2, 3, 8}, {3, 0, 8}};
  const MeshScene scene(mesh);
  EXPECT_DOUBLE_EQ(scene.GroundAt({8, 2}).value().point.height, 1);
  EXPECT_DOUBLE_EQ(scene.GroundAt({4, 2, 0, 1}).value().point.height, 0.5);
  EXPECT_EQ(scene.GroundAt({4, 2, 0, 2.5}).value().terrain, kMud);
  EXPECT_FALSE(scene.GroundAt({11, 2}));
}

TEST(MeshPicture, AStoreyCutsAwayWhatIsAboveIt) {
  const Point in_hall{2, 2, 0, 0};
  const Point in_gallery{2, 2, 0, 3};
  const MeshPicture all = PictureOf(HallAndGallery());
  EXPECT_DOUBLE_EQ(all.Pick({2, 2}).value().point.height, 3);
  EXPECT_TRUE(all.Shows(in_gallery));
  EXPECT_FALSE(all.Shows(in_hall));

  const MeshPicture lower = PictureOf(HallAndGallery(), 0);
  EXPECT_DOUBLE_EQ(lower.Pick({2, 2}).value().point.height, 0);
  EXPECT_FALSE(lower.Shows(in_gallery));
  EXPECT_TRUE(lower.Shows(in_hall));
  EXPECT_FALSE(lower.Pick({-1, 2}));
}

TEST(MeshPicture, PicksWhatIsDrawnFromAnySideAndFarFromTheOrigin) {
  constexpr double kWest = 5e7;
  for (int step = 0; step < 12; ++step) {
    const MeshPicture picture = PictureOf(HallAndGallery(kWest), {}, Orbit{0.55 * step, 0.9});
    for (const Point point : {Point{kWest + 3, 2, 0, 3}, Point{kWest + 9, 2, 0, 0}}) {
      const Point picked = picture.Pick(picture.shot().projection.ToPlane(point)).value().point;
      EXPECT_LT(Distance(picked, point), 0.15) << step;
      EXPECT_NEAR(picked.height, point.height, 1e-9) << step;
    }
  }
}

TEST(MeshPicture, LeavesNoCracksAmongPolygonsSmallerThanAPixel) {
  constexpr std::uint32_t kSide = 60;
  constexpr double kStep = 4.0 / kSide;
  std::mt19937 random(1);
  std::uniform_real_distribution jitter(-kStep / 5, kStep / 5);
  Mesh mesh;
  for (std::uint32_t row = 0; row <= kSide; ++row) {
    for (std::uint32_t column = 0; column <= kSide; ++column) {
      const bool inner = row % kSide != 0 && column % kSide != 0;
      mesh.vertices.push_back({column * kStep + (inner ? jitter(random) : 0), 0, row * kStep});
      const std::uint32_t last = row * (kSide + 1) + column;
      if (row == 0 || column == 0) continue;
      mesh.polygons.push_back({.corners = {last, last - 1, last - kSide - 2, last - kSide - 1}});
    }
  }
  EXPECT_THAT(PictureOf(mesh).pixels(), testing::Each(testing::Ne(0U)));
}

TEST(MeshPicture, ShadesARegionOnlyOnItsOwnStorey) {
  Mesh hall = HallAndGallery();
  hall.polygons.pop_back();
  const std::vector<Rgba> plain = PictureOf(HallAndGallery()).pixels();
  const std::vector<Rgba> shaded = PictureOf(HallAndGallery(), {}, {}, hall).pixels();
  EXPECT_EQ(shaded[20 * 100 + 20], plain[20 * 100 + 20]);
  EXPECT_NE(shaded[20 * 100 + 80], plain[20 * 100 + 80]);
}

TEST(MeshShapes, ADragCoversItsOwnGroundAndNotTheStoreyAbove) {
  const v1::MeshObstacle wall = BoxBetween({2, 4}, {2, 0}, 1.5);
  EXPECT_TRUE(Covers(wall, {2.1, 1}));
  EXPECT_FALSE(Covers(wall, {2.1, 1, 0, 3}));
  const v1::MeshObstacle well = CylinderAround({2, 2, 0, 3}, {3, 2, 0, 3}, 1.5);
  EXPECT_TRUE(Covers(well, {2.5, 2.5, 0, 3}));
  EXPECT_FALSE(Covers(well, {2.9, 2.9, 0, 3}));
  EXPECT_FALSE(Covers(well, {2, 2, 0, 0}));
}

TEST(MeshFurnishing, UndoLeavesABoxThatSomebodyElseHasMoved) {
  v1::EditMapRequest edit;
  MeshData mesh;
  const v1::MeshObstacle mine = AddBox(edit, "crate", {0, 0, 0}, {1, 1, 1});
  const FurnishingChange change = PlanFurnishing(mesh, edit.changes(0)).value();
  mesh.obstacles["crate"] = mine;
  EXPECT_EQ(PlanReversal(mesh, change).value().after.remove_obstacle(), "crate");
  mesh.obstacles["crate"] = AddBox(edit, "crate", {5, 0, 0}, {6, 1, 1});
  EXPECT_FALSE(PlanReversal(mesh, change));
}

}  // namespace
}  // namespace wayline::viewer
