#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "server/index/mesh_sight/orientation.h"
#include "tests/unit/mesh_paths/level.h"

namespace wayline::server {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

MATCHER_P3(IsAt, x, y, z, "") {
  *result_listener << DescribePoint(arg.point);
  return std::hypot(arg.point.x - x, arg.point.y - y, arg.point.z - z) < 1e-6;
}

// A room of 10 by 10 with a crate in it, a storey above it, and an island beside it.
Drawing House() {
  Drawing house;
  house.Floor(0, 0, 10, 10).Floor(0, 0, 10, 10, kGrass, 4).Floor(20, 0, 30, 10);
  house.obstacles = {{"crate", Box3{{4, -1, 3}, {6, 1, 8}}}};
  return house;
}
const double kRoundTheCrate = 2 + 2 * std::sqrt(20);
const MeshPathQuery kAcrossTheRoom = {{0, 0, 5}, {{10, 0, 5}}};

class MeshPaths : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Methods, MeshPaths, testing::Values(Method::kPolyanya, Method::kLabels));

TEST_P(MeshPaths, ListOnlyTheirTurnsAndNameTheirMethod) {
  const MeshPath path = Level(House(), GetParam()).Find(kAcrossTheRoom);
  EXPECT_THAT(path.points,
              ElementsAre(IsAt(0, 0, 5), IsAt(4, 0, 3), IsAt(6, 0, 3), IsAt(10, 0, 5)));
  EXPECT_EQ(path.algorithm, GetParam() == Method::kLabels ? "mesh-labels" : "polyanya");
}

TEST_P(MeshPaths, SnapWithinTheRadiusAndNoFurther) {
  Level level(House(), GetParam());
  EXPECT_THAT(level.Find({{1, 0.9, 1}, {{11.5, 0, 1}}}).points,
              ElementsAre(IsAt(1, 0, 1), IsAt(10, 0, 1)));
  EXPECT_EQ(level.Find({{1, 0, 1}, {{12.5, 0, 1}}}).reason, Reason::kGoalBlocked);
  EXPECT_EQ(level.Find({{-1, 0, 1}, {{1, 0, 1}}}, {.snap_radius = 0.5}).reason,
            Reason::kStartBlocked);
}

TEST_P(MeshPaths, TakeLinksOnlyTheWayAndOfTheKindsAllowed) {
  Drawing house = House();
  house.links = {{.name = "drop", .from = {1, 4, 1}, .to = {1, 0, 2}, .cost = 3, .kind = "jump"}};
  const MeshPathQuery down = {{1, 4, 5}, {{1, 0, 9}}};
  Level level(house, GetParam());
  const MeshPath path = level.Find(down);
  EXPECT_DOUBLE_EQ(path.cost, 14);
  ASSERT_EQ(path.links.size(), 1U);
  EXPECT_EQ(path.links[0].index, 1U);
  EXPECT_EQ(level.Find({{1, 0, 9}, {{1, 4, 5}}}).reason, Reason::kUnreachable);
  EXPECT_EQ(Level(house, GetParam(), {.takes_links = true, .without_link_kinds = {"jump"}})
                .Find(down)
                .reason,
            Reason::kUnreachable);
}

TEST_P(MeshPaths, WeighALinkAgainstWhatTheGroundCosts) {
  Drawing house = House();
  house.links = {{.name = "lift", .from = {0, 0, 5}, .to = {10, 0, 5}, .cost = 15}};
  EXPECT_DOUBLE_EQ(Level(house, GetParam()).Find(kAcrossTheRoom).cost, kRoundTheCrate);
  Level slow(house, GetParam(), {.costs = {{kGrass, 2}}, .takes_links = true});
  EXPECT_DOUBLE_EQ(slow.Find(kAcrossTheRoom).cost, 15);
}

