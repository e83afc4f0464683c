// Both methods against the oracle. For other levels than the fixed ones, run it with
// --gtest_shuffle --gtest_repeat=20.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "tests/unit/mesh_paths/random_level.h"

namespace wayline::server {
namespace {

constexpr double kTolerance = 1e-4;

std::uint32_t SeedOfLevel(int level) {
  const int shuffled =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  return 100 * shuffled + level;
}

void ExpectCost(double cost, double shortest) {
  if (std::isinf(shortest)) {
    EXPECT_EQ(cost, shortest);
  } else {
    EXPECT_NEAR(cost, shortest, kTolerance);
  }
}

void ExpectShortest(const MeshPath& path, double shortest) {
  ExpectCost(path.outcome == Outcome::kFound ? path.cost : HUGE_VAL, shortest);
  EXPECT_EQ(path.optimal, std::isfinite(shortest));
  EXPECT_EQ(path.reason, std::isinf(shortest) ? Reason::kUnreachable : Reason::kNone);
}

// Some positions, and the oracle's length from each to each.
struct Trips {
  Trips(RandomLevel& random, int count) {
    const VisibilityOracle oracle(random.world());
    std::vector<RandomLevel::Position> positions;
    std::vector<VisibilityOracle::Place> places;
    for (int i = 0; i < count; ++i) {
      positions.push_back(random.Pick());
      points.push_back(positions[i].point);
      places.insert(places.end(), positions[i].places.begin(), positions[i].places.end());
    }
    for (const RandomLevel::Position& start : positions) {
      const std::vector<double> to_places = oracle.Lengths(start.places, places);
      auto first = to_places.begin();
      for (const RandomLevel::Position& goal : positions) {
        lengths.push_back(*std::min_element(first, first + goal.places.size()));
        first += goal.places.size();
      }
    }
  }

  MeshPathQuery QueryAt(std::size_t i) const {
    return {points[i / points.size()], {points[i % points.size()]}};
  }
  std::string Describe(std::size_t i) const {
    return DescribePoint(QueryAt(i).start) + " to " + DescribePoint(QueryAt(i).goals[0]);
  }

