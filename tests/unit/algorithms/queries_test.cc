// The queries other than for a path to a goal.

#include "server/algorithms/queries/queries.h"

#include <gtest/gtest.h>

#include <array>
#include <climits>
#include <limits>

#include "server/spaces/places.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

using testing::HasSubstr;

constexpr double kNoCost = std::numeric_limits<double>::infinity();

template <typename Query>
auto Put(const AsciiMap& map, const Query& query, const Asking& asking = {}) {
  SearchContext context = {SharedWorkspace(), Budget(asking.options.max_expansions, asking.pacer)};
  return Answer(map.View(asking.profile), query, asking.avoid, context);
}

Answered RunAway(const AsciiMap& map, const FleeQuery& query, const Asking& asking = {}) {
  Answered answer = {{}, {}, Oracle(map, asking.profile, asking.avoid, query.start)};
  const Plan plan = Plan::Create(asking.algorithm, asking.params, asking.options).value();
  SearchContext context = {SharedWorkspace(), Budget(asking.options.max_expansions, asking.pacer)};
  answer.status = Flee(map.View(asking.profile), plan, query, asking.avoid, context, answer);
  return answer;
}

// A random map, kind of unit, start and set of avoided cells.
class RandomWorld : public testing::TestWithParam<int> {
 protected:
  RandomWorld() {
    asking.profile = {.size = GetParam() % 3 == 0 ? 2 : 1, .takes_links = true};
    if (!oracle.geometry().hex()) asking.profile.diagonal = PickFrom(kDiagonalRules, random);
    if (Oracle(map, asking.profile).OpenPositions().empty()) asking.profile.size = 1;
    start = PickFrom(Oracle(map, asking.profile).OpenPositions(), random);
    asking.avoid.resize(random() % 2 == 0 ? 0 : cells.size() / 8);
    for (Cell& cell : asking.avoid) cell = AnyCell();
    oracle = Oracle(map, asking.profile, asking.avoid, start);
  }
  // On the start's floor, but perhaps off the map.
  Cell NearStart(Cell offset) const {
    const Place place = floors().ToPlace(start);
    return CellOf(floors(), {place.cell + offset, place.floor});
  }
  // Where the oracle expects a cell that is just off the map.
  Cell Unloosed(Cell cell) const { return floors().ToSheet(PlaceOf(floors(), cell)); }
  const Floors& floors() const { return map.content()->floors(); }
  Cell AnyCell() { return PickFrom(cells, random); }

  std::mt19937 random = std::mt19937(GetParam());
  AsciiMap map = RandomMap(random, kGridKinds[GetParam() % std::size(kGridKinds)],
                           GetParam() % 2 == 0 ? "." : "..r~");
  Oracle oracle = Oracle(map);
  std::vector<Cell> cells = oracle.Cells();
  Asking asking;
  Cell start;
};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomWorld, testing::Range(0, 78));

TEST_P(RandomWorld, SightNamesTheFirstBlockedCell) {
  for (int i = 0; i < 40; ++i) {
    const Cell to = i % 4 == 0 ? AnyCell() : NearStart({i % 7 - 3, i / 4 - 5});
    const std::optional<Cell> answer = Put(map, SightQuery{start, to}, asking)->blocker;
    ASSERT_EQ(!answer, oracle.Sees(start, Unloosed(to)));
    if (!answer) continue;
    if (PlaceOf(floors(), to).floor != floors().FloorOf(start)) {
      EXPECT_EQ(answer, to);
      continue;
    }
    const Cell blocker = Unloosed(*answer);
    const auto steps_to = [&](Cell c) {
      return oracle.geometry().hex() ? oracle.geometry().Steps(start, c)
                                     : std::abs(c.x - start.x) + std::abs(c.y - start.y);
    };
    std::vector<Cell> blocking;
    for (const auto& [touched, length] : oracle.geometry().Line(start, Unloosed(to))) {
      if (std::ranges::any_of(touched, [&](Cell c) { return oracle.Passable(c); })) continue;
      blocking.insert(blocking.end(), touched.begin(), touched.end());
      EXPECT_GE(steps_to(touched[0]), steps_to(blocker));
    }
    EXPECT_THAT(blocking, testing::Contains(blocker));
  }
}

