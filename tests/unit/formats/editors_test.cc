// LDtk and ROS.
#include <fmt/format.h>

#include "maps/formats/write.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

std::string IntGrid(std::string_view name, std::string_view values) {
  return fmt::format(R"({{"__type": "IntGrid", "__identifier": "{}", "__cWid": 2, "__cHei": 1,
                          "__gridSize": 8, "intGridCsv": [{}]}})",
                     name, values);
}

std::string LevelOf(std::string_view name, std::string_view layers) {
  return fmt::format(R"({{"identifier": "{}", "layerInstances": [{}]}})", name, layers);
}

std::string ProjectOf(std::string_view levels) {
  return fmt::format(R"({{"jsonVersion": "1.5.3", "levels": [{}]}})", levels);
}

TEST(Ldtk, ValuesBecomeTerrainsAndTheLevelKeepsItsPlace) {
  const auto imported = ReadMapFile(Fixture("ldtk/room.ldtk"));
  ASSERT_TRUE(imported.ok()) << imported.status();
  EXPECT_EQ(CellsAsText(imported->map), "111111\n1...2.\n1.c...\n111.11\n");
  EXPECT_THAT(imported->map.legend, testing::Contains(Terrain{"2", 1, true, "water"}));
  EXPECT_EQ(imported->map.placement, (Placement{16, 96, -56, false}));
}

TEST(Ldtk, BlockedTakesSymbolsOrNames) {
  for (const char* blocked : {"1c", "1,12", "stone,c"}) {
    EXPECT_THAT(
        ReadMapFile(Fixture("ldtk/room.ldtk"), {.blocked = blocked, .costs = {{"water", 4}}}),
        Draws("######/#...4./#.#.../###.##"))
        << blocked;
  }
  EXPECT_THAT(ReadMapFile(Fixture("ldtk/room.ldtk"), {.blocked = "stones"}),
              IsRefused("\"stone\", \"water\""));
  EXPECT_THAT(ReadMapFile(Fixture("ldtk/room.ldtk"), {.blocked = "rock"}),
              IsRefused("\"stone\", \"water\""));
}

TEST(Ldtk, SeveralLevelsNeedAChoice) {
  const std::string project =
      ProjectOf(LevelOf("A", IntGrid("G", "1,0")) + "," + LevelOf("B", IntGrid("G", "0,1")));
  EXPECT_THAT(Read(project), IsRefused(R"(--level: "A", "B")"));
  EXPECT_THAT(Read(project, {.levels = {"C"}}), IsRefused(R"(no level "C")"));
  EXPECT_THAT(Read(project, {.levels = {"B"}}), Draws(".#"));
}

absl::StatusOr<ImportedMap> ReadWorld(const ReadOptions& options) {
  return ReadMapFile(Fixture("ldtk/cases/world.ldtk"), options);
}

TEST(Ldtk, LevelsLieSideBySideWithAFloorForEachDepth) {
  const auto world = ReadWorld({.arrangement = "side-by-side", .link_fields = {"to"}});
  ASSERT_THAT(world, Draws("#.##/..../##.#/.###/..##/####"));
  EXPECT_EQ(world->map.placement, (Placement{8, -16, 0, false}));
  EXPECT_THAT(world->map.links,
              testing::ElementsAre(Link{"Ladder-a", {1, 1, 0}, {0, 1, 1}, 2.5, true, "Ladder"}));
  EXPECT_THAT(world->rule, testing::HasSubstr("entities, which do not block: 2 left out"));
}

TEST(Ldtk, LevelsAreFloorsInTheOrderGiven) {
  const auto world = ReadWorld({.levels = {"Hall", "Yard"}, .arrangement = "floors"});
  ASSERT_THAT(world, Draws("../.#/#./.."));
  EXPECT_THAT(world->map.links,
              testing::ElementsAre(Link{"Button-c", {0, 0}, {1, 0}, 1, false, "Button"}));
  EXPECT_THAT(world->rule, testing::HasSubstr("entities on other levels: 1 left out"));
}

TEST(Ldtk, OneLevelHasLinksOnlyIfAsked) {
  EXPECT_THAT(ReadWorld({.levels = {"Hall"}})->map.links, testing::IsEmpty());
  EXPECT_THAT(ReadWorld({.levels = {"Hall"}, .link_fields = {"targets"}})->map.links,
              testing::SizeIs(1));
  EXPECT_THAT(ReadWorld({.levels = {"Hall"}, .link_fields = {"target"}}),
              IsRefused(R"(no reference is named "target" (names: "targets"))"));
}

