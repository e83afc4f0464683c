// Each tier under `auto`, with every option, against A* and the oracle.

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "server/algorithms/paths/auto/auto.h"
#include "server/index/corner_labels/labelling.h"
#include "tests/support/generated_map.h"
#include "tests/support/indexed_view.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

Answered FindBy(const Indexes* tier, const AsciiMap& map, const PathQuery& query,
                Asking asking = {}) {
  if (tier != nullptr) PrefetchQuery(map.View(asking.profile), *tier, query);
  asking.algorithm = "auto";
  asking.indexes = tier;
  return Find(map, query, asking);
}

// Checks random queries on every tier, and adds the methods that answered to `methods`.
void CompareTiersWithAStar(const AsciiMap& map, const Profile& profile, std::mt19937& random,
                           std::set<std::string_view>& methods) {
  const Oracle oracle(map, profile);
  const std::vector<Cell> cells = oracle.Cells();
  const std::vector<Cell> open = oracle.OpenPositions();
  if (open.empty()) return;
  auto tiers = AllTiers(map.View(profile));
  tiers.emplace_back();
  for (int trip = 0; trip < 12; ++trip) {
    PathQuery query = {PickFrom(open, random), {PickFrom(open, random)}};
    Asking asking = {.algorithm = "astar", .profile = profile};
    while (random() % 3 == 0) query.goals.push_back(PickFrom(cells, random));
    query.range = PickFrom(std::array{0.0, 0.0, 0.0, 1.0, 1.5, 4.0, 9.3}, random);
    query.require_sight = random() % 3 == 0;
    asking.options.partial = random() % 3 == 0;
    for (std::size_t left = random() % 3 == 0 ? cells.size() / 12 : 0; left > 0; --left) {
      asking.avoid.push_back(PickFrom(cells, random));
    }
    const Answered expected = Find(map, query, asking);
    for (const auto& tier : tiers) {
      const Answered found = FindBy(tier.get(), map, query, asking);
      SCOPED_TRACE(found.algorithm);
      methods.insert(found.algorithm);
      ASSERT_EQ(found.outcome, expected.outcome);
      ASSERT_EQ(found.reason, expected.reason);
      ASSERT_EQ(found.optimal, expected.optimal);
      ASSERT_NEAR(found.cost, expected.cost, 1e-7 * expected.cost);
      if (found.outcome != Outcome::kNone) {
        ASSERT_THAT(found, IsLegalPath());
      }
    }
  }
}

TEST(Tiers, AgreeWithAStarOnPlainGround) {
  std::mt19937 random(1);
  std::set<std::string_view> methods;
  for (int number = 0; number < 150 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const Profile profile = {kDiagonalRules[number % 2], PickFrom(std::array{1, 1, 2, 3}, random)};
    CompareTiersWithAStar(AsciiMap(RandomRows(random, number % 5 == 0 ? "~" : ".")), profile,
                          random, methods);
  }
  EXPECT_THAT(methods, testing::IsSupersetOf({"hub-labels", "jps"}));
}

TEST(Tiers, AgreeWithAStarOnAnyCostsAndDiagonalRule) {
  std::mt19937 random(2);
  std::set<std::string_view> methods;
  for (int number = 0; number < 150 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    Profile profile = {kDiagonalRules[number % 4], PickFrom(std::array{1, 1, 2}, random)};
    if (number % 3 == 0) profile.costs = {{"r", kMinCost}, {"~", kMaxCost}};
    CompareTiersWithAStar(AsciiMap(RandomRows(random, number % 5 == 0 ? "." : "..r~")), profile,
                          random, methods);
  }
  EXPECT_THAT(methods, testing::Contains("astar"));
}

AsciiMap Switchback(const std::string& bottom_row = ".......#...G") {
  return {"S..#........", "...#...#....", "...#...#....", bottom_row};
}

TEST(Tiers, LabelsNeedNoExpansionsAndStillAnswerWhenAvoidedCellsAreElsewhere) {
  const AsciiMap map = Switchback();
  const auto labels = AllTiers(map.View()).back();
  const Answered found = FindBy(labels.get(), map, {map['S'], {map['G']}}, {.avoid = {{11, 0}}});
  EXPECT_EQ(found.algorithm, "hub-labels");
  EXPECT_EQ(found.expanded, 0);
}

TEST(Tiers, ATraceChangesNeitherTheMethodNorThePath) {
  for (const AsciiMap& map : {Switchback(), Switchback("~r.....#...G")}) {
    auto tiers = AllTiers(map.View());
    tiers.emplace_back();
    for (const auto& tier : tiers) {
      const PathQuery query = {map['S'], {map['G']}};
      const Answered quiet = FindBy(tier.get(), map, query);
      const Answered traced = FindBy(tier.get(), map, query, {.options = {.max_trace_events = 3}});
      EXPECT_EQ(traced.algorithm, quiet.algorithm);
      EXPECT_EQ(traced.path, quiet.path);
      EXPECT_EQ(traced.trace.size(), 3);
      EXPECT_TRUE(traced.trace_truncated);
    }
  }
}

