#include <gmock/gmock.h>

#include "server/agents/vectors.h"
#include "tests/unit/seekers/test_seeker.h"

namespace wayline::server {
namespace {

// The mean of `measure(particle, swarm)` when a swarm in the open is stopped after 400 steps.
template <typename Measure>
double MeanOfParticles(ParamValues params, Measure measure) {
  params.insert({{"max_steps", "400"}, {"pull", "0"}, {"c1", "0"}, {"c2", "0"}});
  return MeanOverSeeds(OpenField(), "pso", params, [&](TestSeeker& seeker, const Answered&) {
    const std::vector<SeekerReport::Particle> swarm = seeker.Report().particles;
    double sum = 0;
    for (const SeekerReport::Particle& particle : swarm) sum += measure(particle, swarm);
    return sum / swarm.size();
  });
}

TEST(Pso, ParticlesStartOnTheNeighboursMovingOutward) {
  const AsciiMap map = OpenField();
  for (const int count : {4, 8}) {
    const std::string text = std::to_string(count);
    TestSeeker seeker("pso", {{"particles", text}, {"max_steps", text}});
    seeker.Ask(map);
    const std::vector<SeekerReport::Particle> swarm = seeker.Report().particles;
    ASSERT_EQ(swarm.size(), count);
    for (int i = 0; i < count; ++i) {
      EXPECT_EQ(swarm[i].position, CentreOf(map['S'] + kSteps[i * 8 / count]));
      EXPECT_EQ(swarm[i].velocity, DirectionOf(i * 8 / count));
    }
  }
}

TEST(Pso, C1HoldsAParticleNearItsOwnBest) {
  const auto gap = [](const auto& particle, const auto& /*swarm*/) {
    return Length(particle.position - particle.best_position);
  };
  EXPECT_LT(MeanOfParticles({{"c1", "2"}}, gap) * 1.5, MeanOfParticles({}, gap));
}

TEST(Pso, C2GathersTheSwarm) {
  const auto gap = [](const auto& particle, const auto& swarm) {
    return Length(particle.position - swarm[0].position);
  };
  EXPECT_LT(MeanOfParticles({{"c2", "2"}}, gap) * 1.5, MeanOfParticles({}, gap));
}

TEST(Pso, InertiaKeepsAParticlesSpeed) {
  const auto speed = [](const auto& particle, const auto& /*swarm*/) {
    return Length(particle.velocity);
  };
  EXPECT_NEAR(MeanOfParticles({{"inertia", "1"}}, speed), 1, 1e-9);
  EXPECT_LT(MeanOfParticles({{"inertia", "0.5"}}, speed), 0.01);
}

TEST(Pso, PullSpeedsTheSwarmToTheGoal) {
  EXPECT_LT(MeanSteps(OpenField(), "pso", {}) * 1.1,
            MeanSteps(OpenField(), "pso", {{"pull", "0"}}));
}

TEST(Pso, AMovingParticleDisplacesThoseWithinSpacing) {
  const AsciiMap map = OpenField();
  // After the first eight steps, the northern particle goes on north. Its neighbour is next.
  const auto second_particle = [&](const std::string& spacing) {
    TestSeeker seeker(
        "pso",
        {{"spacing", spacing}, {"max_steps", "10"}, {"pull", "0"}, {"c1", "0"}, {"c2", "0"}});
    seeker.Ask(map);
    return seeker.Report().particles[1].position;
  };
  EXPECT_EQ(second_particle("0"), CentreOf(map['S'] + Cell{2, -2}));
  EXPECT_EQ(second_particle("2"), CentreOf(map['S'] + Cell{1, -2}));
}

TEST(Pso, WallPenaltyKeepsTheBestOffStepsThatHitAWall) {
  const AsciiMap map({"S.####", "#.####", "#.####", "#....G"});
  const auto progress = [&](const std::string& penalty) {
    TestSeeker seeker("pso", {{"wall_penalty", penalty}, {"particles", "1"}, {"max_steps", "3"}});
    seeker.asking.options.partial = true;
    return seeker.Ask(map).path.back();
  };
  EXPECT_EQ(progress("0"), (Cell{1, 2}));
  EXPECT_EQ(progress("100"), map['S']);
}

TEST(Pso, CrossingCountsPersistAndDriveTheSeekerOutOfABlindAlley) {
  const AsciiMap map({"..............",  //
                      ".###########.#",  //
                      "..........S#G#"});
  for (const std::string penalty : {"0", "3"}) {
    TestSeeker seeker("pso", {{"crossing_penalty", penalty}, {"max_steps", "6"}});
    seeker.asking.options.partial = true;
    Cell cell = map['S'];
    for (int query = 0; query < 200 && cell != map['G']; ++query) {
      cell = seeker.Ask(map, {cell, {map['G']}}).path.back();
    }
    EXPECT_EQ(cell == map['G'], penalty != "0");
    EXPECT_FALSE(seeker.Report().crossings.empty());
  }
}

}  // namespace
}  // namespace wayline::server