TEST_P(MeshPaths, ArePartialOnlyIfAskedAndSayWhy) {
  Level level(House(), GetParam());
  const MeshPathQuery to_island = {{0, 0, 5}, {{90, 0, 0}, {25, 0, 5}}};
  EXPECT_EQ(level.Find(to_island).outcome, Outcome::kNone);
  const MeshPath path = level.Find(to_island, {.partial = true});
  EXPECT_EQ(path.outcome, Outcome::kPartial);
  EXPECT_EQ(path.reason, Reason::kUnreachable);
  EXPECT_EQ(path.goal_index, 1);
  EXPECT_THAT(path.points.back(), IsAt(10, 0, 5));
  EXPECT_FALSE(path.optimal);
}

TEST_P(MeshPaths, KeepToTheirMaxCost) {
  Level level(House(), GetParam());
  EXPECT_EQ(level.Find(kAcrossTheRoom, {.max_cost = kRoundTheCrate}).outcome, Outcome::kFound);
  EXPECT_EQ(level.Find(kAcrossTheRoom, {.max_cost = 10.5}).reason, Reason::kMaxCost);
  const MeshPath cut = level.Find(kAcrossTheRoom, {.partial = true, .max_cost = std::sqrt(20) + 1});
  EXPECT_EQ(cut.reason, Reason::kMaxCost);
  EXPECT_THAT(cut.points, ElementsAre(IsAt(0, 0, 5), IsAt(4, 0, 3), IsAt(5, 0, 3)));
}

TEST_P(MeshPaths, CountTheHeightOfAnotherStoreyInTheirRange) {
  Level level(House(), GetParam());
  EXPECT_NEAR(level.Find({{0, 0, 1}, {{9, 0, 1}}, 3}).cost, 6, 1e-9);
  EXPECT_EQ(level.Find({{0, 0, 1}, {{9, 4, 1}}, 3}).reason, Reason::kUnreachable);
  EXPECT_NEAR(level.Find({{0, 0, 1}, {{9, 4, 1}}, 5}).cost, 6, 1e-9);
  EXPECT_NEAR(level.Find({{0, 0, 1}, {{15, 0, 1}}, 6}).cost, 9, 1e-9);
}

TEST_P(MeshPaths, BendWhereTheCostChangesAsLightDoes) {
  Level level(Drawing().Floor(0, 0, 20, 3).Floor(0, 3, 20, 10, kMud), GetParam());
  // The sines of the two legs' angles are 4/5 and 1/5, as the costs are 1 and 4.
  const double slant = 1 / std::sqrt(24);
  const MeshPath path = level.Find({{1, 0, 0}, {{5 + 5 * slant, 0, 8}}});
  EXPECT_NEAR(path.cost, 5 + 4 * 5 * std::hypot(1, slant), 1e-4);
  EXPECT_FALSE(path.optimal);
  EXPECT_TRUE(level.Find({{1, 0, 0}, {{19, 0, 2}}}).optimal);
}

TEST_P(MeshPaths, KeepToTheEdgeOfCheaperGroundThatLeadsNowhere) {
  Level level(Drawing().Floor(0, 0, 20, 3, kMud).Floor(0, 3, 20, 4), GetParam());
  // It leaves the mud at the critical angle, whose sine is 1/4.
  EXPECT_NEAR(level.Find({{1, 0, 2}, {{19, 0, 2}}}).cost, 18 + 2 * std::sqrt(15), 1e-3);
}

TEST_P(MeshPaths, GoRoundATerrainThatTheProfileBlocks) {
  Drawing yard;
  yard.Floor(0, 0, 4, 10).Floor(6, 0, 10, 10).Floor(4, 0, 6, 3).Floor(4, 3, 6, 10, kMud);
  const MeshPath path =
      Level(yard, GetParam(), {.costs = {{kMud, std::nullopt}}}).Find(kAcrossTheRoom);
  EXPECT_DOUBLE_EQ(path.cost, kRoundTheCrate);
  EXPECT_TRUE(path.optimal);
}

