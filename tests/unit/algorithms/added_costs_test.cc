#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <random>
#include <tuple>

#include "server/algorithms/queries/queries.h"
#include "server/spaces/costs/extra_costs.h"
#include "tests/support/indexed_view.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

SearchResult PathOn(const MapView& view, const PathQuery& query, const PathOptions& options = {},
                    const Indexes* indexes = nullptr, std::string_view algorithm = "auto") {
  SearchContext context = {SharedWorkspace(), Budget(), nullptr, indexes};
  SearchResult result;
  EXPECT_EQ(
      FindPath(view, Plan::Create(algorithm, {}, options).value(), query, {}, context, result),
      absl::OkStatus());
  return result;
}

// Dijkstra over positions and headings, with no pruning. Infinite if there is no way.
double CheapestWithTurns(const Space& space, Cell start, Cell goal, double turn_cost) {
  using State = std::tuple<int, int, int, int>;
  std::priority_queue<std::pair<double, State>> queue;
  std::map<State, bool> closed;
  for (queue.push({0, {start.x, start.y, 0, 0}}); !queue.empty();) {
    const double so_far = -queue.top().first;
    const State state = queue.top().second;
    const Cell at = {std::get<0>(state), std::get<1>(state)};
    const Cell facing = {std::get<2>(state), std::get<3>(state)};
    queue.pop();
    if (at == goal) return so_far;
    if (std::exchange(closed[state], true)) continue;
    space.ForEachStep(at, [&](Cell next, int way) {
      const Cell heading = space.lattice().Heading(at, next);
      const double turn = facing != Cell{} && facing != heading ? turn_cost : 0;
      queue.push({-so_far - space.Price(next, way) - turn, {next.x, next.y, heading.x, heading.y}});
    });
    space.ForEachHopFrom(at, [&](const Hop& hop) {
      queue.push({-so_far - hop.cost, {hop.to.x, hop.to.y, 0, 0}});
    });
  }
  return INFINITY;
}

TEST(AddedCosts, AWallCostsOnceAndTheEdgeOfTheMapNothing) {
  const AsciiMap map({"#.#...",  //
                      "......",  //
                      "......"});
  const MapView view = map.View({.wall_cost = 2});
  EXPECT_EQ(view.CostAt({1, 0}), 3);
  EXPECT_EQ(view.CostAt({3, 1}), 3);
  EXPECT_EQ(view.CostAt({2, 2}), 1);
  EXPECT_EQ(view.CostAt({5, 0}), 1);
  EXPECT_EQ(map.View({.wall_cost = 2, .wall_distance = 1}).CostAt({3, 1}), 1);
  EXPECT_EQ(map.View({.wall_cost = 2, .wall_distance = 2}).CostAt({2, 2}), 3);
}

TEST(AddedCosts, ALargeUnitCountsEveryCellThatItCovers) {
  const AsciiMap map({"......",  //
                      ".~....",  //
                      ".....#"});
  EXPECT_EQ(map.View({.size = 2}).CostAt({0, 0}), 1);
  EXPECT_EQ(map.View({.size = 2, .pay_dearest = true}).CostAt({0, 0}), 9);
  EXPECT_EQ(map.View({.size = 2, .wall_cost = 2}).CostAt({3, 0}), 3);
  EXPECT_EQ(map.View({.size = 2, .wall_cost = 2}).CostAt({2, 0}), 1);
}

TEST(AddedCosts, ExtraCostsAddUpAndOpenNoWall) {
  const AsciiMap map({"S..#G"});
  const std::vector<ExtraCost> costs = {{2, {{-5, 0, 7, 9}, {1, 0, 3, 1}}},
                                        {0.5, {}, {{{1, 0, 2, 1}, {'\0', '\xff'}}}}};
  const MapView view = map.View().WithExtraCosts(costs).value();
  EXPECT_THAT((std::array{view.CostAt({0, 0}), view.CostAt({1, 0}), view.CostAt({2, 0})}),
              ElementsAre(3, 5, 130.5));
  EXPECT_EQ(PathOn(view, {map['S'], {map['G']}}).reason, Reason::kUnreachable);
}

