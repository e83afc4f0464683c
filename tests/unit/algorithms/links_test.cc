// What links and floors mean for queries, and that A* stays well guided among them.

#include <gtest/gtest.h>

#include <string>

#include "server/algorithms/queries/queries.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

using testing::ElementsAre;
using testing::Field;

Asking ByLinks(const std::string& algorithm = "auto") {
  return {.algorithm = algorithm, .profile = {.takes_links = true}};
}

AsciiMap OpenFloors(int side, int floors) {
  return {Topology::kSquareGrid, std::vector(floors, AsciiMap::Rows(side, std::string(side, '.')))};
}

template <typename Query>
auto AskByLinks(const AsciiMap& map, const Query& query) {
  SearchContext context = {SharedWorkspace(), Budget()};
  return Answer(map.View({.takes_links = true}), query, {}, context);
}

TEST(Links, TurnsKeepBothEndsEvenOfALinkThatLooksLikeARun) {
  AsciiMap map({"S.a....b.G"});
  map.PutLinks({{"jump", map['a'], map['b']}});
  const Answered answer = Find(map, {map['S'], {map['G']}}, ByLinks());
  EXPECT_THAT(answer, IsLegalPathCosting(5));
  EXPECT_THAT(answer.path, ElementsAre(map['S'], map['a'], map['b'], map['G']));
  EXPECT_THAT(answer.links, ElementsAre(Field(&LinkUse::index, 1)));
  EXPECT_THAT(Find(map, {map['G'], {map['S']}}, ByLinks()), IsLegalPathCosting(9));
  EXPECT_THAT(Find(map, {map['S'], {map['G']}}), IsLegalPathCosting(9));
}

TEST(Links, ASeekerThatStepsUnderALinkDoesNotResumeItsPath) {
  AsciiMap map({"ax.....b"});
  map.PutLinks({{"jump", map['a'], map['b']}});
  SeekerMemory seeker;
  Asking asking = ByLinks();
  asking.seeker = &seeker;
  EXPECT_THAT(Find(map, {map['a'], {map['b']}}, asking), IsLegalPathCosting(1));
  EXPECT_THAT(Find(map, {map['x'], {map['b']}}, asking), IsLegalPathCosting(2));
}

TEST(Links, AFlowFieldDoesNotLoopOnFreeOnes) {
  AsciiMap map({"Ga#b#c"});
  map.PutLinks({{.name = "ab", .from = map['a'], .to = map['b'], .cost = 0, .two_way = true},
                {.name = "bc", .from = map['b'], .to = map['c'], .cost = 0, .two_way = true}});
  const FlowField field = AskByLinks(map, FlowFieldQuery{{map['G']}}).value();
  EXPECT_THAT(field.links,
              testing::UnorderedElementsAre(Field(&Hop::to, map['a']), Field(&Hop::to, map['b'])));
}

TEST(Links, APathIsValidOnlyWhileTheLinkThatItNamesLeadsThere) {
  AsciiMap map(Topology::kSquareGrid, {{"Sa"}, {"bG"}});
  map.PutLinks({{"stairs", map['a'], map['b'], 3}});
  ValidateQuery query = {{map['S'], map['a'], map['b']}};
  EXPECT_EQ(AskByLinks(map, query)->blocker, map['b']);
  query.links = {{"stairs", 1}};
  EXPECT_EQ(AskByLinks(map, query)->cost, 4);
  map.PutLinks({{"stairs", map['a'], map['G']}, {"ladder", map['a'], map['b']}});
  EXPECT_EQ(AskByLinks(map, query)->leg_index, 1);
  query.links = {{"stairs", 2}};
  EXPECT_TRUE(absl::IsInvalidArgument(AskByLinks(map, query).status()));
}

TEST(Floors, APartialPathStaysPutIfTheGoalsFloorIsOutOfReach) {
  const AsciiMap map(Topology::kSquareGrid, {{"S.."}, {"..G"}});
  EXPECT_THAT(Find(map, {map['S'], {map['G']}, 100}, {.options = {.partial = true}}),
              IsPartialPathTo(map['S'], Reason::kUnreachable));
}

TEST(Hexes, SnappingAtTheEdgeOfTheMapPrefersAmongEqualsTheOneThatIsConnected) {
  const AsciiMap map(Topology::kHexOddR, {{"#####", "#####", "S####", "#####", "#aG##"}});
  EXPECT_THAT(Find(map, {{0, 3}, {map['G']}}, {.options = {.snap_radius = 3}}).path,
              ElementsAre(map['a'], map['G']));
}

// On open ground of cost 1, A* should expand only a few positions for each step.
void ExpectWellGuided(const AsciiMap& map, Cell start, Cell goal, double cost) {
  const Answered answer = Find(map, {start, {goal}}, ByLinks("astar"));
  EXPECT_THAT(answer, IsLegalPathCosting(cost));
  EXPECT_LT(answer.expanded, 4 * cost);
}

TEST(LowerBound, LeadsToAFreeTeleporterAndPastOneThatIsNoUse) {
  AsciiMap map = OpenFloors(120, 1);
  map.PutLinks({{"portal", {0, 10}, {119, 110}, 0}});
  ExpectWellGuided(map, {30, 10}, {99, 110}, 50);
  ExpectWellGuided(map, {30, 60}, {100, 60}, 70);
}

TEST(LowerBound, KnowsAWorldThatWrapsRound) {
  AsciiMap map = OpenFloors(120, 1);
  std::vector<Link> seam;
  seam.reserve(120);
  for (int y = 0; y < 120; ++y) {
    seam.push_back({.name = std::to_string(y), .from = {0, y}, .to = {119, y}, .two_way = true});
  }
  map.PutLinks(seam);
  ExpectWellGuided(map, {20, 60}, {100, 60}, 40);
  ExpectWellGuided(map, {40, 60}, {80, 60}, 40);
}

TEST(LowerBound, LeadsToTheOnlyStairs) {
  AsciiMap map = OpenFloors(100, 2);
  const auto upstairs = [&](Cell cell) { return map.content()->floors().ToSheet({cell, 1}); };
  map.PutLinks({{"stairs", {0, 50}, upstairs({0, 50})}});
  ExpectWellGuided(map, {50, 50}, upstairs({50, 50}), 101);
}

TEST(LowerBound, StaysTightWithAsManyStairsAsAMapMayHave) {
  AsciiMap map = OpenFloors(256, 2);
  const auto upstairs = [&](Cell cell) { return map.content()->floors().ToSheet({cell, 1}); };
  std::vector<Link> stairs;
  for (int i = 0; i < static_cast<int>(kMaxLinks); ++i) {
    const Cell cell = {i % 256, i / 256};
    stairs.push_back({std::to_string(100'000 + i), cell, upstairs(cell), 0});
  }
  map.PutLinks(stairs);
  ExpectWellGuided(map, {20, 128}, upstairs({220, 128}), 200);
}

}  // namespace
}  // namespace wayline::server
