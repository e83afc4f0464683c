#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "tests/unit/seekers/test_seeker.h"

namespace wayline::server {
namespace {

TEST(LastPath, GivesTheExactRestFromEveryCellWithNoSearch) {
  std::mt19937 random(3);
  int resumed = 0;
  for (int world = 0; world < 20; ++world) {
    const AsciiMap map(RandomRows(random, world % 2 == 0 ? "." : "..r~"));
    const std::vector<Cell> open = Oracle(map).OpenPositions();
    if (open.empty()) continue;
    TestSeeker seeker("auto");
    PathQuery query = {PickFrom(open, random), {PickFrom(open, random), PickFrom(open, random)}};
    query.range = world % 3;
    const std::vector<Cell> path = seeker.Ask(map, query).path;
    for (std::size_t i = 1; i + 1 < path.size(); ++i, ++resumed) {
      query.start = path[i];
      const Answered rest = seeker.Ask(map, query);
      ASSERT_THAT(rest, IsLegalPathCosting(Find(map, query, {.algorithm = "dijkstra"}).cost));
      EXPECT_TRUE(rest.resumed && rest.optimal);
      EXPECT_EQ(rest.expanded, 0);
      EXPECT_EQ(rest.algorithm, "last-path");
    }
  }
  EXPECT_GT(resumed, 50);
}

TEST(LastPath, SearchesAgainWhenAnythingThatMattersDiffers) {
  struct Scene {
    AsciiMap map = {"S.m....G", "........", "x......."};
    TestSeeker seeker{"auto"};
    PathQuery query = {map['m'], {map['G']}};
  };
  const auto resumes_after = [](const std::function<void(Scene&)>& change) {
    Scene scene;
    scene.seeker.Ask(scene.map);
    change(scene);
    const Answered answer = scene.seeker.Ask(scene.map, scene.query);
    EXPECT_THAT(answer, IsLegalPath());
    return answer.resumed;
  };
  EXPECT_TRUE(resumes_after([](Scene&) {}));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.query.start = s.map['x']; }));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.query.goals.push_back(s.map['x']); }));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.query.range = 2; }));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.map.Set({4, 0}, AsciiMap::kWall); }));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.seeker.asking.avoid = {{4, 0}}; }));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.seeker.asking.options.partial = true; }));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.seeker.asking.profile.diagonal = Diagonal::kNone; }));
  EXPECT_FALSE(resumes_after([](Scene& s) { s.seeker.asking.profile.costs = {{".", 2}}; }));
}

TEST(LastPath, ForgetsADetourRoundAvoidedCells) {
  const AsciiMap map({"S.m.G", "....."});
  TestSeeker seeker("auto");
  seeker.asking.avoid = {map['m']};
  EXPECT_GT(seeker.Ask(map).cost, 4);
  seeker.asking.avoid = {};
  EXPECT_THAT(seeker.Ask(map), IsLegalPathCosting(4));
}

}  // namespace
}  // namespace wayline::server
