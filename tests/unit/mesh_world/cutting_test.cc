#include <gmock/gmock.h>

#include <map>
#include <numbers>
#include <string>

#include "server/world/memory_budget.h"
#include "tests/support/status_matchers.h"
#include "tests/unit/mesh_world/soundness.h"

namespace wayline::server {
namespace {

MeshObstacle Crate(std::string name, Point2 least, Point2 most, double bottom = -1,
                   double top = 1) {
  return {std::move(name), Box3{AtHeight(least, bottom), AtHeight(most, top)}};
}

MeshPtr Lifting(const MeshPtr& mesh, const std::string& name) {
  MeshObstacles::Editor obstacles(mesh->obstacles());
  obstacles.Remove(name);
  return mesh->With(std::move(obstacles).Finish(), mesh->links()).value();
}

TEST(Cutting, TakesABoxFromTheStoreyThatItTouchesAndGivesItBack) {
  const MeshPtr bare =
      MeshOf({Slab({0, 0}, {5, 10}), Slab({5, 0}, {10, 10}), Slab({0, 0}, {10, 10}, 4)});
  const MeshPtr cut = Placing(bare, {Crate("crate", {4, 3}, {6, 8})});
  EXPECT_TRUE(IsSound(cut->walkable()));
  EXPECT_DOUBLE_EQ(GroundArea(cut->walkable()), 190);
  EXPECT_DOUBLE_EQ(WallLength(cut->walkable()), 94);
  EXPECT_FALSE(ViewOfMesh(cut).StandAt({5, 0, 5}));
  EXPECT_TRUE(ViewOfMesh(cut).StandAt({5, 4, 5}));
  EXPECT_EQ(cut->ground(), bare);
  EXPECT_EQ(Lifting(cut, "crate"), bare);
  EXPECT_EQ(Placing(cut, {Crate("crate", {4, 3}, {6, 8})}), cut);

  EXPECT_DOUBLE_EQ(GroundArea(Placing(bare, {Crate("lamp", {4, 3}, {6, 8}, 0.5, 3.5)})->walkable()),
                   200);
  EXPECT_DOUBLE_EQ(GroundArea(Placing(bare, {Crate("pillar", {4, 3}, {6, 8}, 0, 5)})->walkable()),
                   180);
  EXPECT_EQ(Placing(bare, {Crate("flood", {-1, -1}, {11, 11}, 0, 5)})->walkable().polygon_count(),
            0);
}

TEST(Cutting, ClosesAWayWithBoxesThatOnlyTouch) {
  const MeshPtr bare = MeshOf({Slab({0, 0}, {10, 10})});
  for (const MeshObstacle& second : {Crate("b", {4, 5}, {5, 10}), Crate("b", {5, 5}, {6, 10}),
                                     Crate("b", {4, 5 + 1e-7}, {5, 10})}) {
    EXPECT_FALSE(Leads(ViewOfMesh(Placing(bare, {Crate("a", {4, 0}, {5, 5}), second})), {1, 0, 1},
                       {9, 0, 9}));
  }
  const MeshPtr ajar = Placing(bare, {Crate("a", {4, 0}, {5, 5}), Crate("b", {4, 5.001}, {5, 10})});
  EXPECT_TRUE(Leads(ViewOfMesh(ajar), {1, 0, 1}, {9, 0, 9}));
}

TEST(Cutting, TakesThePrismAroundACylinder) {
  const MeshPtr cut =
      Placing(MeshOf({Slab({0, 0}, {10, 10})}), {{"post", Cylinder{{5, 0, 5}, 2, 1}}});
  EXPECT_TRUE(IsSound(cut->walkable()));
  EXPECT_NEAR(GroundArea(cut->walkable()), 100 - 16 * 4 * std::tan(std::numbers::pi / 16), 1e-9);
}

TEST(Cutting, FollowsASlopeALittleWayUnderTheBoxAndNotAboveIt) {
  for (const int parts : {1, 20}) {
    std::vector<TestFace> ramp;
    for (int i = 0; i < parts; ++i) {
      const double from = 20.0 * i / parts;
      const double to = 20.0 * (i + 1) / parts;
      ramp.push_back(
          {{{from, from / 2, 0}, {to, to / 2, 0}, {to, to / 2, 2}, {from, from / 2, 2}}});
    }
    const MeshView view =
        ViewOfMesh(Placing(MeshOf(ramp), {Crate("tent", {0, 0}, {20, 2}, 4.2, 6.2)}));
    for (const double x : {6.3, 6.5, 12.3, 12.5})
      EXPECT_EQ(view.StandAt({x, x / 2, 1}).has_value(), x < 6.4 || x > 12.4)
          << x << " of " << parts;
  }
}

TEST(Cutting, RefusesAShapeThatIsNone) {
  const MeshPtr mesh = MeshOf({Slab({0, 0}, {10, 10})});
  for (const ObstacleShape& shape :
       std::vector<ObstacleShape>{Box3{{1, 0, 1}, {1, 1, 2}}, Box3{{1, 1, 1}, {2, 0, 2}},
                                  Box3{{1, 0, 1}, {NAN, 1, 2}}, Cylinder{{1, 0, 1}, -1, 1},
                                  Cylinder{{1, 0, 1}, 1, -1}, Cylinder{{1, 0, 1}, HUGE_VAL, 1}}) {
    EXPECT_THAT(mesh->Fit(MeshObstacle{"odd", shape}).status(),
                test::FailsWith(absl::StatusCode::kInvalidArgument, "'odd'"));
  }
}

TEST(Cutting, SharesWhatItLeavesAloneAndGivesBackItsMemory) {
  const std::size_t at_first = MemoryBudget::Used(MemoryUse::kMaps);
  {
    std::vector<TestFace> faces;
    for (int x = 0; x < 60; ++x) {
      for (int z = 0; z < 60; ++z) faces.push_back(Slab({x + 0.0, z + 0.0}, {x + 1.0, z + 1.0}));
    }
    MeshPtr mesh = Placing(MeshOf(faces), {Crate("fixed", {5.5, 5.5}, {7.5, 7.5})});
    const std::size_t whole = MemoryBudget::Used(MemoryUse::kMaps) - at_first;
    EXPECT_GT(whole, 3600 * 4 * sizeof(MeshCorner));
    const MeshPtr fork = Placing(mesh, {Crate("cart", {30.5, 30.5}, {31.5, 31.5})});
    EXPECT_LT(MemoryBudget::Used(MemoryUse::kMaps) - at_first - whole, whole / 15);

    for (int x = 0; x < 50; ++x)
      mesh = Placing(mesh, {Crate("cart", {x + 0.5, 30.5}, {x + 1.5, 31.5})});
    EXPECT_LE(mesh->walkable().polygon_limit(), fork->walkable().polygon_limit() + 4);
    EXPECT_LE(mesh->walkable().vertex_limit(), fork->walkable().vertex_limit() + 4);
  }
  EXPECT_EQ(MemoryBudget::Used(MemoryUse::kMaps), at_first);
}

// How far inside a shape a point is. A cylinder's prism lies within 2% of it.
double DepthIn(const ObstacleShape& shape, Point2 point) {
  if (const auto* box = std::get_if<Box3>(&shape))
    return std::min(
        {point.x - box->min.x, box->max.x - point.x, point.z - box->min.z, box->max.z - point.z});
  const auto& cylinder = std::get<Cylinder>(shape);
  const double depth = cylinder.radius - Distance(FromAbove(cylinder.base), point);
  return depth < 0 ? std::min(0.0, depth + cylinder.radius * 0.02) : depth;
}

// Every corner, in the order that does not depend on ids.
std::vector<std::tuple<double, double, bool>> CornersInOrder(const MeshContent& content) {
  std::vector<std::tuple<double, double, bool>> corners;
  content.ForEachPolygonIn(Grown(content.joined().bounds, 1, 1), [&](PolygonId id) {
    for (const MeshCorner& corner : content.walkable()[id].corners)
      corners.emplace_back(corner.at.x, corner.at.z, corner.across == kNoPolygon);
  });
  return corners;
}

class RandomCutting : public testing::TestWithParam<int> {
 protected:
  static constexpr int kSide = 20;