TEST_P(RandomWorld, ReachableAgreesWithAFlood) {
  const Oracle::Distances costs = oracle.CostsFrom(start);
  for (int i = 0; i < 20; ++i) {
    const Cell goal = AnyCell();
    const Reason why_not = oracle.Fits(goal) ? Reason::kUnreachable : Reason::kGoalBlocked;
    EXPECT_EQ(Put(map, ReachableQuery{start, goal}, asking)->reason,
              costs.Reaches(goal) ? Reason::kNone : why_not);
  }
}

TEST_P(RandomWorld, AnAreaHoldsEveryAffordableCellCheapestFirst) {
  const Oracle::Distances costs = oracle.CostsFrom(start);
  const double max_cost = GetParam() % 15;
  const AreaAnswer area = Put(map, AreaQuery{start, max_cost}, asking).value();
  std::erase_if(cells, [&](Cell cell) { return costs[cell] > max_cost; });
  ASSERT_TRUE(std::ranges::is_permutation(area.cells, cells));
  EXPECT_TRUE(std::ranges::is_sorted(area.costs));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    EXPECT_NEAR(area.costs[i], costs[area.cells[i]], 1e-12);
  }
}

TEST_P(RandomWorld, RandomCellsAreExactlyThoseInReach) {
  const Oracle::Distances costs = oracle.CostsFrom(start);
  std::erase_if(cells, [&](Cell c) { return !costs.Reaches(c) || oracle.Gap(c, start, 0) > 2; });
  std::vector<Cell> drawn;
  for (std::uint64_t seed = 0; seed < 220; ++seed) {
    const Cell cell =
        Put(map, RandomCellQuery{start, 2, seed}, asking)->cell.value_or(Cell{-1, -1});
    if (std::ranges::find(drawn, cell) == drawn.end()) drawn.push_back(cell);
  }
  EXPECT_THAT(drawn, testing::UnorderedElementsAreArray(cells));
}

TEST_P(RandomWorld, AFlowFieldsWindowHasTheCostsOfTheWhole) {
  const Goals goals = {AnyCell(), start};
  const FlowField whole = Put(map, FlowFieldQuery{goals}, asking).value();
  const auto [a, floor] = floors().ToPlace(AnyCell());
  const Cell b = floors().ToPlace(AnyCell()).cell;
  const FloorRect window = {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x) + 1,
                            std::abs(a.y - b.y) + 1, floor};
  const FlowField part = Put(map, FlowFieldQuery{goals, 0, window}, asking).value();
  for (const Cell cell : cells) {
    if (!part.area().Contains(cell)) continue;
    EXPECT_THAT(part.CostAt(cell), testing::DoubleNear(whole.CostAt(cell), 1e-9));
  }
}

TEST_P(RandomWorld, AFlowFieldLeadsToTheNearestGoalAtItsCost) {
  const Goals goals = {AnyCell(), AnyCell(), start, {-1, 0}};
  const FlowField field = Put(map, FlowFieldQuery{goals}, asking).value();
  oracle = Oracle(map, asking.profile, asking.avoid);
  for (int i = 0; i < 6; ++i) {
    const Cell from = AnyCell();
    double cheapest = kNoCost;
    if (oracle.Fits(from)) {
      const Oracle::Distances costs = oracle.CostsFrom(from);
      for (int goal = 0; goal < 3; ++goal) cheapest = std::min(cheapest, costs[goals[goal]]);
    }
    Route route = {{from}};
    std::vector<Cell>& path = route.path;
    while (path.size() <= cells.size()) {
      const auto hop = std::ranges::find(field.links, path.back(), &Hop::from);
      if (const int move = field.MoveAt(path.back()); move >= 1 && move <= 8) {
        path.push_back(path.back() + kSteps[move - 1]);
      } else if (hop != field.links.end()) {
        route.links.push_back({static_cast<int>(path.size()) - 1, hop->link});
        path.push_back(hop->to);
      } else {
        break;
      }
    }
    if (cheapest == kNoCost) {
      EXPECT_EQ(field.CostAt(from), kNoCost);
      EXPECT_EQ(path.size(), 1);
    } else {
      EXPECT_NEAR(field.CostAt(from), cheapest, 1e-9);
      EXPECT_NEAR(oracle.Follow(route).value_or(-1), cheapest, 1e-9);
      EXPECT_THAT(goals, testing::Contains(path.back()));
    }
  }
}

