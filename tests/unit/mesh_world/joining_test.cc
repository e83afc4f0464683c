#include <gmock/gmock.h>

#include <functional>
#include <numbers>

#include "tests/support/status_matchers.h"
#include "tests/unit/mesh_world/soundness.h"

namespace wayline::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Joining, JoinsEitherWindingAlongPartsOfEdges) {
  TestFace clockwise = Slab({5, 0}, {10, 4});
  std::ranges::reverse(clockwise.corners);
  const MeshPtr mesh = MeshOf({Slab({0, 0}, {5, 10}), clockwise, Slab({5, 4}, {10, 12})});
  EXPECT_TRUE(IsSound(mesh->walkable()));
  EXPECT_EQ(mesh->walkable().polygon_count(), 3);
  EXPECT_DOUBLE_EQ(WallLength(mesh->walkable()), 44);
  EXPECT_THAT(mesh->joined().notes, ElementsAre());
}

TEST(Joining, NeverJoinsAtACornerOrAcrossAGapOrStoreys) {
  const MeshView view = ViewOfMesh(MeshOf({Slab({0, 0}, {5, 5}),
                                           Slab({5, 5}, {9, 9}),
                                           Slab({5, 0}, {9, 4}, 3),
                                           Slab({-4, 0}, {-0.01, 5}),
                                           {{{2, 0, 0}, {3, 0, -3}, {1, 0, -3}}}}));
  EXPECT_TRUE(IsSound(view.mesh()));
  for (const Point3 other :
       {Point3{6, 0, 6}, Point3{6, 3, 1}, Point3{-1, 0, 1}, Point3{2, 0, -2}}) {
    EXPECT_FALSE(Leads(view, {1, 0, 1}, other)) << DescribePoint(other);
    EXPECT_TRUE(view.mesh()[view.StandAt(other)->polygon].corners.size() <= 4);
  }
  EXPECT_TRUE(Leads(view, {5, 0, 5}, {1, 0, 1}));  // The corner itself is on both.
  EXPECT_TRUE(Leads(view, {5, 0, 5}, {6, 0, 6}));
}

TEST(Joining, JoinsAStepOnlyWithinTheJoinHeight) {
  const std::vector faces = {Slab({0, 0}, {5, 5}), Slab({5, 1}, {9, 7}, 0.8)};
  EXPECT_FALSE(Leads(ViewOfMesh(MeshOf(faces)), {1, 0, 1}, {8, 0.8, 6}));
  EXPECT_TRUE(Leads(ViewOfMesh(MeshOf(faces, 0.9)), {1, 0, 1}, {8, 0.8, 6}));
}

TEST(Joining, JoinsARampAtItsEndsAndNotAlongItsSide) {
  const TestFace ramp = {{{5, 0, 0}, {15, 4, 0}, {15, 4, 2}, {5, 0, 2}}};
  const MeshPtr mesh =
      MeshOf({Slab({0, 0}, {5, 2}), ramp, Slab({0, 2}, {20, 5}), Slab({15, 0}, {20, 5}, 4)});
  EXPECT_DOUBLE_EQ(WallLength(mesh->walkable()), (14 + 24 + 46 + 20) - 2 * (5 + 2 + 2));
  EXPECT_TRUE(Leads(ViewOfMesh(mesh), {18, 0, 4}, {18, 4, 4}));
}

TEST(Joining, TakesTheRampThatCoversAFloorAndSaysSo) {
  const TestFace ramp = {{{5, 0, 0}, {15, 4, 0}, {15, 4, 2}, {5, 0, 2}}};
  const MeshPtr mesh = MeshOf({Slab({0, 0}, {5, 2}), Slab({5, 0}, {15, 2}), ramp});
  EXPECT_TRUE(Leads(ViewOfMesh(mesh), {1, 0, 1}, {15, 4, 1}));
  EXPECT_THAT(mesh->joined().notes, ElementsAre(HasSubstr("more than two polygons meet at 1 of")));
}

TEST(Joining, LeavesOutWhatHasNoAreaOrIsRepeatedAndSaysSo) {
  TestFace back = Slab({0, 0}, {5, 5});
  std::ranges::reverse(back.corners);
  const TestFace wall = {{{0, 0, 0}, {5, 0, 0}, {5, 3, 0}, {0, 3, 0}}};
  const TestFace dot = {{{1, 0, 1}, {1, 0, 1}, {1, 0, 1}}};
  const MeshPtr mesh = MeshOf({Slab({0, 0}, {5, 5}), wall, back, dot});
  EXPECT_EQ(mesh->walkable().polygon_count(), 1);
  EXPECT_THAT(mesh->joined().notes, ElementsAre(HasSubstr("left out 3 of 4 polygons")));
}

TEST(Joining, JoinsThroughSliversOfAnyWidth) {
  for (const double width : {1e-9, 1e-6, 3e-6, 1e-4, 9e-4, 1.1e-3, 3e-3, 0.1}) {
    SCOPED_TRACE(width);
    const Point3 tip = {5 + width, 0, 4};
    const std::vector<TestFace> east = {{{{5, 0, 0}, {9, 0, 0}, tip}},
                                        {{tip, {9, 0, 0}, {9, 0, 9}}},
                                        {{tip, {9, 0, 9}, {5, 0, 9}}}};
    for (std::vector<TestFace> faces : {std::vector{Slab({0, 0}, {5, 9})},
                                        std::vector{Slab({0, 0}, {5, 6}), Slab({0, 6}, {5, 9})}}) {
      faces.push_back({{{5, 0, 0}, tip, {5, 0, 9}}});
      faces.insert(faces.end(), east.begin(), east.end());
      const MeshPtr mesh = MeshOf(faces);
      EXPECT_TRUE(IsSound(mesh->walkable()));
      EXPECT_NEAR(WallLength(mesh->walkable()), 36, 1e-2);
    }
    const MeshPtr strip =
        MeshOf({Slab({0, 0}, {5, 9}), Slab({5, 0}, {5 + width, 9}), Slab({5 + width, 0}, {9, 9})});
    EXPECT_NEAR(WallLength(strip->walkable()), 36, 1e-2);
  }
}