TEST(Tiers, ASpentBudgetGivesTheBestProgress) {
  for (const AsciiMap& map : {Switchback(), Switchback("~r.....#...G")}) {
    const PathQuery query = {map['S'], {map['G']}};
    EXPECT_THAT(FindBy(nullptr, map, query, {.options = {.max_expansions = 2}}),
                HasNoPath(Reason::kBudget));
    const Answered partial =
        FindBy(nullptr, map, query, {.options = {.partial = true, .max_expansions = 2}});
    ASSERT_THAT(partial, IsPartialPathTo(partial.path.back(), Reason::kBudget));
    EXPECT_EQ(partial.expanded, 2);
    EXPECT_LT(SquaredDistance(partial.path.back(), map['G']), SquaredDistance(map['S'], map['G']));
  }
}

TEST(Tiers, APathAcrossEvenGroundTurnsOnceThoughCheaperGroundLiesElsewhere) {
  std::vector<std::string> rows(50, std::string(70, '.'));
  rows[49][69] = 'r';
  const AsciiMap map(rows);
  std::mt19937 random(3);
  const auto anywhere = [&] {
    return Cell{static_cast<int>(random() % 60), static_cast<int>(random() % 40)};
  };
  for (const Diagonal rule : {Diagonal::kNone, Diagonal::kStrict}) {
    auto tiers = AllTiers(map.View({rule}));
    tiers.emplace_back();
    for (int trip = 0; trip < 150; ++trip) {
      const Answered found = FindBy(tiers[trip % tiers.size()].get(), map,
                                    {anywhere(), {anywhere()}}, {.profile = {rule}});
      EXPECT_LE(found.path.size(), 3) << found.algorithm;
    }
  }
}

TEST(Tiers, AUnitCutOffByAvoidedCellsComesNearWithoutASearchOfItsSide) {
  std::vector<std::string> rows(60, std::string(60, '.') + "#...");
  rows[30][60] = '.';
  const AsciiMap map(rows);
  const Answered found = FindBy(AllTiers(map.View()).back().get(), map, {{0, 0}, {{63, 10}}},
                                {.options = {.partial = true}, .avoid = {{60, 30}}});
  EXPECT_THAT(found, IsPartialPathTo(Cell{59, 10}, Reason::kUnreachable));
  EXPECT_EQ(found.expanded, 0);
}

TEST(Tiers, AUnitCutOffOnWeightedGroundIsToldSoWithoutAStar) {
  std::vector<std::string> rows(60, std::string(60, '~') + "#...");
  rows[30][60] = '.';
  const AsciiMap map(rows);
  const Answered found =
      FindBy(AllTiers(map.View()).back().get(), map, {{0, 0}, {{63, 10}}}, {.avoid = {{60, 30}}});
  EXPECT_THAT(found, HasNoPath(Reason::kUnreachable));
  EXPECT_EQ(found.algorithm, "lookup");
}

TEST(Tiers, WhatCornerLabelsAreBuiltFromIsOnTheBooksMeanwhile) {
  const MapView view =
      MapView::Create(GeneratedSnapshot({.kind = "dungeon", .width = 128, .height = 128}), {})
          .value();
  const BitGrid& open = view.open();
  const std::size_t before = MemoryBudget::Used();
  {
    BuildBudget budget(std::size_t{1} << 30, std::chrono::hours(1));
    const CornerGraph graph = CornerGraph::Build(open, true, budget).value();
    const std::size_t with_graph = MemoryBudget::Used();
    EXPECT_GT(with_graph - before, graph.corners.size() * sizeof(CornerGraph::Edge));
    const Labelling labelling = Labelling::Build(graph, budget).value();
    EXPECT_GT(MemoryBudget::Used() - with_graph, BytesOf(labelling.waypoints) / 2);
  }
  EXPECT_EQ(MemoryBudget::Used(), before);
}

TEST(Tiers, AWideRangeIsLookedUp) {
  const AsciiMap map(std::vector(300, std::string(300, '.')));
  const Answered found =
      FindBy(AllTiers(map.View()).back().get(), map, {{0, 290}, {{290, 290}}, 200});
  EXPECT_EQ(found.algorithm, "hub-labels");
  EXPECT_EQ(found.cost, 90);
}