TEST_P(MeshPaths, FollowTheGroundIfAsked) {
  Drawing hill;
  hill.Floor(-4, 0, 0, 10).Floor(0, 0, 10, 10);
  hill.source.vertices.push_back({5, 3, 5});
  hill.source.detail_counts = {0, 4};
  hill.source.detail_corners = {4, 5, 8, 5, 6, 8, 6, 7, 8, 7, 4, 8};
  Level level(hill, GetParam());
  const MeshPathQuery over = {{-3, 0, 2.5}, {{10, 0, 2.5}}};
  EXPECT_EQ(level.Find(over).points.size(), 2U);
  const MeshPath path = level.Find(over, {.follow_ground = true});
  EXPECT_THAT(path.points, ElementsAre(IsAt(-3, 0, 2.5), IsAt(0, 0, 2.5), IsAt(2.5, 1.5, 2.5),
                                       IsAt(7.5, 1.5, 2.5), IsAt(10, 0, 2.5)));
  EXPECT_DOUBLE_EQ(path.cost, 13);
}

TEST_P(MeshPaths, GrazeAWallOnOneSideAndThenOnTheOther) {
  Drawing yard;
  yard.Floor(0, -1, 3, 0).Floor(4, -1, 9, 0).Floor(0, 0, 5, 1).Floor(7, 0, 9, 1);
  const MeshPath path = Level(yard, GetParam()).Find({{8, 0, 1}, {{2, 0, -1}}});
  EXPECT_THAT(path.points,
              ElementsAre(IsAt(8, 0, 1), IsAt(7, 0, 0), IsAt(3, 0, 0), IsAt(2, 0, -1)));
}

TEST_P(MeshPaths, KeepToTheirOwnStoreyAlongTheSideOfARamp) {
  Drawing yard;
  yard.Floor(-2, 0, 0, 2).Floor(0, 0, 8, 1);
  yard.Polygon({{0, 0, 1}, {8, 4, 1}, {8, 4, 2}, {0, 0, 2}}, kMud);
  Level level(yard, GetParam());
  EXPECT_NEAR(level.Find({{-1, 0, 1}, {{8, 0, 1}}}).cost, 1 + 8, 1e-5);
  const MeshPath up = level.Find({{-1, 0, 1}, {{8, 4, 1}}}, {.follow_ground = true});
  EXPECT_NEAR(up.cost, 1 + 4 * 8, 1e-5);
  EXPECT_NEAR(up.points.back().point.y, 4, 1e-9);
}

TEST_P(MeshPaths, CutAtTheirMaxCostOnMixedCosts) {
  Level level(Drawing().Floor(0, 0, 5, 1).Floor(5, 0, 10, 1, kMud), GetParam());
  const MeshPath cut = level.Find({{1, 0, 0.5}, {{9, 0, 0.5}}}, {.partial = true, .max_cost = 10});
  EXPECT_THAT(cut.points.back(), IsAt(6.5, 0, 0.5));
  EXPECT_NEAR(cut.cost, 10, 1e-5);
}

TEST_P(MeshPaths, FillAMatrixAndAssignItsGoals) {
  const MatrixAnswer answer = Level(House(), GetParam())
                                  .Costs({.starts = {{0, 0, 5}, {21, 0, 5}, {50, 0, 0}},
                                          .goals = {{29, 0, 5}, {10, 0, 5}},
                                          .assign = true});
  EXPECT_THAT(answer.costs, ElementsAre(HUGE_VAL, DoubleNear(kRoundTheCrate, 1e-9), 8, HUGE_VAL,
                                        HUGE_VAL, HUGE_VAL));
  EXPECT_THAT(answer.assignment, ElementsAre(1, 0, -1));
}

TEST_P(MeshPaths, FillAMatrixOnMixedCosts) {
  Level level(Drawing().Floor(0, 0, 5, 1).Floor(5, 0, 10, 1, kMud), GetParam());
  EXPECT_THAT(level.Costs({{{1, 0, 0.5}}, {{3, 0, 0.5}, {7, 0, 0.5}}}).costs,
              ElementsAre(DoubleNear(2, 1e-9), DoubleNear(12, 1e-9)));
}

