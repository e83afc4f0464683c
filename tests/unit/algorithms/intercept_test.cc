#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "server/algorithms/queries/queries.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

Answered Meet(const AsciiMap& map, const InterceptQuery& query, const Asking& asking = {}) {
  Answered answer = {{}, {}, Oracle(map, asking.profile, asking.avoid, query.start)};
  const Plan plan = Plan::Create(asking.algorithm, asking.params, asking.options).value();
  SearchContext context = {SharedWorkspace(), Budget(asking.options.max_expansions, asking.pacer)};
  answer.status = Intercept(map.View(asking.profile), plan, query, asking.avoid, context, answer);
  return answer;
}

// The oracle's cost of a route of cells, up to each of them.
std::vector<double> CostsAlong(const Answered& route) {
  std::vector<double> costs = {0};
  for (int i = 0; i + 1 < std::ssize(route.path); ++i) {
    const auto link = std::ranges::find(route.links, i, &LinkUse::index);
    costs.push_back(costs.back() +
                    (link != route.links.end()
                         ? link->link->cost
                         : route.oracle.StepCost(route.path[i], route.path[i + 1]).value()));
  }
  return costs;
}

TEST(Intercept, AgreesWithTheOracleOnEveryKindOfGrid) {
  std::mt19937 random(1);
  int met_on_the_way = 0;
  for (int trial = 0; trial < 130; ++trial) {
    const GridKind& kind = kGridKinds[trial % std::size(kGridKinds)];
    const AsciiMap map = RandomMap(random, kind, trial % 2 == 0 ? "." : "..r~");
    Asking asking = {.algorithm = trial % 3 == 0 ? "dijkstra" : "auto",
                     .profile = {.takes_links = true}};
    const std::vector<Cell> cells = Oracle(map).OpenPositions();
    if (cells.empty()) continue;
    const PathQuery trip = {PickFrom(cells, random), {PickFrom(cells, random)}};
    asking.options = {.encoding = Encoding::kCells, .partial = true};
    const Answered route = Find(map, trip, asking);
    asking.options.encoding = Encoding::kTurns;
    const Answered turns = Find(map, trip, asking);
    asking.options = {};
    if (trial % 4 == 0) asking.avoid = {PickFrom(route.path, random), PickFrom(route.path, random)};

    const double speed = PickFrom(std::vector{1.1, 2.3, 7.7}, random);
    InterceptQuery query = {PickFrom(cells, random), turns.path, {}, speed, 1.907};
    if (trial % 5 < 2) {
      for (const LinkUse& use : turns.links)
        query.links.push_back({use.link->name, static_cast<std::size_t>(use.index)});
    }
    const Answered answer = Meet(map, query, asking);
    ASSERT_EQ(answer.status, absl::OkStatus()) << trial;
    const Oracle::Distances costs = answer.oracle.CostsFrom(query.start);
    const std::vector<double> along = CostsAlong(route);
    std::size_t stop = 0;
    while (stop + 1 < along.size() && costs[route.path[stop]] / speed > along[stop] / 1.907) ++stop;
    const Cell cell = route.path[stop];
    ASSERT_EQ(answer.meeting.has_value(), costs.Reaches(cell)) << trial;
    if (!answer.meeting) continue;
    met_on_the_way += stop + 1 < along.size() ? 1 : 0;
    EXPECT_THAT(answer, IsLegalPathCosting(costs[cell])) << trial;
    EXPECT_TRUE(answer.meeting->cell == cell && answer.path.back() == cell) << trial;
    EXPECT_NEAR(answer.meeting->seconds, std::max(along[stop] / 1.907, costs[cell] / speed), 1e-6);
  }
  EXPECT_GT(met_on_the_way, 20);
}

// Each stop is only just out of reach, so that none rules out the next and a flood takes over.
TEST(Intercept, GainsOnATargetThatIsBarelySlower) {
  const AsciiMap map({"S~" + std::string(1998, '.')});
  const Answered answer = Meet(map, {map['S'], {{2, 0}, {1999, 0}}, {}, 1.0099, 1});
  EXPECT_THAT(answer, IsLegalPathCosting(10 + 1011));
  EXPECT_EQ(answer.path.back(), (Cell{2 + 1011, 0}));
}

TEST(Intercept, ATieIsInTimeAndABudgetThatRunsOutIsNoAnswer) {
  const AsciiMap map({"S.m.a.b"});
  const InterceptQuery query = {map['S'], {map['a'], map['S']}, {}, 1, 1};
  EXPECT_EQ(Meet(map, query).path.back(), map['m']);
  EXPECT_THAT(Meet(map, query, {"astar", {}, {}, {.max_expansions = 1}}),
              HasNoPath(Reason::kBudget));
}

TEST(Intercept, NamesWhatIsWrongWithAQuery) {
  const AsciiMap map({"S.#.", "...."});
  const auto error = [&](const InterceptQuery& query, const Asking& asking = {}) {
    return Meet(map, query, asking).status.ToString();
  };
  using testing::HasSubstr;
  EXPECT_THAT(error({{}, {{1, 0}, {3, 0}}, {}, 1, 1}),
              HasSubstr("from 1,0 to 3,0 cannot enter 2,0"));
  EXPECT_THAT(error({{}, {{0, 0}, {3, 1}}, {}, 1, 1}), HasSubstr("not a straight run"));
  EXPECT_THAT(error({{}, {{2, 0}}, {}, 1, 1}), HasSubstr("2,0 is blocked"));
  EXPECT_THAT(error({{}, {{0, 0}, {9, 0}}, {}, 1, 1}), HasSubstr("9,0 is off the map"));
  EXPECT_THAT(error({{}, {{0, 0}, {1, 0}}, {{"rope", 0}}, 1, 1}), HasSubstr("no link 'rope'"));
  EXPECT_THAT(error({{}, {{0, 0}}, {{"rope", 4}}, 1, 1}), HasSubstr("index 4"));
  EXPECT_THAT(error({{}, {}, {}, 1, 1}), HasSubstr("no cells"));
  EXPECT_THAT(error({{}, {{0, 0}}, {}, NAN, 1}), HasSubstr("unit's speed"));
  EXPECT_THAT(error({{}, {{0, 0}}, {}, 1, 0}), HasSubstr("target's speed"));
  EXPECT_THAT(error({{}, {{0, 0}}, {}, 1, 1}, {"greedy"}), HasSubstr("cheapest paths"));
  InterceptQuery pacing = {.speed = 1, .target_speed = 1};
  for (int leg = 0; leg < 30'000; ++leg) pacing.route.push_back({leg % 2 * 3, 1});
  EXPECT_THAT(error(pacing), HasSubstr("more than 65536 cells"));
}

}  // namespace
}  // namespace wayline::server
