#include "maps/formats/floors.h"

#include "maps/formats/write.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

Storey StoreyOf(std::string name, std::string_view text, const ReadOptions& options = {}) {
  return {std::move(name), Read(text, options).value()};
}

TEST(Floors, ShareOneLegend) {
  const auto tower = StackFloors({StoreyOf("a", "#.~"), StoreyOf("b", "T~#")});
  ASSERT_TRUE(tower.ok()) << tower.status();
  EXPECT_EQ(tower->map.floors, 2);
  EXPECT_EQ(CellsAsText(VisibleFloor(tower->map, 0)), "#.~\n");
  EXPECT_EQ(CellsAsText(VisibleFloor(tower->map, 1)), "T~#\n");
}

TEST(Floors, KeepBothMeaningsOfASymbol) {
  const auto tower = StackFloors(
      {StoreyOf("a", "#.~", {.costs = {{"~", 3}}}), StoreyOf("b", "#.~", {.blocked = "~"})});
  ASSERT_THAT(tower, Draws("#.3/#.#"));
  EXPECT_THAT(tower->rule, testing::HasSubstr(R"("~" of b becomes "A")"));
}

TEST(Floors, CarryTheirLinksAndObstaclesUp) {
  Storey storey = StoreyOf("a", "#..");
  storey.imported.map.links = {{.name = "jump", .from = {1, 0}, .to = {2, 0}}};
  storey.imported.map.obstacles = {{.name = "crate", .rects = {{.x = 2}}, .terrain = 1}};
  const GridMap map = StackFloors({storey, storey}).value().map;
  EXPECT_EQ(map.links.at(1), (Link{.name = "jump-2", .from = {1, 0, 1}, .to = {2, 0, 1}}));
  EXPECT_EQ(map.obstacles.at(1).name, "crate-2");
  EXPECT_EQ(CellsAsText(VisibleFloor(map, 1)), "#.#\n");
}

TEST(Floors, MustFitEachOther) {
  EXPECT_THAT(StackFloors({StoreyOf("a", "#.."), StoreyOf("b", "#.")}),
              IsRefused("b: its size is 2 x 1, but that of a is 3 x 1"));
  EXPECT_THAT(
      StackFloors({StoreyOf("a", "#."), StoreyOf("b", "#.", {.topology = Topology::kHexOddQ})}),
      IsRefused("b: its topology is hex-odd-q"));
  EXPECT_THAT(StackFloors(std::vector(65, StoreyOf("a", "#."))), IsRefused("limit of 64 floors"));
}

TEST(Floors, OptionsMayNameATerrainOfOneFile) {
  const std::vector paths = {Fixture("text/room.txt"), Fixture("ros/room.yaml")};
  const auto tower = ReadMapFiles(paths, {.costs = {{"unknown", 5}}});
  ASSERT_TRUE(tower.ok()) << tower.status();
  EXPECT_EQ(tower->map.floors, 2);
  EXPECT_THAT(tower->map.legend, testing::Contains(Terrain{"?", 5, false, "unknown"}));
}

}  // namespace
}  // namespace wayline::maps
