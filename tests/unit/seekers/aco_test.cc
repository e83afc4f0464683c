#include <gmock/gmock.h>

#include <set>

#include "tests/unit/seekers/test_seeker.h"

namespace wayline::server {
namespace {

// The way by `l` looks nearer at the fork, and is longer.
AsciiMap TwoRoutes() {
  return {"..s.......",  //
          ".########.",  //
          "S..#...#.G",  //
          "##.#.#.#.#",  //
          "##.#.#.#.#",  //
          "##.l.#...#"};
}

double PheromoneOn(const TestSeeker& seeker, Cell cell, double initial = 1) {
  for (const auto& [where, level] : seeker.Report().pheromones) {
    if (where == cell) return level;
  }
  return initial;
}

// What the ants of a second query do, with only the first one's pheromone to go by.
double StepsOfSecondColony(ParamValues params) {
  params.insert({{"keep_trail", "off"}, {"local_decay", "0"}});
  const AsciiMap map = Cup();
  return MeanOverSeeds(map, "aco", params, [&](TestSeeker& seeker, const Answered&) {
    return seeker.Ask(map).expanded;
  });
}

TEST(Aco, PheromoneGathersOnTheShorterOfTwoRoutes) {
  const AsciiMap map = TwoRoutes();
  for (int seed = 0; seed < 10; ++seed) {
    TestSeeker seeker("aco", {{"explore", "1"}, {"iterations", "30"}, {"straighten", "off"}});
    EXPECT_THAT(seeker.Ask(map, seed), IsLegalPathCosting(13));
    EXPECT_GT(PheromoneOn(seeker, map['s']), PheromoneOn(seeker, map['l']) + 0.1);
  }
}

TEST(Aco, IsNoExactSearch) {
  EXPECT_THAT(TestSeeker("aco", {{"explore", "0"}}).Ask(TwoRoutes()), IsLegalPathCosting(21));
}

TEST(Aco, MoreAntsOrIterationsWorkMoreAndFindBetter) {
  const ParamValues one = {{"explore", "0.5"}, {"ants", "1"}, {"iterations", "1"}};
  for (const std::string name : {"ants", "iterations"}) {
    ParamValues many = one;
    many[name] = "10";
    EXPECT_GT(MeanSteps(TwoRoutes(), "aco", many), 5 * MeanSteps(TwoRoutes(), "aco", one));
    EXPECT_LT(MeanCost(TwoRoutes(), "aco", many), MeanCost(TwoRoutes(), "aco", one) - 1);
  }
}

TEST(Aco, AlphaMakesAntsFollowPheromone) {
  EXPECT_LT(StepsOfSecondColony({{"alpha", "3"}}) * 1.5, StepsOfSecondColony({{"alpha", "0"}}));
}

TEST(Aco, InitialPheromoneDrownsWhatWasLaid) {
  EXPECT_LT(StepsOfSecondColony({{"initial_pheromone", "0.01"}}) * 1.5,
            StepsOfSecondColony({{"initial_pheromone", "1000"}}));
}

TEST(Aco, BetaDrawsAntsToTheGoal) {
  const auto steps = [](const std::string& beta) {
    return MeanSteps(OpenField(), "aco", {{"beta", beta}, {"explore", "1"}, {"iterations", "1"}});
  };
  EXPECT_LT(steps("10") * 3, steps("0"));
}

TEST(Aco, OnlyExplorationMakesSeedsDiffer) {
  for (const std::string explore : {"0", "0.3"}) {
    std::set<std::uint64_t> step_counts;
    for (int seed = 0; seed < 10; ++seed) {
      step_counts.insert(TestSeeker("aco", {{"explore", explore}}).Ask(Cup(), seed).expanded);
    }
    EXPECT_EQ(step_counts.size() == 1, explore == "0");
  }
}

TEST(Aco, DecaySetsWhatATourLaysAndWhatEachQueryTakesAway) {
  const AsciiMap map({"S.m.G", ".....", "a...b"});
  TestSeeker seeker("aco", {{"decay", "0.25"}, {"iterations", "1"}, {"explore", "0"}});
  seeker.Ask(map);
  EXPECT_FLOAT_EQ(PheromoneOn(seeker, map['m']), 1.25);
  seeker.asking.params["keep_trail"] = "off";
  seeker.Ask(map, {map['a'], {map['b']}});
  EXPECT_FLOAT_EQ(PheromoneOn(seeker, map['m']), 1 + 0.25 * 0.75);
}

TEST(Aco, LocalDecayWearsPheromoneOffWhereAntsStep) {
  const AsciiMap map({"S.m.G"});
  TestSeeker seeker("aco", {{"ants", "1"}, {"decay", "0.5"}, {"local_decay", "0.2"}});
  seeker.Ask(map);
  // Laid, worn by the second iteration's ant, and laid again.
  EXPECT_FLOAT_EQ(PheromoneOn(seeker, map['m']), 1 + 0.5 * 0.8 * 0.5 + 0.5);
}

TEST(Aco, CellsThatTheSeekerWalkedAreReset) {
  const AsciiMap map({"S.m.n.G"});
  TestSeeker seeker("aco");
  seeker.Ask(map);
  EXPECT_GT(PheromoneOn(seeker, map['m']), 1);
  seeker.Ask(map, {map['n'], {map['G']}});
  EXPECT_EQ(PheromoneOn(seeker, map['m']), 1);
  EXPECT_GT(PheromoneOn(seeker, map['n']), 1);
}

TEST(Aco, AScoutFindsADoorThatHasOpened) {
  for (const std::string detour : {"1.3", "0"}) {
    AsciiMap map({"...#...",  //
                  "S..#..G",  //
                  "...d...",  //
                  ".#####.",  //
                  ".#####.",  //
                  ".#####.",  //
                  "......."});
    map.Set(map['d'], AsciiMap::kWall);
    TestSeeker seeker("aco", {{"scout_detour", detour}});
    EXPECT_THAT(seeker.Ask(map), IsLegalPathCosting(16));
    map.Set(map['d'], AsciiMap::kGround);
    EXPECT_EQ(seeker.Ask(map).cost < 8, detour != "0");
  }
}

}  // namespace
}  // namespace wayline::server