  // On the lattice, things abut and meet at corners all the time.
  double Draw(double most) {
    const double value = DrawShare(random) * most;
    return on_lattice ? std::round(value) : value;
  }
  ObstacleShape DrawShape() {
    const Point2 at = offset + Point2{Draw(kSide), Draw(kSide)};
    if (random() % 3 == 0) return Cylinder{AtHeight(at, 0), 1 + Draw(2), 1};
    return Box3{AtHeight(at - Point2{1, 1}, -1), AtHeight(at + Point2{Draw(6), Draw(6)}, 1)};
  }
  double DepthAt(Point2 point) const {
    const Point2 local = point - offset;
    double depth = -std::min({local.x, local.z, kSide - local.x, kSide - local.z});
    for (const auto& [name, shape] : shapes) depth = std::max(depth, DepthIn(shape, point));
    return depth;
  }

  // Ground is just where no shape is, and each wall has something behind it.
  void ExpectMatchesShapes(const MeshPtr& mesh) {
    const MeshView view = ViewOfMesh(mesh);
    for (int i = 0; i < 60; ++i) {
      const Point2 point = offset + Point2{DrawShare(random), DrawShare(random)} * kSide;
      const double depth = DepthAt(point);
      if (std::abs(depth) < 1e-4) continue;
      ASSERT_EQ(view.StandAt(AtHeight(point, 0)).has_value(), depth < 0);
    }
    for (PolygonId id = 0; id < view.mesh().polygon_limit(); ++id) {
      const WalkablePolygon& polygon = view.mesh()[id];
      for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
        const Point2 middle =
            Between(polygon.corners[i].at, polygon.corners[polygon.Next(i)].at, 0.5);
        const double depth = DepthAt(middle);
        ASSERT_LT(depth, 1e-5) << "polygon " << id;
        ASSERT_TRUE(polygon.corners[i].across != kNoPolygon || depth > -2e-3) << "polygon " << id;
      }
    }
  }

