#include <gmock/gmock.h>

#include <numbers>

#include "server/spaces/mesh/mesh_queries.h"
#include "tests/support/status_matchers.h"
#include "tests/unit/mesh_world/soundness.h"

namespace wayline::server {
namespace {

MATCHER_P3(StandsAt, x, y, z, "") {
  return arg && Distance3(arg->point, {1.0 * x, 1.0 * y, 1.0 * z}) < 1e-9;
}

Profile WithoutMud() { return {.costs = {{"mud", std::nullopt}}, .takes_links = true}; }

TEST(Locating, StandsOnTheNearestStoreyOrSnapsWithinTheRadius) {
  const MeshView view = ViewOfMesh(MeshOf({Slab({0, 0}, {10, 10}), Slab({0, 0}, {5, 10}, 4)}));
  EXPECT_THAT(view.Locate({1, 0.9, 1}, 0), StandsAt(1, 0, 1));
  EXPECT_THAT(view.Locate({1, 3, 1}, 0), StandsAt(1, 4, 1));
  EXPECT_THAT(view.Locate({10, 0, 10}, 0), StandsAt(10, 0, 10));
  EXPECT_FALSE(view.Locate({1, 1.5, 1}, 0));
  EXPECT_THAT(view.Locate({1, 1.5, 1}), StandsAt(1, 0, 1));
  EXPECT_THAT(view.Locate({12, 0, 1}), StandsAt(10, 0, 1));
  EXPECT_FALSE(view.Locate({12, 0.1, 1}));
  EXPECT_THAT(view.Locate({6, 3.5, 1}), StandsAt(5, 4, 1));
  EXPECT_THAT(view.Locate({-50, 90, -50}, HUGE_VAL), StandsAt(0, 4, 0));
  EXPECT_THAT(view.StandAt({6, 3.5, 1}, HUGE_VAL), StandsAt(6, 0, 1));
}

TEST(Locating, SnapsSquarelyOntoASlope) {
  const MeshView view = ViewOfMesh(MeshOf({{{{0, 0, 0}, {10, 10, 0}, {10, 10, 4}, {0, 0, 4}}}}));
  EXPECT_THAT(view.Locate({4, 6, 1}), StandsAt(5, 5, 1));
  EXPECT_THAT(view.Locate({4, 6, 5}), StandsAt(5, 5, 4));
}

TEST(Locating, TakesHeightsFromDetailTriangles) {
  MeshSource source = SourceOf({Slab({0, 0}, {10, 10})});
  source.vertices.push_back({5, 5, 5});
  source.detail_counts = {4};
  source.detail_corners = {0, 1, 4, 1, 2, 4, 3, 2, 4, 3, 0, 4};
  const MeshPtr hill = MeshContent::Create(source).value();
  EXPECT_THAT(ViewOfMesh(hill).Locate({5, 4.5, 5}, 0), StandsAt(5, 5, 5));
  EXPECT_THAT(ViewOfMesh(hill).StandAt({2, 0, 5}, HUGE_VAL), StandsAt(2, 2, 5));
  EXPECT_FALSE(ViewOfMesh(hill).Locate({5, 0, 5}));
  const MeshView capped = ViewOfMesh(Placing(hill, {{"hut", Box3{{4, 4, 4}, {6, 7, 6}}}}));
  EXPECT_FALSE(capped.StandAt({5, 5, 5}));
  EXPECT_THAT(capped.StandAt({7, 3, 5}), StandsAt(7, 3, 5));
}

TEST(MeshViews, KeepToTheTerrainsOfTheProfile) {
  const MeshPtr mesh =
      MeshOf({Slab({0, 0}, {4, 4}), Slab({4, 0}, {6, 4}, 0, kMudTerrain), Slab({6, 0}, {9, 4})});
  EXPECT_TRUE(Leads(ViewOfMesh(mesh), {1, 0, 1}, {8, 0, 1}));
  EXPECT_FALSE(ViewOfMesh(mesh).uniform());
  EXPECT_TRUE(ViewOfMesh(mesh, {.costs = {{"m", 1}}}).uniform());
  const MeshView dry = ViewOfMesh(mesh, WithoutMud());
  EXPECT_FALSE(Leads(dry, {1, 0, 1}, {8, 0, 1}));
  EXPECT_THAT(dry.Locate({4.5, 0, 1}), StandsAt(4, 0, 1));
  EXPECT_TRUE(dry.uniform());
  EXPECT_THAT(MeshView::Create(dry.snapshot(), {.size = 2}).status(),
              test::FailsWith(absl::StatusCode::kUnimplemented, "unit size"));
  EXPECT_THAT(MeshView::Create(dry.snapshot(), {.costs = {{"lava", 2}}}).status(),
              test::FailsWith(absl::StatusCode::kInvalidArgument, "'lava'"));
}

TEST(MeshViews, FollowLinksOneWayAndNotWhileAnEndIsCovered) {
  const Point3 roof = {1, 4, 1};
  const Point3 yard = {8, 0, 8};
  const MeshPtr mesh = Placing(MeshOf({Slab({0, 0}, {10, 10}), Slab({0, 0}, {5, 5}, 4)}), {},
                               {{"drop", {5.5, 4, 2}, {6, 0.3, 2}, 3, "jump"}});
  const MeshView view = ViewOfMesh(mesh);
  ASSERT_EQ(view.hops().size(), 1);
  EXPECT_EQ(view.hops()[0].from.point, (Point3{5, 4, 2}));
  EXPECT_EQ(view.HopsFrom(view.StandAt(roof)->polygon).size(), 1);
  EXPECT_TRUE(view.HopsFrom(view.StandAt(yard)->polygon).empty());
  EXPECT_TRUE(Leads(view, roof, yard));
  EXPECT_FALSE(Leads(view, yard, roof));
  EXPECT_FALSE(Leads(ViewOfMesh(mesh, {}), roof, yard));
  EXPECT_FALSE(
      Leads(ViewOfMesh(mesh, {.takes_links = true, .without_link_kinds = {"jump"}}), roof, yard));
  EXPECT_FALSE(
      Leads(ViewOfMesh(Placing(mesh, {{"bin", Cylinder{{6, 0, 2}, 0.5, 1}}})), roof, yard));
  EXPECT_TRUE(Leads(ViewOfMesh(Placing(mesh, {{"bin", Cylinder{{7, 0, 2}, 0.5, 1}}})), roof, yard));
  EXPECT_THAT(mesh->Fit(MeshLink{"far", roof, {20, 0, 0}}).status(),
              test::FailsWith(absl::StatusCode::kInvalidArgument, "the end of the link 'far'"));
}

MeshRay Cast(const MeshView& view, Point3 from, Point2 to) {
  return CastRay(view, view.StandAt(from).value(), to);
}

TEST(Rays, StopAtWallsAndPinchesButGrazeCorners) {
  const MeshView view =
      ViewOfMesh(Placing(MeshOf({Slab({0, 0}, {10, 10})}),
                         {{"a", Box3{{4, 0, 2}, {6, 1, 4}}}, {"b", Box3{{6, 0, 4}, {8, 1, 6}}}}));
  const MeshRay ray = Cast(view, {0, 0, 1}, {8, 5});
  EXPECT_FALSE(ray.clear);
  EXPECT_THAT(std::optional(ray.end), StandsAt(4, 0, 3));
  EXPECT_NEAR(ray.fraction, 0.5, 1e-12);
  EXPECT_TRUE(ray.normal == (Point2{-1, 0}));
  EXPECT_TRUE(Cast(view, {0, 0, 0}, {10, 0}).clear);
  EXPECT_TRUE(Cast(view, {0, 0, 2}, {10, 2}).clear);
  EXPECT_TRUE(Cast(view, {2, 0, 4}, {6, 0}).clear);
  EXPECT_TRUE(Cast(view, {0, 0, 1}, {4, 3}).clear);
  EXPECT_TRUE(Cast(view, {4, 0, 3}, {4, 3}).clear);
  EXPECT_EQ(Cast(view, {4, 0, 3}, {5, 3}).fraction, 0);
  EXPECT_THAT(std::optional(Cast(view, {4, 0, 6}, {8, 2}).end), StandsAt(6, 0, 4));
  EXPECT_THAT(std::optional(Cast(view, {0, 0, 4}, {10, 4}).end), StandsAt(6, 0, 4));
}

TEST(Rays, ClimbWithTheGroundAndPayForIt) {
  const TestFace ramp = {{{4, 0, 0}, {8, 2, 0}, {8, 2, 4}, {4, 0, 4}}, kMudTerrain};
  const MeshPtr mesh =
      MeshOf({Slab({0, 0}, {4, 4}), ramp, Slab({8, 0}, {12, 4}, 2), Slab({0, 0}, {12, 4}, -3)});
  const MeshRay ray = Cast(ViewOfMesh(mesh), {1, 0, 1}, {11, 1});
  EXPECT_THAT(std::optional(ray.end), StandsAt(11, 2, 1));
  EXPECT_NEAR(ray.cost, 3 + 12 + 3, 1e-5);
  EXPECT_NEAR(Cast(ViewOfMesh(mesh), {4, 0, 0}, {4, 4}).cost, 4, 1e-5);
  EXPECT_NEAR(Cast(ViewOfMesh(mesh, WithoutMud()), {1, 0, 1}, {11, 1}).fraction, 0.3, 1e-12);
}

// Where a line first enters the inside of a box, as a share of its length; 1 if it never does.
double ShareBefore(const Box3& box, Point2 from, Point2 to) {
  double enters = 0;
  double leaves = 1;
  for (const auto& [start, end, least, most] : {std::array{from.x, to.x, box.min.x, box.max.x},
                                                std::array{from.z, to.z, box.min.z, box.max.z}}) {
    if (start == end && (start <= least || start >= most)) return 1;
    if (start == end) continue;
    const double first = (least - start) / (end - start);
    const double second = (most - start) / (end - start);
    enters = std::max(enters, std::min(first, second));
    leaves = std::min(leaves, std::max(first, second));
  }
  return enters < leaves ? enters : 1;
}

TEST(Rays, AgreeWithPlainGeometryThroughCornersAndAlongEdges) {
  std::mt19937 random(1);
  const std::vector<Box3> boxes = {
      {{2, 0, 2}, {5, 1, 4}}, {{7, 0, 1}, {8, 1, 9}}, {{3, 0, 6}, {6, 1, 11}}};
  const MeshView view = ViewOfMesh(Placing(MeshOf(ShatteredSquare(12, 300, true, random)),
                                           {{"a", boxes[0]}, {"b", boxes[1]}, {"c", boxes[2]}}));
  const auto draw = [&] {
    return Point2{static_cast<double>(random() % 13), static_cast<double>(random() % 13)};
  };
  for (int i = 0; i < 1500; ++i) {
    const Point2 to = draw();
    const std::optional<MeshSpot> from = view.StandAt(AtHeight(draw(), 0));
    if (!from) continue;
    double share = 1;
    for (const Box3& box : boxes) share = std::min(share, ShareBefore(box, from->at(), to));
    const MeshRay ray = CastRay(view, *from, to);
    ASSERT_EQ(ray.clear, share == 1) << i;
    ASSERT_NEAR(ray.fraction, share, 1e-9) << i;
    ASSERT_TRUE(view.mesh()[ray.end.polygon].Contains(ray.end.at())) << i;
  }
}

TEST(RandomPoints, AreEvenOverWhatCanBeReachedWithinTheRadius) {
  const MeshView view = ViewOfMesh(
      MeshOf({Slab({0, 0}, {1, 10}), Slab({1, 0}, {10, 10}), Slab({0, 0}, {10, 10}, 4)}));
  const MeshSpot start = view.StandAt({0, 0, 5}).value();
  const auto draw = [&](double radius, int seed) {
    return RandomPoint(view, start, radius, seed, [] { return true; }).value().point;
  };
  constexpr int kDraws = 2000;
  double in_strip = 0;
  double in_near_strip = 0;
  double in_core = 0;
  for (int seed = 0; seed < kDraws; ++seed) {
    const Point3 anywhere = draw(0, seed);
    const Point3 near = draw(2, seed);
    ASSERT_TRUE(anywhere.y == 0 && near.y == 0 && near.x >= 0 && Distance3(near, start.point) <= 2);
    in_strip += anywhere.x < 1 ? 1 : 0;
    in_near_strip += near.x < 1 ? 1 : 0;
    in_core += Distance3(near, start.point) < 1 ? 1 : 0;
  }
  EXPECT_NEAR(in_strip / kDraws, 0.1, 0.025);
  EXPECT_NEAR(in_near_strip / kDraws, 1.0 / 3 + std::sqrt(3.0) / (2 * std::numbers::pi), 0.04);
  EXPECT_NEAR(in_core / kDraws, 0.25, 0.035);
  EXPECT_EQ(draw(2, 7), draw(2, 7));
}

}  // namespace
}  // namespace wayline::server