TEST(MeshSearch, SaysWhenItsExpansionsRunOut) {
  Level level(House(), Method::kPolyanya);
  EXPECT_EQ(level.Find(kAcrossTheRoom, {}, 1).reason, Reason::kBudget);
  const MeshPath progress = level.Find(kAcrossTheRoom, {.partial = true}, 1);
  EXPECT_EQ(progress.outcome, Outcome::kPartial);
  EXPECT_EQ(progress.reason, Reason::kBudget);
}

TEST_P(MeshPaths, StopWhenCancelled) {
  struct Cancelled : Pacer {
    absl::Status Poll() override { return absl::CancelledError(); }
  } pacer;
  Level level(House(), GetParam());
  SearchContext context = level.Context(Budget(0, &pacer));
  const MeshMatrixQuery many = {std::vector(100, Point3{0, 0, 5}), MeshGoals(20, {10, 0, 5})};
  EXPECT_EQ(FindMeshCosts(level.view(), {}, many, context).status(), absl::CancelledError());
  MeshPath path;
  EXPECT_EQ(FindMeshPath(level.view(), {}, kAcrossTheRoom, context, path), absl::CancelledError());
}

TEST(MeshSearch, NamesWhatIsWrongWithAQuery) {
  Level level(House(), Method::kPolyanya);
  const auto error = [&](const MeshPathQuery& query, const MeshPathOptions& options = {}) {
    SearchContext context = level.Context();
    MeshPath path;
    return std::string(FindMeshPath(level.view(), options, query, context, path).message());
  };
  EXPECT_THAT(error({{1, 0, 1}}), HasSubstr("no goal"));
  EXPECT_THAT(error({{NAN, 0, 1}, {{1, 0, 1}}}), HasSubstr("the start"));
  EXPECT_THAT(error({{1, 0, 1}, {{1, 0, 1}}, -1}), HasSubstr("the range"));
  EXPECT_THAT(error(kAcrossTheRoom, {.snap_radius = HUGE_VAL}), HasSubstr("the snap radius"));
}

TEST(MeshValidation, SaysWhereAPathIsStopped) {
  Drawing house = House();
  house.Floor(10, 10, 12, 12);
  house.links = {{.name = "drop", .from = {1, 4, 1}, .to = {1, 0, 2}}};
  Level level(house, Method::kPolyanya);
  const MeshValidateAnswer crate = level.Validate({{{0, 0, 1}, {0, 0, 5}, {10, 0, 5}}});
  ASSERT_TRUE(crate.blocker);
  EXPECT_NEAR(crate.blocker->x, 4, 1e-5);
  EXPECT_EQ(crate.leg_index, 1);
  EXPECT_TRUE(level.Validate({{{1, 0, 1}, {2, 4, 1}}}).blocker) << "through the ceiling";
  EXPECT_TRUE(level.Validate({{{9, 0, 9}, {10, 0, 10}, {11, 0, 11}}}).blocker) << "through a pinch";
  EXPECT_FALSE(level.Validate({{{1, 4, 1}, {1, 0, 2}}, {{"drop", 0}}}).blocker);
  EXPECT_TRUE(level.Validate({{{1, 4, 1}, {1, 0, 2}}, {{"gone", 0}}}).blocker);
  EXPECT_TRUE(level.Validate({{{1, 0, 2}, {1, 4, 1}}, {{"drop", 0}}}).blocker);
  SearchContext context = level.Context();
  EXPECT_FALSE(ValidateMeshPath(level.view(), {{{1, 0, 1}}, {{"drop", 0}}}, context).ok());
}

TEST(Orientation, IsExactWherePlainArithmeticIsNot) {
  for (int x = 0; x < 16; ++x) {
    for (int z = 0; z < 16; ++z) {
      const Point2 near_the_line = {0.5 + x * 0x1p-53, 0.5 + z * 0x1p-53};
      EXPECT_EQ(Orientation(near_the_line, {12, 12}, {24, 24}), (z > x) - (z < x));
    }
  }
}

}  // namespace
}  // namespace wayline::server