  std::vector<Point3> points;
  std::vector<double> lengths;  // A row for each start.
};

class RandomLevels : public testing::TestWithParam<LevelStyle> {};

TEST_P(RandomLevels, PathsAndMatricesAreTheShortest) {
  constexpr int kPoints = 10;
  for (int number = 0; number < 8 && !HasFailure(); ++number) {
    RandomLevel random(GetParam(), SeedOfLevel(number));
    const Trips trips(random, kPoints);
    const SnapshotPtr snapshot = random.drawing().Snapshot();
    for (const Method method : {Method::kPolyanya, Method::kLabels}) {
      SCOPED_TRACE("seed " + std::to_string(SeedOfLevel(number)) +
                   (method == Method::kLabels ? ", labels" : ", Polyanya"));
      Level level(snapshot, method);
      const MatrixAnswer matrix =
          level.Costs({trips.points, {trips.points.begin(), trips.points.end()}});
      for (std::size_t i = 0; i < trips.lengths.size() && !HasFailure(); ++i) {
        SCOPED_TRACE(trips.Describe(i));
        ExpectShortest(level.Find(trips.QueryAt(i)), trips.lengths[i]);
        ExpectCost(matrix.costs[i], trips.lengths[i]);
      }
      const MeshPath nearest =
          level.Find({trips.points[0], {trips.points.begin() + 1, trips.points.end()}});
      ExpectShortest(nearest, *std::min_element(&trips.lengths[1], &trips.lengths[kPoints]));
      if (nearest.outcome == Outcome::kFound)
        ExpectCost(nearest.cost, trips.lengths[1 + nearest.goal_index]);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Styles, RandomLevels,
    testing::Values(
        LevelStyle{.name = "Tiles"}, LevelStyle{.name = "Maze", .wall_share = 0.36},
        LevelStyle{.name = "Turned", .turn = 0.7},
        LevelStyle{.name = "Slivers", .z_scale = 0.05, .turn = 2.1},
        LevelStyle{.name = "Boxes", .wall_share = 0.1, .boxes = 8},
        LevelStyle{.name = "Storeys", .wall_share = 0.15, .two_storeys = true, .boxes = 3},
        LevelStyle{.name = "Links", .wall_share = 0.35, .links = 9},
        LevelStyle{.name = "FarBoxes", .wall_share = 0.1, .boxes = 6, .links = 2, .origin = 9e6},
        LevelStyle{.name = "FarAndTurned",
                   .wall_share = 0.2,
                   .two_storeys = true,
                   .links = 3,
                   .turn = 4,
                   .origin = 3e6}),
    [](const auto& style) { return std::string(style.param.name); });

// A path first comes within range on the circle, so no point of that may be nearer.
TEST(MeshRange, EndsAtTheNearestPointWithinRange) {
  for (int number = 0; number < 6; ++number) {
    RandomLevel random({.boxes = 2}, SeedOfLevel(number));
    const VisibilityOracle oracle(random.world());
    Level level(random.drawing(), Method::kLabels);
    for (const double range : {0.5, 1.0, 2.3}) {
      const RandomLevel::Position start = random.Pick();
      const Point3 goal = random.Pick().point;
      std::vector<VisibilityOracle::Place> circle;
      for (int i = 0; i < 90; ++i) {
        const double angle = i * std::numbers::pi / 45;
        circle.push_back({goal.x + range * std::cos(angle), goal.z + range * std::sin(angle)});
      }
      const double sampled = std::ranges::min(oracle.Lengths(start.places, circle));
      const MeshPath path = level.Find({start.point, {goal}, range});
      SCOPED_TRACE("seed " + std::to_string(SeedOfLevel(number)) + ", range " +
                   std::to_string(range));
      EXPECT_LE(path.outcome == Outcome::kFound ? path.cost : HUGE_VAL, sampled + kTolerance);
      if (path.outcome != Outcome::kFound) continue;
      EXPECT_LE(Distance(path.points.back().at(), FromAbove(goal)), range + kTolerance);
    }
  }
}

TEST(MeshMixedCosts, LieBetweenTheShortestLengthAndTheWayRoundAllMud) {
  for (int number = 0; number < 8; ++number) {
    RandomLevel random({.wall_share = 0.1,
                        .mud_share = 0.3,
                        .two_storeys = number % 4 == 3,
                        .links = number % 4,
                        .turn = 0.5 * number},
                       SeedOfLevel(number));
    const Trips trips(random, 5);
    const SnapshotPtr snapshot = random.drawing().Snapshot();
    Level level(snapshot, Method::kLabels);
    Level dry(snapshot, Method::kPolyanya, {.costs = {{kMud, std::nullopt}}, .takes_links = true});
    for (std::size_t i = 0; i < trips.lengths.size(); ++i) {
      SCOPED_TRACE("seed " + std::to_string(SeedOfLevel(number)) + ", " + trips.Describe(i));
      const MeshPath path = level.Find(trips.QueryAt(i), {.follow_ground = i % 2 == 0});
      ASSERT_EQ(path.outcome == Outcome::kFound, std::isfinite(trips.lengths[i]));
      if (path.outcome != Outcome::kFound) continue;
      EXPECT_GE(path.cost, trips.lengths[i] - kTolerance);
      EXPECT_LE(path.cost, 4 * trips.lengths[i] + kTolerance);
      EXPECT_TRUE(!path.optimal || path.cost < trips.lengths[i] + kTolerance);
      const MeshPath round = dry.Find(trips.QueryAt(i), {.snap_radius = 0});
      EXPECT_TRUE(round.outcome != Outcome::kFound || path.cost < 1.1 * round.cost + kTolerance)
          << path.cost << " against " << round.cost;
    }
  }
}

}  // namespace
}  // namespace wayline::server