TEST_P(RandomWorld, FleeingTakesTheCheapestWayToSafetyOrElseGoesFarthest) {
  FleeQuery query = {start, {NearStart({1, 0})}, PickFrom(std::array{3.0, 8.0, 1e300}, random)};
  for (int i = 0; i < GetParam() % 4 * 4; ++i) query.threats.push_back(AnyCell());
  const Oracle::Distances costs = oracle.CostsFrom(start);
  std::pair best(kNoCost, kNoCost);  // Clearance up to the distance, negated; then cost.
  for (const Cell cell : cells) {
    double clearance = query.distance;
    for (const Cell threat : query.threats) {
      clearance = std::min(clearance, oracle.Gap(cell, Unloosed(threat), 1));
    }
    if (costs.Reaches(cell)) best = std::min(best, {-clearance, costs[cell]});
  }
  const bool safe = -best.first == query.distance;
  asking.options.partial = true;
  for (const char* algorithm : {"auto", "dijkstra"}) {
    asking.algorithm = algorithm;
    const Answered answer = RunAway(map, query, asking);
    EXPECT_THAT(answer, IsLegalPath());
    EXPECT_EQ(answer.outcome, safe ? Outcome::kFound : Outcome::kPartial);
    EXPECT_EQ(answer.optimal, safe);
    EXPECT_PRED2(SameCost, answer.cost, best.second);
  }
}

TEST_P(RandomWorld, ValidationAgreesWithWalking) {
  for (int i = 0; i < 40; ++i) {
    const bool any_angle = i % 2 == 0;
    std::vector<Cell> path = {start};
    for (int leg = 0; leg < 2; ++leg) {
      const Cell step = PickFrom(kSteps, random);
      path.push_back(path.back() +
                     (any_angle ? step * 2 + Cell{step.y, -step.x} : step * (1 + leg)));
    }
    ValidateQuery query = {.any_angle = any_angle};
    for (const Cell cell : path) query.path.push_back(NearStart(cell - start));
    const absl::StatusOr<ValidateAnswer> answer = Put(map, query, asking);
    const Geometry& geometry = oracle.geometry();
    ASSERT_EQ(answer.ok(), any_angle || (!geometry.Run(path[0], path[1]).empty() &&
                                         !geometry.Run(path[1], path[2]).empty()));
    if (!answer.ok()) continue;
    const std::optional<double> cost = oracle.Follow({.path = path, .any_angle = any_angle});
    EXPECT_EQ(answer->blocker.has_value(), !cost);
    EXPECT_NEAR(answer->cost, cost.value_or(0), 1e-9);
  }
}

TEST_P(RandomWorld, EveryPathFoundIsValid) {
  asking.options.partial = true;
  for (const bool smooth : {false, true}) {
    asking.options.smooth = smooth;
    const Answered found = Find(map, {start, {AnyCell()}}, asking);
    ValidateQuery query = {found.path, smooth};
    for (const LinkUse& use : found.links) {
      query.links.push_back({use.link->name, static_cast<std::size_t>(use.index)});
    }
    const ValidateAnswer answer = Put(map, query, asking).value();
    EXPECT_EQ(answer.blocker, std::nullopt);
    EXPECT_PRED2(SameCost, answer.cost, found.cost);
  }
}