TEST(AddedCosts, BadExtraCostsAreRefusedWithTheirCause) {
  const MapView view = AsciiMap({"..."}).View();
  const auto error = [&](const ExtraCost& extra) {
    return view.WithExtraCosts({&extra, 1}).status().ToString();
  };
  EXPECT_THAT(error({-1}), HasSubstr("must be 0 to"));
  EXPECT_THAT(error({NAN}), HasSubstr("must be 0 to"));
  EXPECT_THAT(error({1, {{0, 0, 0, 1}}}), HasSubstr("holds no cell"));
  EXPECT_THAT(error({1, {{0, 0, 1, 1, 1}}}), HasSubstr("floor"));
  EXPECT_THAT(error({1, {}, {{{0, 0, 3, 1}, "ab"}}}), HasSubstr("needs 3 levels"));
}

TEST(AddedCosts, ADearerPathIsNoPathOrIsCutWhereTheCostRunsOut) {
  const AsciiMap map({"S.~.G"});
  const PathQuery query = {map['S'], {map['G']}};
  EXPECT_EQ(PathOn(map.View(), query, {.max_cost = 12}).outcome, Outcome::kFound);
  for (const double cap : {2.0, 11.9}) {
    const SearchResult none = PathOn(map.View(), query, {.max_cost = cap});
    EXPECT_EQ(std::pair(none.outcome, none.reason), std::pair(Outcome::kNone, Reason::kMaxCost));
  }
  const SearchResult cut = PathOn(map.View(), query, {.partial = true, .max_cost = 10.5});
  EXPECT_EQ(std::pair(cut.outcome, cut.reason), std::pair(Outcome::kPartial, Reason::kMaxCost));
  EXPECT_THAT(cut.path, ElementsAre(Cell{0, 0}, Cell{2, 0}));
  EXPECT_EQ(cut.cost, 10);
}

TEST(AddedCosts, AUnitSeesButDoesNotWalkThroughSeeThroughTerrain) {
  const AsciiMap map({"S.#.G"});
  const MapView view = map.View({.see_through = {std::string("#")}});
  SearchContext context = {SharedWorkspace(), Budget()};
  EXPECT_FALSE(Answer(view, SightQuery{map['S'], map['G']}, {}, context)->blocker);
  const Cell guard[] = {{3, 0}};
  EXPECT_EQ(Answer(view, SightQuery{map['S'], map['G']}, guard, context)->blocker, guard[0]);
  EXPECT_EQ(PathOn(view, {map['S'], {map['G']}, 3, true}).cost, 1);
  EXPECT_EQ(PathOn(view, {map['S'], {map['G']}, 1, true}).outcome, Outcome::kNone);
}

TEST(AddedCosts, EveryTierIsExactWithThemOnEveryKindOfGrid) {
  std::mt19937 random(7);
  for (int round = 0; round < 13; ++round) {
    const AsciiMap map = RandomMap(random, kGridKinds[round], round % 3 == 0 ? "." : "..r~");
    const Profile profile = {.size = round % 4 == 3 ? 2 : 1,
                             .takes_links = true,
                             .wall_cost = round % 2 * 1.5,
                             .pay_dearest = true};
    const MapView lasting = map.View(profile);
    const std::vector<Cell> positions = Oracle(map, profile).OpenPositions();
    if (positions.empty()) continue;
    std::vector<ExtraCost> zones;
    for (const double cost : {20.0, 0.123456, 2.5}) {
      const Place at = lasting.floors().ToPlace(PickFrom(positions, random));
      zones.push_back({cost, {{at.cell.x - 2, at.cell.y - 2, 6, 5, at.floor}}});
    }
    const MapView view = lasting.WithExtraCosts(zones).value();
    const std::vector<IndexesPtr> tiers = AllTiers(lasting);
    for (int trip = 0; trip < 6; ++trip) {
      const PathQuery query = {PickFrom(positions, random), {PickFrom(positions, random)}};
      const double turn_cost = trip % 3 == 0 ? 0.75 : 0;
      const double cheapest =
          CheapestWithTurns(Space(view), query.start, query.goals[0], turn_cost);
      for (const IndexesPtr& indexes : tiers) {
        const SearchResult path = PathOn(view, query, {.turn_cost = turn_cost}, indexes.get());
        EXPECT_TRUE(std::isinf(cheapest) ? path.outcome == Outcome::kNone
                                         : path.optimal && SameCost(path.cost, cheapest))
            << "round " << round << ": " << path.algorithm << " says " << path.cost << ", not "
            << cheapest;
      }
    }
  }
}

}  // namespace
}  // namespace wayline::server
