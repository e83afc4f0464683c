#include "server/agents/steering/steer.h"

#include <gmock/gmock.h>

#include <optional>
#include <random>

#include "server/agents/vectors.h"
#include "tests/unit/seekers/test_seeker.h"

namespace wayline::server {
namespace {

constexpr double kUnitRadius = 0.4;

// A disc that follows the advice, at 2 cells a second or a quarter of that when it brakes.
struct Rover {
  explicit Rover(const ParamValues& params = {})
      : plan(Plan::Create("potential-field", params, {}).value()) {}

  absl::StatusOr<SteerAnswer> Advice() {
    SearchContext context = {SharedWorkspace(), Budget(), remembers ? &memory : nullptr};
    const std::optional<MapView> view = map ? std::optional(map->View()) : std::nullopt;
    return Steer(view ? &*view : nullptr, plan.params, query, context);
  }

  bool Touches() const {
    const Vector2 position = query.unit.position;
    for (int step = 0; map && step < 8; ++step) {
      const Vector2 rim = position + DirectionOf(step) * kUnitRadius;
      const Cell cell{static_cast<int>(std::floor(rim.x)), static_cast<int>(std::floor(rim.y))};
      if (!map->View().open().TestAnywhere(cell)) return true;
    }
    return std::ranges::any_of(query.obstacles, [&](const Disc& disc) {
      return Length(disc.position - position) < disc.radius + kUnitRadius;
    });
  }

  // Whether it arrives.
  bool Drive(int ticks = 4000) {
    for (; ticks > 0 && Length(query.goal - query.unit.position) > 0.3; --ticks) {
      const SteerAnswer advice = Advice().value();
      EXPECT_NEAR(Length(advice.heading), 1, 1e-9);
      escaped |= advice.escaping;
      query.unit.velocity = advice.heading * (advice.brake ? 0.5 : 2);
      query.unit.position = query.unit.position + query.unit.velocity * 0.1;
      for (Disc& disc : query.obstacles) disc.position = disc.position + disc.velocity * 0.1;
      if (Touches()) {
        ADD_FAILURE() << "a collision at " << query.unit.position.x << ',' << query.unit.position.y;
        return false;
      }
    }
    return ticks > 0;
  }

  void Enter(const AsciiMap& world) {
    map = world;
    query.unit.position = CentreOf(world['S']);
    query.goal = CentreOf(world['G']);
  }

  std::vector<SeekerReport::VirtualObstacle> VirtualObstacles() const {
    SeekerReport report;
    for (const auto& state : memory.states()) state->Describe(report);
    return report.virtual_obstacles;
  }

