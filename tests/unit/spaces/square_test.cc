#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <map>
#include <random>
#include <thread>

#include "server/world/memory_budget.h"
#include "tests/support/ascii_map.h"

namespace wayline::server {
namespace {

using ::testing::HasSubstr;

std::string Refusal(const absl::Status& status) { return std::string(status.message()); }

AsciiMap NoiseMap(std::mt19937& random, int width, int height, unsigned percent_blocked) {
  std::vector<std::string> rows(height, std::string(width, '.'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = random() % 100 < percent_blocked ? '#' : '.';
  }
  return AsciiMap(rows);
}

bool UnitFits(const MapView& view, Cell position) {
  for (int dy = 0; dy < view.unit_size(); ++dy) {
    for (int dx = 0; dx < view.unit_size(); ++dx) {
      const Cell cell = position + Cell{dx, dy};
      if (!view.Contains(cell) || view.cells().At(cell) == AsciiMap::kWall) return false;
    }
  }
  return true;
}

// Floods each region by legal steps, and expects one id for each, shared with no other.
void ExpectMatchesPlainFlood(const MapView& view) {
  BitGrid left = view.open();
  std::map<Regions::Id, int> floods_by_id;
  for (int y = 0; y < view.height(); ++y) {
    for (int x = 0; x < view.width(); ++x) {
      ASSERT_EQ(view.open().Test({x, y}), UnitFits(view, {x, y})) << x << "," << y;
      ASSERT_EQ(view.open().Test({x, y}), view.passability().columns().Test({y, x}));
      if (!left.Test({x, y})) continue;
      ASSERT_EQ(++floods_by_id[view.passability().regions().Of({x, y})], 1);
      left.Set({x, y}, false);
      for (std::vector<Cell> stack = {{x, y}}; !stack.empty();) {
        const Cell cell = stack.back();
        stack.pop_back();
        ASSERT_TRUE(view.Reaches(cell, {x, y}));
        for (const Cell step : kSteps) {
          if (!CanStep(view.open(), view.diagonal(), cell, step) || !left.Test(cell + step))
            continue;
          left.Set(cell + step, false);
          stack.push_back(cell + step);
        }
      }
    }
  }
}

TEST(MapView, BitmapsAndRegionsFollowEditsUnderEveryRuleAndSize) {
  std::mt19937 random(1);
  for (int round = 0; round < 24; ++round) {
    const Profile profile{static_cast<Diagonal>(round % 4), round % 3 == 2 ? 3 : 1};
    const int width = std::array{31, 64, 65, 97}[random() % 4];
    const int height = std::array{1, 33, 70}[random() % 3];
    const unsigned dense = profile.diagonal == Diagonal::kAlways ? 58 : 40;
    AsciiMap map = NoiseMap(random, width, height, profile.size > 1 ? 6 : dense);
    for (int version = 0; version < 4; ++version) {
      ASSERT_NO_FATAL_FAILURE(ExpectMatchesPlainFlood(map.View(profile))) << "round " << round;
      for (int edit = 0; edit < 1 + 5 * version; ++edit) {
        map.Set({static_cast<int>(random() % width), static_cast<int>(random() % height)},
                random() % 2);
      }
    }
  }
}

TEST(MapView, TilesThatTouchAtACornerJoinOnlyUnderAlways) {
  for (const auto& [a, b] : {std::pair<Cell, Cell>{{31, 31}, {32, 32}}, {{32, 31}, {31, 32}}}) {
    AsciiMap map(std::vector<std::string>(64, std::string(64, '#')));
    map.Set(a, AsciiMap::kGround);
    map.Set(b, AsciiMap::kGround);
    EXPECT_TRUE(map.View({Diagonal::kAlways}).Reaches(a, b));
    EXPECT_FALSE(map.View({Diagonal::kOneSide}).Reaches(a, b));
  }
}

TEST(MapView, UniformityAndCheapestCostCountOnlyTerrainThatOccurs) {
  AsciiMap map({"..#"});
  EXPECT_TRUE(map.View().uniform());
  EXPECT_EQ(map.View().cheapest_cost(), 1);
  map.Set({0, 0}, AsciiMap::kRoad);
  EXPECT_FALSE(map.View().uniform());
  EXPECT_EQ(map.View().cheapest_cost(), 0.25);
  EXPECT_TRUE(map.View({.costs = {{"r", std::nullopt}}}).uniform());
  EXPECT_TRUE(map.View({.costs = {{"#", 2.0}}}).open().Test({2, 0}));
}

TEST(MapView, RefusesABadProfileByName) {
  const AsciiMap map({"."});
  const auto refusal = [&](const Profile& profile) {
    return Refusal(MapView::Create(map.snapshot(), profile).status());
  };
  EXPECT_THAT(refusal({.size = 33}), HasSubstr("1 to 32"));
  EXPECT_THAT(refusal({.costs = {{"x", 1.0}}}), HasSubstr("'.' '#' 'r' '~'"));
  for (const double cost : {std::nan(""), -1.0, 0.0, 10'001.0}) {
    EXPECT_THAT(refusal({.costs = {{"r", cost}}}), HasSubstr("0.01 to 10000"));
  }
}

TEST(CellTiles, AnEditCopiesOneTileAndLeavesTheOriginal) {
  std::mt19937 random(2);
  AsciiMap map = NoiseMap(random, 100, 70, 30);
  const CellTiles before = map.content()->cells();
  const std::size_t bytes_before = MemoryBudget::Used(MemoryUse::kMaps);
  map.Set({99, 69}, AsciiMap::kSwamp);
  const CellTiles& after = map.content()->cells();
  EXPECT_THAT(after.TilesChangedSince(before), ::testing::ElementsAre(11));
  EXPECT_LT(MemoryBudget::Used(MemoryUse::kMaps) - bytes_before,
            3 * sizeof(CellTiles::Tile));  // One, and a table.
  EXPECT_EQ(before.Count(AsciiMap::kSwamp), 0);
  EXPECT_EQ(after.Count(AsciiMap::kSwamp), 1);
  EXPECT_EQ(after.Read({30, 60, 70, 10}).back(), AsciiMap::kSwamp);
}

TEST(Legend, FindsATerrainBySymbolOrElseByItsOwnName) {
  const Legend legend = Legend::Create({{"w", 1, true, "water"},
                                        {"a", 2, false, "w"},
                                        {"b", 3, false, "mud"},
                                        {"c", 4, false, "mud"}})
                            .value();
  EXPECT_EQ(legend.Find("water").value(), 0);
  EXPECT_EQ(legend.Find("w").value(), 0);
  EXPECT_FALSE(legend.Find("mud").ok());
  EXPECT_FALSE(legend.Find("").ok());
}

TEST(Legend, GainsGroundAndWallAndRefusesBadEntries) {
  EXPECT_EQ(Legend::Create({{"é", 2}})->size(), 3);
  EXPECT_THAT(Refusal(Legend::Create({{"ab"}}).status()), HasSubstr("one printable character"));
  EXPECT_THAT(Refusal(Legend::Create({{"a"}, {"a"}}).status()), HasSubstr("twice"));
  EXPECT_THAT(Refusal(Legend::Create({{"#"}}).status()), HasSubstr("must be blocked"));
}

TEST(MapContent, RefusesCellsOutsideTheLegend) {
  const std::vector<TerrainId> cells = {0, 7};
  EXPECT_THAT(Refusal(MapContent::Create(2, 1, *Legend::Create({}), cells).status()),
              HasSubstr("terrain 7"));
}

struct Megabyte : Derived {
  std::size_t bytes() const override { return 1 << 20; }
};

TEST(DerivedCache, BuildsOnceForManyThreadsAndDropsTheLeastRecentlyUsed) {
  DerivedCache::SetTotalCap(5 << 19);
  const DerivedCache cache;
  std::atomic<int> builds = 0;
  const auto get = [&](const std::string& key) {
    cache.GetOrBuild<Megabyte>(key, [&](const Megabyte* /*earlier*/) {
      ++builds;
      return std::make_shared<Megabyte>();
    });
  };
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) thread = std::jthread(get, "a");
  }
  EXPECT_EQ(builds, 1);
  for (const char* key : {"b", "a", "c"}) get(key);
  EXPECT_NE(cache.Find<Megabyte>("a"), nullptr);
  EXPECT_EQ(cache.Find<Megabyte>("b"), nullptr);
  DerivedCache::SetTotalCap(std::size_t{2} << 30);
}

TEST(DerivedCache, KeepsNothingOfVersionsThatAreGone) {
  const std::size_t before = DerivedCache::TotalBytes();
  {
    AsciiMap map({"...."});
    map.View();
    const std::size_t one_version = DerivedCache::TotalBytes() - before;
    for (int edit = 0; edit < 50; ++edit) {
      map.Set({1, 0}, edit % 2);
      if (edit % 3 == 0) map.View();
    }
    EXPECT_LE(DerivedCache::TotalBytes() - before, one_version);
  }
  EXPECT_EQ(DerivedCache::TotalBytes(), before);
}

}  // namespace
}  // namespace wayline::server
