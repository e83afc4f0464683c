#include "maps/generate/generate.h"

#include <algorithm>
#include <set>

#include "maps/formats/legend.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

struct Census {
  int open = 0;
  int regions = 0;
  int links = 0;  // Pairs of open cells side by side.
};

Census TakeCensus(const GridMap& map) {
  const int size = map.cells.size();
  const auto is_open = [&](int at) {
    return at >= 0 && at < size && !map.legend[map.cells[at]].blocked;
  };
  Census census;
  std::vector<bool> seen(size);
  for (int first = 0; first < size; ++first) {
    if (!is_open(first) || seen[first]) continue;
    ++census.regions;
    seen[first] = true;
    for (std::vector<int> waiting = {first}; !waiting.empty(); ++census.open) {
      const int at = waiting.back();
      waiting.pop_back();
      const int x = at % map.width;
      for (const int next :
           {x > 0 ? at - 1 : -1, x + 1 < map.width ? at + 1 : -1, at - map.width, at + map.width}) {
        if (!is_open(next)) continue;
        census.links += next > at ? 1 : 0;
        if (!seen[next]) waiting.push_back(next);
        seen[next] = true;
      }
    }
  }
  return census;
}

TEST(Generate, AllButNoiseAreConnectedAtAnySize) {
  for (const char* kind : {"maze", "dungeon", "outdoor", "rooms"}) {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
      GenerateOptions options{kind, static_cast<int>(5 + seed * 7 % 60),
                              static_cast<int>(5 + seed * seed % 47), seed};
      if (seed % 2 == 1) options.feature_size = seed == 23 ? 8192 : 1 + seed / 3;
      const GridMap map = GenerateMap(options).value();
      EXPECT_EQ(Validate(map), absl::OkStatus());
      EXPECT_EQ(map.width, options.width);
      EXPECT_EQ(TakeCensus(map).regions, 1) << kind << " with seed " << seed;
    }
  }
}

TEST(Generate, AMazeHasNoLoops) {
  const Census census = TakeCensus(GenerateMap({"maze", 31, 21}).value());
  EXPECT_EQ(census.links, census.open - 1);
}

TEST(Generate, NoiseHasItsDensity) {
  EXPECT_NEAR(TakeCensus(GenerateMap({"noise", 100, 100, 1, {}, 0.3}).value()).open, 7000, 200);
}

TEST(Generate, TheSeedChangesTheMap) {
  for (const MapKind& kind : MapKinds()) {
    GenerateOptions options{std::string(kind.name)};
    const GridMap first = GenerateMap(options).value();
    options.seed = 2;
    EXPECT_FALSE(GenerateMap(options).value() == first) << kind.name;
  }
}

// Also shows that a seed means the same on the platform that runs this.
TEST(Generate, ReproducesTheSamples) {
  const auto sample = [](const char* name) {
    return ReadMapFile(InCheckout("maps/samples") / name).value().map;
  };
  EXPECT_TRUE(GenerateMap({"maze", 41, 21}).value() == sample("maze.txt"));
  EXPECT_TRUE(GenerateMap({"dungeon", 73, 37}).value() == sample("dungeon.txt"));
  EXPECT_TRUE(GenerateMap({"outdoor", 512, 512}).value() == sample("outdoor.json"));
}

TEST(Generate, FloorsDifferAndAreJoinedByStairsOnOpenCells) {
  for (const MapKind& kind : MapKinds()) {
    GenerateOptions options{std::string(kind.name), 20, 15};
    options.topology = Topology::kHexOddR;
    const GridMap flat = GenerateMap(options).value();
    options.floors = 3;
    const GridMap map = GenerateMap(options).value();
    ASSERT_EQ(Validate(map), absl::OkStatus());
    EXPECT_TRUE(VisibleFloor(map, 0) == flat && VisibleFloor(map, 1) != flat) << kind.name;
    std::set<std::pair<int, int>> joined;
    for (const Link& link : map.links) {
      joined.emplace(link.from.floor, link.to.floor);
      for (const Cell end : {link.from, link.to}) {
        EXPECT_FALSE(map.legend[map.cells[map.IndexOf(end)]].blocked) << kind.name;
      }
    }
    EXPECT_THAT(joined, testing::ElementsAre(std::pair(0, 1), std::pair(1, 2)));
  }
}

TEST(Generate, RefusesBadOptions) {
  EXPECT_THAT(GenerateMap({.kind = "maze", .floors = 65}), IsRefused("1 to 64"));
  EXPECT_THAT(GenerateMap({.kind = "noise", .density = 1, .floors = 2}), IsRefused("no open cell"));
  EXPECT_THAT(GenerateMap({"cave"}), IsRefused("maze, dungeon, outdoor, rooms, noise"));
  EXPECT_THAT(GenerateMap({"maze", 4, 9}), IsRefused("5 to 8192"));
  EXPECT_THAT(GenerateMap({.kind = "maze", .feature_size = 0}), IsRefused("1 to 8192"));
  EXPECT_THAT(GenerateMap({.kind = "maze", .density = 0.5}), IsRefused("only noise"));
  EXPECT_THAT(GenerateMap({.kind = "noise", .feature_size = 3}), IsRefused("no feature size"));
  EXPECT_THAT(GenerateMap({.kind = "noise", .density = 2}), IsRefused("0 to 1"));
}

}  // namespace
}  // namespace wayline::maps