  std::mt19937 random{static_cast<unsigned>(GetParam())};
  const bool on_lattice = GetParam() % 2 == 0;
  const Point2 offset = GetParam() % 3 == 0 ? Point2{-3e6, 9e7 + 1} : Point2();
  std::map<std::string, ObstacleShape> shapes;
};
INSTANTIATE_TEST_SUITE_P(, RandomCutting, testing::Range(0, 6));

TEST_P(RandomCutting, LeavesTheSameGroundWhateverEditsLedThere) {
  std::vector<TestFace> faces =
      ShatteredSquare(kSide, 30 + 60 * (GetParam() % 6), on_lattice, random);
  for (TestFace& face : faces) {
    for (Point3& corner : face.corners) corner = AtHeight(FromAbove(corner) + offset, 0);
  }
  const MeshPtr bare = MeshOf(faces);
  MeshPtr mesh = bare;
  for (int edit = 0; edit < 30; ++edit) {
    SCOPED_TRACE(edit);
    const std::string name = std::to_string(random() % 9);
    if (random() % 4 == 0) {
      shapes.erase(name);
      mesh = Lifting(mesh, name);
    } else {
      mesh = Placing(mesh, {{name, shapes[name] = DrawShape()}});
    }
    ASSERT_TRUE(IsSound(mesh->walkable()));
    if (edit % 3 != 2) continue;
    ASSERT_NO_FATAL_FAILURE(ExpectMatchesShapes(mesh));
    ASSERT_TRUE(CornersInOrder(*mesh) ==
                CornersInOrder(*bare->With(mesh->obstacles(), {}).value()));
  }
}

}  // namespace
}  // namespace wayline::server