TEST_P(RandomWorld, SnappingTakesANearestPositionOfTheSameFloor) {
  asking.avoid.clear();
  asking.options = {.partial = true, .snap_radius = 1 + GetParam() % 4};
  oracle = Oracle(map, asking.profile);
  const std::vector<Cell> open = oracle.OpenPositions();
  for (int i = 0; i < 8; ++i) {
    const Cell from = AnyCell();
    const auto gap = [&](Cell position) { return oracle.Gap(position, from, 0); };
    const double least = gap(std::ranges::min(open, {}, gap));
    const Answered answer = Find(map, {from, {start}}, asking);
    if (least > asking.options.snap_radius) {
      EXPECT_THAT(answer, HasNoPath(Reason::kStartBlocked));
    } else {
      ASSERT_THAT(answer, IsLegalPath());
      EXPECT_EQ(gap(answer.path[0]), least);
    }
  }
}

TEST(Sight, IsBlockedAtTheEdgeOfTheMapHoweverFarTheTarget) {
  const AsciiMap map({"S..", "..."});
  EXPECT_EQ(Put(map, SightQuery{map['S'], {INT_MAX, 1}})->blocker, (Cell{3, 0}));
  EXPECT_EQ(Put(map, SightQuery{map['S'], {INT_MIN, INT_MIN}})->blocker, (Cell{-1, 0}));
  EXPECT_EQ(Put(map, SightQuery{{INT_MAX, 0}, map['S']})->blocker, (Cell{INT_MAX, 0}));
}

TEST(Validate, NamesTheBlockerAndItsLeg) {
  AsciiMap map({"S.t", "..d", "..G"});
  map.Set(map['d'], AsciiMap::kWall);
  const ValidateAnswer answer = Put(map, ValidateQuery{{map['S'], map['t'], map['G']}}).value();
  EXPECT_EQ(answer.blocker, map['d']);
  EXPECT_EQ(answer.leg_index, 1);
  EXPECT_EQ(Put(map, ValidateQuery{{map['S'], {INT_MAX, 0}}})->blocker, (Cell{3, 0}));
  EXPECT_THAT(std::string(Put(map, ValidateQuery{{map['S'], map['d']}}).status().message()),
              HasSubstr("0,0 to 2,1 is not a straight or diagonal run"));
}

TEST(Area, IncludesACellThatCostsExactlyTheLimit) {
  const AsciiMap map({"S...."});
  EXPECT_EQ(Put(map, AreaQuery{map['S'], 0.3}, {.profile = {.costs = {{".", 0.1}}}})->cells.size(),
            4);
}

TEST(Area, IsRefusedPastAMillionCells) {
  const AsciiMap map(std::vector(1030, std::string(1030, '.')));
  EXPECT_THAT(std::string(Put(map, AreaQuery{{0, 0}, 1e9}).status().message()),
              HasSubstr("more than 1048576 cells"));
}

TEST(RandomCell, IsEvenAlsoWhenFewCellsQualify) {
  std::vector rows(100, std::string(100, '#'));
  rows[50].replace(50, 3, "S..");
  const AsciiMap map(rows);
  std::map<int, int> draws;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    ++draws[Put(map, RandomCellQuery{map['S'], 1e9, seed})->cell.value_or(Cell{}).x];
  }
  for (const int x : {50, 51, 52}) EXPECT_NEAR(draws[x], 200, 45);
}

TEST(FlowFieldLimit, LeavesDearerCellsWithoutACost) {
  const AsciiMap map({"G..."});
  const FlowField field = Put(map, FlowFieldQuery{{map['G']}, 2}).value();
  EXPECT_EQ(field.CostAt({2, 0}), 2);
  EXPECT_EQ(field.CostAt({3, 0}), kNoCost);
}

