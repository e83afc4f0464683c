#include <gtest/gtest.h>

#include <random>

#include "server/algorithms/pipeline/find_path.h"
#include "tests/support/generated_map.h"
#include "tests/support/indexed_view.h"

namespace wayline::server {
namespace {

#ifdef WAYLINE_SANITIZED
constexpr int kTripsPerMap = 200;
#else
constexpr int kTripsPerMap = 5000;
#endif
constexpr int kMaps = 200;

MapView PlainView(int number, std::mt19937& random) {
  const std::vector<maps::MapKind> kinds = maps::MapKinds();
  maps::GenerateOptions options = {.kind = std::string(kinds[number % kinds.size()].name),
                                   .width = 24 + static_cast<int>(random() % 110),
                                   .height = 24 + static_cast<int>(random() % 50),
                                   .seed = random()};
  if (options.kind == "noise") options.density = 0.01 * (1 + random() % 30);
  if (options.kind == "maze") options.feature_size = 2 + random() % 4;
  maps::GridMap map = maps::GenerateMap(options).value();
  for (maps::Terrain& terrain : map.legend) terrain.cost = 1;
  const Profile profile = {.diagonal = number % 3 == 0 ? Diagonal::kNone : Diagonal::kStrict,
                           .size = number % 7 == 0 ? 2 : 1};
  return MapView::Create(SnapshotOf(map), profile).value();
}

Cell RandomPosition(const MapView& view, std::mt19937& random) {
  while (true) {
    const Cell cell = {static_cast<int>(random() % view.width()),
                       static_cast<int>(random() % view.height())};
    if (view.open().Test(cell)) return cell;
  }
}

bool LeadsThere(const MapView& view, const PathQuery& trip, const std::vector<Cell>& path) {
  Cell cell = trip.start;
  for (const Cell turn : path) {
    for (const Cell step = StepToward(cell, turn); cell != turn; cell = cell + step) {
      if (!CanStep(view.open(), view.diagonal(), cell, step)) return false;
    }
  }
  return cell == trip.goals[0];
}

// Costs on plain ground are computed from counts of steps, so equal paths are equal to the bit.
TEST(Differential, AMillionTripsCostTheSameByIndexAndByOnlineSearch) {
  const Plan online = Plan::Create("jps", {}, {}).value();
  const Plan indexed = Plan::Create("auto", {}, {}).value();
  Workspace workspace;
  SearchResult expected;
  SearchResult found;
  std::mt19937 random(1);
  int by_labels = 0;
  for (int number = 0; number < kMaps; ++number) {
    const MapView view = PlainView(number, random);
    const auto tiers = AllTiers(view);
    for (int i = 0; i < kTripsPerMap; ++i) {
      const PathQuery trip = {RandomPosition(view, random), {RandomPosition(view, random)}};
      SearchContext context = {workspace, Budget()};
      ASSERT_TRUE(FindPath(view, online, trip, {}, context, expected).ok());
      for (std::size_t tier = 0; tier < tiers.size(); ++tier) {
        context.indexes = tiers[tier].get();
        ASSERT_TRUE(FindPath(view, indexed, trip, {}, context, found).ok());
        ASSERT_TRUE(
            found.outcome == expected.outcome && found.cost == expected.cost &&
            (found.outcome == Outcome::kNone || (i % 4 != 0 || LeadsThere(view, trip, found.path))))
            << found.algorithm << " costs " << found.cost << " and jps " << expected.cost
            << " on map " << number << ", trip " << i;
      }
      // Labels that miss a path would hide behind the search that follows.
      ASSERT_TRUE(found.algorithm == "hub-labels" || found.algorithm == "lookup");
      by_labels += found.algorithm == "hub-labels" ? 1 : 0;
    }
  }
  EXPECT_GT(by_labels, 0.9 * kMaps * kTripsPerMap);
}

}  // namespace
}  // namespace wayline::server