TEST(Joining, KeepsTheRoundedBorderOfTwoTilesStraight) {
  const MeshPtr mesh = MeshOf({Slab({0, 0}, {9.6, 3}), Slab({0, 3}, {9.6, 9}),
                               Slab({9.59999, 0}, {20, 5}), Slab({9.59999, 5}, {20, 9})});
  EXPECT_EQ(mesh->walkable().polygon_count(), 4);
  EXPECT_NEAR(WallLength(mesh->walkable()), 58, 1e-9);
}

TEST(Joining, MendsAShatteredSquareWhereverItLiesAndHoweverItIsRounded) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<TestFace> faces = ShatteredSquare(50, 400, seed % 2 == 0, random);
    const bool as_floats = seed % 5 < 3;
    const double offset = std::array{0.0, 900.0, 8000.0, -1e6, 9e7}[seed % 5];
    const double angle = seed % 3 == 0 ? 0 : DrawShare(random) * std::numbers::pi;
    for (TestFace& face : faces) {
      for (Point3& corner : face.corners) {
        corner = {offset + corner.x * std::cos(angle) - corner.z * std::sin(angle), corner.x / 4,
                  offset + corner.x * std::sin(angle) + corner.z * std::cos(angle)};
        if (as_floats)
          corner = {static_cast<float>(corner.x), corner.y, static_cast<float>(corner.z)};
      }
    }
    const MeshPtr mesh = MeshOf(faces);
    ASSERT_TRUE(IsSound(mesh->walkable()));
    EXPECT_NEAR(WallLength(mesh->walkable()), 200, 0.02);
    EXPECT_NEAR(GroundArea(mesh->walkable()), 2500, 0.3);
  }
}

TEST(Joining, RefusesABadUploadAndNamesTheCause) {
  const auto instead = [](const TestFace& face) {
    return [=](MeshSource& source) { source = SourceOf({face}); };
  };
  const std::pair<std::function<void(MeshSource&)>, const char*> faults[] = {
      {[](MeshSource& source) { source = SourceOf({}); }, "no polygons"},
      {[](MeshSource& source) { source.corners[2] = 4; }, "polygon 0 name vertex 4"},
      {[](MeshSource& source) { source.corners.pop_back(); }, "need 4 vertex numbers, but 3 came"},
      {[](MeshSource& source) { source.corner_counts = {2}; }, "polygon 0 has 2 corners"},
      {[](MeshSource& source) { source.vertices[1].y = NAN; }, "vertex 1 is at 1,nan,0"},
      {[](MeshSource& source) { source.vertices[3].x = 1e9; }, "vertex 3"},
      {[](MeshSource& source) { source.terrains = {256}; }, "has terrain 256"},
      {[](MeshSource& source) { source.terrains = {}; }, "terrains for 0"},
      {[](MeshSource& source) { source.detail_counts = {1}; }, "detail triangles need 3"},
      {[](MeshSource& source) {
         source.detail_counts = {0, 0};
       },
       "detail triangles for 2"},
      {[](MeshSource& source) { source.join_height = -1; }, "join height"},
      {[](MeshSource& source) { source.legend[0].color = 1 << 24; }, "colour"},
      {instead({{{0, 0, 0}, {4, 0, 0}, {1, 0, 1}, {0, 0, 4}}}), "turns the other way at 1,0,1"},
      {instead({{{0, 0, 0}, {4, 0, 4}, {4, 0, 0}, {0, 0, 4}}}), "not convex"},
      {instead({{{0, 0, 5}, {3, 0, -4}, {-5, 0, 2}, {5, 0, 2}, {-3, 0, -4}}}), "more than once"},
      {instead({{{0, 0, 0}, {4, 0, 0}, {4, 4, 0}}}), "is y its up axis"}};
  for (const auto& [spoil, cause] : faults) {
    MeshSource source = SourceOf({Slab({0, 0}, {1, 1})});
    spoil(source);
    EXPECT_THAT(MeshContent::Create(source).status(),
                test::FailsWith(absl::StatusCode::kInvalidArgument, cause));
  }
  EXPECT_THAT(CheckMeshSize(3, kMaxMeshPolygons + 1, 3, 0),
              test::FailsWith(absl::StatusCode::kInvalidArgument, "1048577 polygons"));
}

TEST(Joining, MakesASoundMeshOfAnyHeapOfTriangles) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const auto near_lattice = [&] {
      return static_cast<double>(random() % 5) + (DrawShare(random) - 0.5) * 1e-3 * (seed % 4);
    };
    std::vector<TestFace> faces(40);
    for (TestFace& face : faces) {
      for (int i = 0; i < 3; ++i) face.corners.push_back({near_lattice(), 0, near_lattice()});
    }
    const MeshPtr mesh = MeshOf(faces);
    ASSERT_TRUE(IsSound(mesh->walkable())) << seed;
    ASSERT_TRUE(IsSound(Placing(mesh, {{"post", Cylinder{{2, 0, 2}, 1, 1}}})->walkable())) << seed;
  }
}

}  // namespace
}  // namespace wayline::server