TEST(Ldtk, LevelsMustFitTogether) {
  const std::string wide = LevelOf("A", IntGrid("G", "1,0"));
  std::string narrow = LevelOf("B", IntGrid("G", "1"));
  narrow.replace(narrow.find(": 2"), 3, ": 1");
  const std::string project = ProjectOf(wide + "," + narrow);
  EXPECT_THAT(Read(project, {.arrangement = "floors"}), IsRefused(R"(level "B" is 1 x 1)"));
  EXPECT_THAT(Read(project, {.arrangement = "side-by-side"}), IsRefused("overlap"));
  EXPECT_THAT(Read(R"({"worldLayout": "LinearHorizontal", )" + project.substr(1),
                   {.arrangement = "side-by-side"}),
              Draws("#.#"));
}

TEST(Ldtk, SeveralIntGridsNeedAChoiceUnlessOneIsNamedCollisions) {
  const std::string first = IntGrid("Biome", "1,1") + ",";
  EXPECT_THAT(Read(ProjectOf(LevelOf("A", first + IntGrid("Collisions", "0,1")))), Draws(".#"));
  const std::string project = ProjectOf(LevelOf("A", first + IntGrid("Walls", "1,0")));
  EXPECT_THAT(Read(project), IsRefused(R"(--layer: "Biome", "Walls")"));
  EXPECT_THAT(Read(project, {.layers = {"Walls"}}), Draws("#."));
}

TEST(Ldtk, RefusesBrokenLayers) {
  EXPECT_THAT(Read(ProjectOf(LevelOf("A", ""))), IsRefused("no IntGrid layer"));
  EXPECT_THAT(Read(ProjectOf(LevelOf("A", IntGrid("G", "1")))),
              IsRefused("1 values, but the layer is 2 x 1"));
  EXPECT_THAT(Read(ProjectOf(LevelOf("A", IntGrid("G", "1,-1")))), IsRefused("holds -1"));
  EXPECT_THAT(Read(ProjectOf(LevelOf("A", IntGrid("G", "1,9999")))), IsRefused("9999 is outside"));
}

// The occupancies are 1, 0.8, 0.61, 0.2 and 0.
absl::StatusOr<ImportedMap> ReadRobotMap(std::string_view keys, const ReadOptions& options = {}) {
  return Read(
      fmt::format("image: a.pgm\nresolution: 0.5\noccupied_thresh: 0.8\nfree_thresh: 0.2\n{}",
                  keys),
      options, {{"a.pgm", "P2 5 1 255  0 51 100 204 255"}});
}

std::string RobotCells(std::string_view keys) {
  const auto imported = ReadRobotMap(fmt::format("origin: [0, 0, 0]\n{}", keys));
  return imported.ok() ? CellsAsText(imported->map) : Drawn(imported);
}

TEST(Ros, ThresholdsAreInclusiveInEachMode) {
  EXPECT_EQ(RobotCells("negate: 0"), "##?..\n");
  EXPECT_EQ(RobotCells("negate: 1"), "..?##\n");
  EXPECT_EQ(RobotCells("negate: true"), "..?##\n");
  EXPECT_EQ(RobotCells("mode: scale"), "##+..\n");
  EXPECT_EQ(RobotCells("mode: raw"), ".+#??\n");
}

TEST(Ros, UnknownCellsBlockUnlessOpened) {
  EXPECT_THAT(ReadRobotMap("origin: [0, 0, 0]"), Draws("###.."));
  EXPECT_THAT(ReadRobotMap("origin: [0, 0, 0]", {.blocked = "#"}), Draws("##..."));
  EXPECT_THAT(ReadRobotMap("origin: [0, 0, 0]", {.costs = {{"unknown", 9}}}), Draws("##9.."));
}

TEST(Ros, KeepsResolutionAndOriginWithYUp) {
  const auto imported = ReadRobotMap("origin: [-10.0, 2.5, -nan]");
  ASSERT_TRUE(imported.ok()) << imported.status();
  EXPECT_EQ(imported->map.placement, (Placement{0.5, -10, 2.5, true}));
}

TEST(Ros, ARotatedMapNeedsAnOrigin) {
  EXPECT_THAT(ReadRobotMap("origin: [0, 0, 1.57]"), IsRefused("m:5: the origin's yaw"));
  EXPECT_THAT(ReadRobotMap("origin: [0, 0, 1.57]", {.origin = {{0, 0}}}), Draws("###.."));
}

TEST(Ros, RefusalsNameTheCause) {
  EXPECT_THAT(ReadRobotMap(""), IsRefused("needs the key \"origin\""));
  EXPECT_THAT(ReadRobotMap("origin: [0, x, 0]"), IsRefused("m:5: the origin's y must be a number"));
  EXPECT_THAT(ReadRobotMap("origin: [0, 0"), IsRefused("not valid YAML"));
  EXPECT_THAT(ReadRobotMap("origin: " + std::string(5000, '[')), IsRefused("past the limit"));
  EXPECT_THAT(RobotCells("mode: fuzzy"), testing::HasSubstr("m:6: mode must be"));
}

}  // namespace
}  // namespace wayline::maps
