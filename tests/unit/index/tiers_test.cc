// Each tier under `auto`, with every option, against A* and the oracle.

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "server/algorithms/paths/auto/auto.h"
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