// A small map's ground tier, and that map with one cell under an obstacle.
class GroundTier : public testing::Test {
 protected:
  GroundTier() {
    indexes_.LendLabelsToGround(map_.View());
    for (std::size_t i = 0; i < indexes_.tiers.size(); ++i) {
      if (indexes_.tiers[i].accelerator->follows == Follows::kObstacles) tier_ = i;
    }
  }

  MapView Covered(Cell cell, const std::string& symbol) const {
    const MapContent& content = *map_.snapshot()->content;
    CellTiles::Editor shown(content.cells());
    shown.Set(cell, content.legend().Find(symbol).value());
    const MapSnapshot next = {.content =
                                  content.With(content.cells(), std::move(shown).Finish(), {})};
    return MapView::Create(std::make_shared<const MapSnapshot>(next), {}).value();
  }

  Indexes Followed(const MapView& view) const {
    Indexes next;
    next.Follow(tier_, view, indexes_.tiers[tier_].index);
    return next;
  }

  // The method that answers the trip from S to G, which must cost what it does without an index.
  std::string_view MethodOn(const MapView& view, const Indexes& indexes) {
    std::array<SearchResult, 2> results;
    for (int indexed = 0; indexed < 2; ++indexed) {
      SearchContext context = {workspace_, Budget(), nullptr, indexed == 1 ? &indexes : nullptr};
      EXPECT_TRUE(FindPath(view, Plan::Create("auto", {}, {}).value(), {map_['S'], {map_['G']}}, {},
                           context, results[indexed])
                      .ok());
    }
    EXPECT_EQ(results[1].outcome, results[0].outcome);
    EXPECT_NEAR(results[1].cost, results[0].cost, 1e-9);
    return results[1].algorithm;
  }

  const AsciiMap map_{"S.......#.......", "........#.......", "........#.......",
                      "...............G"};
  Indexes indexes_ = *AllTiers(map_.View()).back();
  std::size_t tier_ = 0;
  Workspace workspace_;
};

TEST_F(GroundTier, ReordersStepsToPassAnObstacle) {
  for (const char* symbol : {"#", "~"}) {
    const MapView view = Covered({2, 2}, symbol);
    EXPECT_EQ(MethodOn(view, Followed(view)), "ground-labels");
  }
}

TEST_F(GroundTier, LeavesADetourToASearch) {
  const MapView view = Covered({8, 3}, "~");
  EXPECT_EQ(MethodOn(view, Followed(view)), "astar");
}

TEST_F(GroundTier, MustBeBuiltAgainWhenAnObstacleOpensOrCheapensACell) {
  for (const MapView& view : {Covered({8, 1}, "."), Covered({3, 0}, "r")}) {
    EXPECT_EQ(Followed(view).tiers[tier_].index, nullptr);
  }
  const MapView open_door = Covered({8, 1}, ".");
  BuildBudget budget(std::size_t{1} << 30, std::chrono::hours(1));
  indexes_ = Indexes();
  indexes_.Build(tier_, open_door, budget);
  EXPECT_EQ(MethodOn(open_door, indexes_), "ground-labels");
  EXPECT_NE(Followed(map_.View()).tiers[tier_].index, nullptr) << "it outlasts the door's closing";
}

TEST(Tiers, APathTooLongForALabelIsStillExact) {
  // One corridor of 320,000 steps, which also wraps the 32 bits of a jump search's keys.
  constexpr int kWidth = 4000;
  constexpr int kLegs = 80;
  std::vector<std::string> rows(2 * kLegs - 1, std::string(kWidth, '.'));
  for (int wall = 1; wall < 2 * kLegs - 1; wall += 2) {
    rows[wall].assign(kWidth, '#').at(wall % 4 == 1 ? kWidth - 1 : 0) = '.';
  }
  const AsciiMap map(rows);
  const auto best = AllTiers(map.View()).back();
  EXPECT_EQ(best->Named("hub-labels")->state, Tier::State::kOverBudget);
  EXPECT_THAT(FindBy(best.get(), map, {{0, 0}, {{0, 2 * kLegs - 2}}}),
              IsLegalPathCosting(kLegs * (kWidth + 1) - 2));
}

TEST(Tiers, AMapWithNoCornersOrNoOpenCellGetsItsIndex) {
  const AsciiMap open({"S...", "...G"});
  const auto labels = AllTiers(open.View()).back();
  EXPECT_THAT(FindBy(labels.get(), open, {open['S'], {open['G']}}),
              IsLegalPathCosting(2 + std::sqrt(2.0)));
  EXPECT_THAT(FindBy(labels.get(), open, {{-1, 99999}, {{99999, 0}}}),
              HasNoPath(Reason::kOutOfBounds));
  EXPECT_TRUE(AllTiers(AsciiMap({"#"}).View()).back()->Best());
}

}  // namespace
}  // namespace wayline::server