  Plan plan;
  SteerQuery query = {.unit = {.radius = kUnitRadius}, .goal = {30, 0}};
  std::optional<AsciiMap> map;
  SeekerMemory memory;
  bool remembers = true;
  bool escaped = false;
};

SteerAnswer AdviceBeside(Disc obstacle, const ParamValues& params = {}, Vector2 velocity = {}) {
  Rover rover(params);
  rover.query.unit.velocity = velocity;
  rover.query.obstacles = {obstacle};
  return rover.Advice().value();
}

TEST(Steer, AddsThePullOfTheGoalAndThePushOfNearObstacles) {
  const Disc post = {.position = {0, 2}, .radius = 0.6};  // A gap of 1.
  const auto slope = [&](const ParamValues& params) {
    const Vector2 heading = AdviceBeside(post, params).heading;
    return heading.y / heading.x;
  };
  EXPECT_DOUBLE_EQ(slope({}), -0.5 / 2);
  EXPECT_DOUBLE_EQ(slope({{"attraction", "5"}}), -0.5 / 5);
  EXPECT_DOUBLE_EQ(slope({{"repulsion", "3"}}), -1.5 / 2);
  EXPECT_DOUBLE_EQ(slope({{"critical_distance", "4"}}), -0.75 / 2);
  EXPECT_DOUBLE_EQ(slope({{"critical_distance", "0.9"}}), 0);
}

TEST(Steer, BrakesOnlyWhenFastWithAnObstacleAhead) {
  const Disc post = {.position = {2.4, 0}, .radius = 1};
  EXPECT_TRUE(AdviceBeside(post, {}, {4, 0}).brake);
  EXPECT_FALSE(AdviceBeside(post, {}, {0, 4}).brake);
  EXPECT_FALSE(AdviceBeside(post, {}, {0.5, 0}).brake);
  EXPECT_FALSE(AdviceBeside(post, {{"brake_speed", "5"}}, {4, 0}).brake);
  EXPECT_FALSE(AdviceBeside(post, {{"lookahead", "0.1"}}, {4, 0}).brake);
}

TEST(Steer, DoesNotBrakeInFrontOfSomethingThatOvertakesIt) {
  EXPECT_FALSE(AdviceBeside({{-2, 0}, {3, 0}, 1}, {}, {2, 0}).brake);
}

TEST(Steer, FleesFromSomethingThatItCannotOutrun) {
  EXPECT_LT(AdviceBeside({{1.42, 0}, {-5, 0}, 1}).heading.x, -0.9);
}

TEST(Steer, ClearanceWidensWhatItSwervesFor) {
  const Disc post = {.position = {1.5, 1.6}, .radius = 1};
  EXPECT_EQ(AdviceBeside(post, {{"repulsion", "0"}}, {4, 0}).heading.y, 0);
  EXPECT_LT(AdviceBeside(post, {{"repulsion", "0"}, {"clearance", "0.5"}}, {4, 0}).heading.y, 0);
}

TEST(Steer, DodgesObstaclesThatCrossItsWayOrComeHeadOn) {
  for (const Disc& mover : {Disc{{10, -7.5}, {0, 1.5}, 1}, Disc{{20, 0}, {-1, 0}, 1}}) {
    Rover rover;
    rover.query.obstacles = {mover};
    EXPECT_TRUE(rover.Drive());
  }
}

TEST(Steer, CrossesFieldsOfPostsWithNoMap) {
  std::mt19937 random(1);
  for (int field = 0; field < 40; ++field) {
    Rover rover;
    for (int post = 0; post < 25; ++post) {
      const Vector2 position{4 + random() % 2200 / 100.0, random() % 1600 / 100.0 - 8};
      rover.query.obstacles.push_back({.position = position, .radius = 1});
    }
    EXPECT_TRUE(rover.Drive()) << field;
  }
}

TEST(Steer, LeavesACupOnlyByItsVirtualObstacles) {
  Rover rover;
  rover.Enter(Cup());
  EXPECT_TRUE(rover.Drive());
  EXPECT_TRUE(rover.escaped);
  EXPECT_FALSE(rover.VirtualObstacles().empty());

  Rover weak(ParamValues{{"escape_strength", "0"}});
  Rover forgetful;
  forgetful.remembers = false;
  for (Rover* trapped : {&weak, &forgetful}) {
    trapped->Enter(Cup());
    EXPECT_FALSE(trapped->Drive(1000));
    EXPECT_FALSE(trapped->escaped);
  }
}

TEST(Steer, ReachesAGoalJustBehindTheWallThatTrappedIt) {
  Rover rover;
  rover.Enter(Cup());
  rover.query.goal = {17.5, 6.5};
  EXPECT_TRUE(rover.Drive());
}

TEST(Steer, FitsThroughADoorAndACorridorOfOneCell) {
  Rover rover;
  rover.Enter({"S....#####...",  //
               ".....#####...",  //
               ".............",  //
               ".....#####..G"});
  EXPECT_TRUE(rover.Drive());
}

TEST(Steer, TakesADoorSoonAfterAnotherUnitHasLeftIt) {
  for (const int side : {9, 41}) {
    std::vector<std::string> rows(side, std::string(side, '.') + "#......");
    rows[side / 2].replace(side - 4, 9, "S.......G");
    Rover rover;
    for (const int held_ticks : {20, 50, 100, 200, 100}) {  // The same unit, at a busy door.
      rover.Enter(AsciiMap(rows));
      rover.query.obstacles = {{.position = CentreOf({side, side / 2}), .radius = kUnitRadius}};
      EXPECT_FALSE(rover.Drive(held_ticks));
      rover.query.obstacles.clear();
      EXPECT_TRUE(rover.Drive(150)) << side << " cells, held for " << held_ticks;
      rover.memory = side == 9 ? std::move(rover.memory) : SeekerMemory();
    }
  }
}

TEST(Steer, LeavesACupOfPostsThatItSensesOnlyNearby) {
  std::vector<Disc> cup;
  for (int i = -5; i <= 5; ++i) {
    cup.push_back({.position = {18, i + 0.0}, .radius = 1});
    cup.push_back({.position = {17.0 - std::abs(i), i < 0 ? -5.0 : 5.0}, .radius = 1});
  }
  Rover rover;
  for (int tick = 0; tick < 4000 && Length(rover.query.goal - rover.query.unit.position) > 1;
       ++tick) {
    rover.query.obstacles = cup;
    std::erase_if(rover.query.obstacles, [&](const Disc& post) {
      return Length(post.position - rover.query.unit.position) > 4;
    });
    rover.Drive(1);
  }
  EXPECT_LE(Length(rover.query.goal - rover.query.unit.position), 1);
}

TEST(Steer, IsNotResumedAfterAJumpOrAtTheGoal) {
  Rover rover;
  EXPECT_FALSE(rover.Advice()->resumed);
  EXPECT_TRUE(rover.Advice()->resumed);
  rover.query.unit.position = {0, 50};
  EXPECT_FALSE(rover.Advice()->resumed);
  rover.query.goal = rover.query.unit.position;
  EXPECT_FALSE(rover.Advice()->resumed);
}

TEST(Steer, MarksAStallAfterItsPatienceAndOnlyForThatGoal) {
  Rover rover({{"patience", "5"}, {"escape_radius", "7"}});
  EXPECT_FALSE(rover.Advice()->resumed);
  for (int query = 1; query < 5; ++query) EXPECT_FALSE(rover.Advice()->escaping);
  EXPECT_TRUE(rover.Advice()->escaping);
  EXPECT_TRUE(rover.Advice()->resumed);
  EXPECT_EQ(rover.VirtualObstacles().at(0).radius, 7);
  rover.query.goal = {0, 30};
  EXPECT_FALSE(rover.Advice()->escaping);
}

TEST(Steer, RemembersABoundedNumberOfStalls) {
  Rover rover(ParamValues{{"patience", "1"}});
  for (int query = 0; query < 600; ++query) ASSERT_TRUE(rover.Advice().ok());
  EXPECT_EQ(rover.VirtualObstacles().size(), 256);
}

TEST(Steer, RestsAtTheGoal) {
  Rover rover(ParamValues{{"patience", "1"}});
  rover.query.goal = {};
  for (int query = 0; query < 5; ++query) {
    const SteerAnswer advice = rover.Advice().value();
    EXPECT_TRUE(advice.brake && !advice.escaping);
    EXPECT_EQ(Length(advice.heading), 1);
  }
}

TEST(Steer, BacksOutOfWhatItOverlaps) {
  EXPECT_LE(AdviceBeside({.position = {0.5, 0}, .radius = 1}).heading.x, 1e-9);
  EXPECT_EQ(Length(AdviceBeside({.radius = 1}).heading), 1);
  Rover walled_in;
  walled_in.Enter({"S###G"});
  walled_in.query.unit.position = {1.5, 0.5};
  EXPECT_EQ(walled_in.Advice()->heading, (Vector2{-1, 0}));
}

TEST(Steer, RefusesAUnitFarOffTheMapAndAbsurdNumbers) {
  Rover rover;
  rover.Enter({"S.G"});
  rover.query.unit.position = {500, 0};
  EXPECT_THAT(std::string(rover.Advice().status().message()), testing::HasSubstr("off the map"));
  rover.query.unit.position = {1e300, 0};
  EXPECT_TRUE(absl::IsInvalidArgument(rover.Advice().status()));
  rover.query.unit = {{0.5, 0.5}, {1e9, 1e9}, 1e9};
  EXPECT_NEAR(Length(rover.Advice()->heading), 1, 1e-9);
}

}  // namespace
}  // namespace wayline::server
