// Swarms on every kind of grid and on mixed ground, colonies, and leading a target.
#include <gmock/gmock.h>

#include <optional>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "server/agents/swarms/colony.h"
#include "tests/unit/seekers/test_seeker.h"

namespace wayline::server {
namespace {

class Swarms : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Methods, Swarms, testing::Values("aco", "pso"));

// One seeker meets all the maps, so its state is often from another kind of grid.
TEST_P(Swarms, WalkOnHexesAndFloorsAndRefuseLinks) {
  std::mt19937 random(2);
  TestSeeker seeker(GetParam(), {{"lead", "1"}});
  int found = 0;
  for (const GridKind& kind : kGridKinds) {
    const AsciiMap map = RandomMap(random, kind, found % 2 == 0 ? "." : "...r~");
    const std::vector<Cell> cells = Oracle(map).OpenPositions();
    PathQuery query = {PickFrom(cells, random), {PickFrom(cells, random)}};
    seeker.asking.profile.takes_links = true;
    EXPECT_EQ(absl::IsUnimplemented(seeker.Ask(map, query).status),
              map.View(seeker.asking.profile).has_links());
    seeker.asking.profile.takes_links = false;
    for (int turn = 0; turn < 10; ++turn) {
      const Answered answer = seeker.Ask(map, query);
      ASSERT_EQ(answer.outcome == Outcome::kFound,
                answer.oracle.CostsFrom(query.start).Reaches(query.goals[0]));
      if (answer.outcome != Outcome::kFound) {
        query = {PickFrom(cells, random), {PickFrom(cells, random)}};
        continue;
      }
      ++found;
      ASSERT_THAT(answer, IsLegalPath());
      ASSERT_EQ(answer.path.back(), query.goals[0]);
      query = {answer.path[answer.path.size() / 4], {answer.path[answer.path.size() * 7 / 8]}};
    }
  }
  EXPECT_GT(found, 60);
}

TEST_P(Swarms, BendTheirWayOntoARoadThatTheyNeverSaw) {
  std::vector<std::string> rows(12, std::string(60, '.'));
  rows[2] = std::string(60, 'r');
  rows[9].front() = 'S';
  rows[9].back() = 'G';
  const AsciiMap map(rows);
  EXPECT_LT(MeanCost(map, GetParam(), {}) * 1.1, MeanCost(map, GetParam(), {{"bends", "0"}}));
}

TEST_P(Swarms, ReportWhatTheyKeepOnItsFloor) {
  const AsciiMap map(Topology::kSquareGrid, {{"....."}, {"S...G"}});
  TestSeeker seeker(GetParam());
  seeker.Ask(map);
  SeekerReport report = {.floors = map.content()->floors()};
  seeker.memory.states().at(0)->Describe(report);
  EXPECT_EQ(report.floors.ToPlace(report.trail.back()), (server::Place{{4, 0}, 1}));
  for (const auto& particle : report.particles)
    EXPECT_TRUE(particle.floor == 1 && particle.position.y == 0.5);
}

// A long pocket opens toward S, and G is behind its end, in another district.
AsciiMap LongPocket() {
  std::vector<std::string> rows(21, std::string(100, '.'));
  rows[2].replace(2, 59, 59, '#');
  rows[18] = rows[2];
  for (int y = 2; y <= 18; ++y) rows[y][60] = '#';
  rows[10].front() = 'S';
  rows[10].back() = 'G';
  return AsciiMap(rows);
}

TEST(AntColony, LeadsTheAntsOfANewSeekerUnlessAlphaIsZero) {
  const AsciiMap map = LongPocket();
  Colony colony;
  TestSeeker pioneer("aco");
  pioneer.colony = {&colony, &colony};
  const double cost = pioneer.Ask(map).cost;
  const auto follow = [&](const std::string& alpha) {
    TestSeeker follower("aco",
                        {{"ants", "1"}, {"iterations", "1"}, {"explore", "0"}, {"alpha", alpha}});
    follower.colony.to_smell = &colony;
    return follower.Ask(map);
  };
  EXPECT_LE(follow("0.3").cost, cost + 1e-6);
  EXPECT_LT(follow("0.3").expanded * 3, follow("0").expanded);
}

TEST(AntColony, StaysWithinItsBoundWhileThreadsLayAndSmell) {
  const AsciiMap map({std::string(16'000, '.')});
  const MapView view = map.View();
  constexpr std::size_t kMaxBytes = 32 << 10;
  Colony colony(kMaxBytes);
  constexpr int kEast = 2;
  const auto hunt = [&] {
    for (int x = 0; x < 15'900; x += 50) {
      std::vector<Cell> tour(100);
      for (int i = 0; i < 100; ++i) tour[i] = {x + i, 0};
      colony.Lay(Space(view), tour);
      EXPECT_EQ(colony.Uphill(tour[1], 1 << kEast, tour.back()).value_or(kEast), kEast);
    }
  };
  std::thread other(hunt);
  hunt();
  other.join();
  EXPECT_LE(colony.bytes(), kMaxBytes + sizeof(Colony));
  EXPECT_EQ(colony.Uphill({1, 0}, 1 << kEast, {99, 0}), std::nullopt);
  EXPECT_EQ(colony.Uphill({15'851, 0}, 1 << kEast, {15'949, 0}), kEast);
}

class Lead : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Methods, Lead, testing::Values("auto", "aco", "pso"));

TEST_P(Lead, GoesAheadOfATargetThatCrossesAndStillEndsAtIt) {
  const AsciiMap map(std::vector<std::string>(80, std::string(80, '.')));
  const auto farthest_east = [&](const std::string& lead, Cell next_goal) {
    TestSeeker seeker(GetParam(), {{"lead", lead}});
    seeker.Ask(map, {{10, 75}, {{10, 5}}});
    const Answered answer = seeker.Ask(map, {{10, 65}, {next_goal}});
    EXPECT_THAT(answer, IsLegalPath());
    EXPECT_EQ(answer.path.back(), next_goal);
    const int east = std::ranges::max(answer.path, {}, &Cell::x).x;
    EXPECT_TRUE(east == next_goal.x || (answer.resumed && !answer.optimal));
    return east;
  };
  EXPECT_NEAR(farthest_east("1", {15, 5}), 51, 4);  // At half the seeker's speed.
  EXPECT_EQ(farthest_east("0", {15, 5}), 15);
  EXPECT_EQ(farthest_east("1", {70, 5}), 70);  // That is another target.
}

}  // namespace
}  // namespace wayline::server