TEST(FlowFieldLimit, TimeAndMemoryFollowTheWindowOrTheCostAndNotTheMap) {
  std::vector rows(1024, std::string(1024, '.'));
  for (int y = 500; y < 503; ++y) rows[y].replace(500, 3, y == 501 ? "#.#" : "###");  // A pocket.
  const AsciiMap map(rows);
  for (const FlowFieldQuery& query : {FlowFieldQuery{{{0, 0}, {1023, 1023}}, 3},
                                      FlowFieldQuery{{{490, 490}}, 0, FloorRect{495, 495, 16, 16}},
                                      FlowFieldQuery{{{900, 0}}, 0, FloorRect{0, 0, 4, 4}}}) {
    Workspace workspace;
    SearchContext context = {workspace, Budget()};
    EXPECT_LT(Answer(map.View(), query, {}, context)->bytes(), 32 << 10);
    EXPECT_LT(workspace.bytes(), 1 << 20);
  }
  EXPECT_THAT(Put(map, FlowFieldQuery{{{0, 0}}, 0, FloorRect{1020, 0, 5, 1}}).status().ToString(),
              HasSubstr("not within the 1024 x 1024 map"));
}

TEST(Flee, HonoursPathOptionsAndRefusesWhatItCannot) {
  const AsciiMap map({"#St...e."});
  const FleeQuery query = {{0, 0}, {map['t']}, 4};
  EXPECT_THAT(RunAway(map, query), HasNoPath(Reason::kStartBlocked));
  EXPECT_THAT(RunAway(map, query, {.options = {.snap_radius = 1}}), IsLegalPathCosting(5));
  EXPECT_THAT(RunAway(map, query, {.options = {.snap_radius = 1, .max_expansions = 2}}),
              HasNoPath(Reason::kBudget));
  EXPECT_THAT(RunAway(map, {map['S'], {map['t']}, 9}), HasNoPath(Reason::kUnreachable));
  EXPECT_THAT(RunAway(map, {map['S'], {{INT_MIN, INT_MAX}}, 9}), IsLegalPathCosting(0));
  EXPECT_THAT(RunAway(map, query, {"greedy"}), IsUnsupported());
  EXPECT_THAT(RunAway(map, query, {"astar", {{"heuristic", "octile"}}}), IsUnsupported());
}

TEST(EveryQuery, SaysWhyItHasNoAnswer) {
  const AsciiMap map({"S#"});
  for (const auto& [start, reason] :
       {std::pair(Cell{1, 0}, Reason::kStartBlocked), {{2, 0}, Reason::kOutOfBounds}}) {
    EXPECT_EQ(Put(map, ReachableQuery{start, map['S']})->reason, reason);
    EXPECT_EQ(Put(map, AreaQuery{start, 5})->reason, reason);
    EXPECT_EQ(Put(map, RandomCellQuery{start, 5})->reason, reason);
  }
}

TEST(EveryQuery, StopsAtItsBudgetOrWhenCancelled) {
  struct Cancelled : Pacer {
    absl::Status Poll() override { return absl::CancelledError(""); }
  } pacer;
  const AsciiMap map({std::string(5000, '.')});
  const Cell far = {4998, 0};
  const Asking limited = {.options = {.max_expansions = 2}, .avoid = {{4999, 0}}};
  EXPECT_EQ(Put(map, ReachableQuery{{}, far}, limited)->reason, Reason::kBudget);
  EXPECT_EQ(Put(map, AreaQuery{{}, 1e6}, limited)->reason, Reason::kBudget);
  EXPECT_EQ(Put(map, RandomCellQuery{{}, 1e6}, limited)->reason, Reason::kBudget);

  const Asking cancelled = {.avoid = limited.avoid, .pacer = &pacer};
  const ValidateQuery to_and_fro = {{{}, far, {}, far, {}, far}};
  for (const absl::Status& status : {Put(map, ReachableQuery{{}, far}, cancelled).status(),
                                     Put(map, AreaQuery{{}, 1e6}, cancelled).status(),
                                     Put(map, RandomCellQuery{{}, 1e6}, cancelled).status(),
                                     Put(map, FlowFieldQuery{{far}}, cancelled).status(),
                                     Put(map, to_and_fro, cancelled).status(),
                                     RunAway(map, {{}, {{}}, 4000}, cancelled).status}) {
    EXPECT_EQ(status.code(), absl::StatusCode::kCancelled);
  }
}

}  // namespace
}  // namespace wayline::server
