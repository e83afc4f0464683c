// Each of these fixtures is saved both as TMX and as JSON.
#include "maps/formats/files.h"
#include "maps/formats/write.h"
#include "tests/unit/formats/tmx_text.h"

namespace wayline::maps {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TiledCases : public testing::TestWithParam<const char*> {
 protected:
  static std::filesystem::path PathOf(std::string_view name) {
    return Fixture(fmt::format(fmt::runtime(GetParam()), name));
  }
  static absl::StatusOr<ImportedMap> Open(std::string_view name, const ReadOptions& options = {}) {
    return ReadMapFile(PathOf(name), options);
  }
};

TEST_P(TiledCases, ThinWallsAndLinesBlock) {
  EXPECT_THAT(Open("thin"), Draws(".##../.##../...../###.."));
}

TEST_P(TiledCases, CollisionShapesFlipWithTheirTile) {
  EXPECT_THAT(Open("shapes"), Draws(".##.../....../....../.#.##."));
}

TEST_P(TiledCases, CollisionShapesFollowATileObject) {
  EXPECT_THAT(Open("tile_objects"), Draws("...../#..##/...##/....."));
}

TEST_P(TiledCases, ObliqueObjectsAreMeasuredBeforeTheSkew) {
  EXPECT_THAT(Open("oblique"), Draws("#.#../..#../..#../..#.."));
}

TEST_P(TiledCases, ClassesTakeDefaultsFromTheNearestProject) {
  const auto imported = Open("classes");
  ASSERT_THAT(imported, Draws(".3#4#"));
  EXPECT_THAT(imported->rule, HasSubstr(R"(no defaults were found for the class "Sign")"));
  EXPECT_THAT(Open("classes", {.no_costs = true}), Draws("..#.#"));
  EXPECT_THAT(Open("classes", {.project = "gone"}), IsRefused("there is no file"));

  const auto alone = Read(ReadWholeFile(PathOf("classes")).value());
  ASSERT_THAT(alone, Draws("...4#"));
  EXPECT_THAT(alone->rule, HasSubstr(R"(the classes "Sign", "Wall", "Water")"));
}

TEST_P(TiledCases, ClassesBecomeTerrainsIfAsked) {
  const auto imported = Open("classes", {.classes = true});
  ASSERT_THAT(imported, Draws(".3#4#"));
  EXPECT_EQ(CellsAsText(imported->map), "swWa#\n");
  EXPECT_THAT(imported->map.legend, testing::IsSupersetOf({Terrain{"w", 3, false, "Water"},
                                                           Terrain{"W", 1, true, "Wall"}}));
}

TEST_P(TiledCases, Hexes) {
  const auto imported = Open("hexes");
  ASSERT_THAT(imported, Draws("#..../.#.../...../....."));
  EXPECT_EQ(imported->map.topology, Topology::kHexOddR);
  EXPECT_EQ(imported->map.placement, (Placement{32}));
  EXPECT_THAT(imported->map.obstacles, ElementsAre(Obstacle{"door-1", {{0, 2}}, 1}));
}

TEST_P(TiledCases, FloorsLinksAndObstacles) {
  const auto imported = Open("keep");
  ASSERT_THAT(imported, Draws("..#../...../...../##..."));
  const GridMap& map = imported->map;
  EXPECT_THAT(map.links, ElementsAre(Link{"stairs", {0, 0, 0}, {1, 0, 1}, 3, true, "stairs", 2},
                                     Link{"link-3", {4, 1, 1}, {0, 0, 0}}));
  EXPECT_THAT(map.obstacles, ElementsAre(Obstacle{"gate", {{2, 1}}, 1},
                                         Obstacle{"obstacle-8", {{3, 0, 2, 1, 1}}, 1}));
  EXPECT_THAT(imported->rule, HasSubstr("objects that do not exist: 1 left out"));
  EXPECT_THAT(Open("keep", {.no_links = true})->map.links, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Formats, TiledCases,
                         testing::Values("tmx/cases/{}.tmx", "tiled_json/cases/{}.tmj"));

std::string WithProperty(std::string_view name, std::string_view value) {
  return fmt::format(R"(<properties><property name="{}" value="{}"/></properties>)", name, value);
}

TEST(TiledClasses, SymbolsStayWhenCostsAndClassesComeIntoUse) {
  const auto row = [](std::string_view tiles) {
    const std::string map =
        Tmx(R"(<tileset firstgid="1"><tile id="0" type="water"/><tile id="1" type="wall"/>)"
            R"(<tile id="2">)" +
            WithProperty("cost", "2") + R"(</tile><tile id="3">)" + WithProperty("cost", "5") +
            "</tile></tileset>" + TileLayer("G", fmt::format("{}, 0,0,0,0, 0,0,0,0", tiles)));
    return CellsAsText(Read(map, {.classes = true}).value().map).substr(0, 4);
  };
  EXPECT_EQ(row("2,4,0,0"), "W5..");
  EXPECT_EQ(row("2,4,1,3"), "W5w2");
}

TEST(TiledClasses, ATileWithShapesIsOneTerrain) {
  const auto imported =
      Read(Tmx(R"(<tileset firstgid="1" tileheight="20"><tile id="0" type="tree"><objectgroup>
             <object x="4" y="16" width="2" height="4"/></objectgroup></tile></tileset>
             <objectgroup><object gid="1" y="20"/></objectgroup>)" +
               TileLayer("G", "0,0,0,0, 0,0,0,0, 0,0,1,0")),
           {.classes = true});
  EXPECT_EQ(CellsAsText(imported.value().map), "....\nt...\n..t.\n");
  EXPECT_THAT(imported->map.legend, testing::SizeIs(3));
}

TEST(TiledClasses, APropertyWithAClassMayCollide) {
  EXPECT_THAT(Read(Tmx(R"(<objectgroup><object width="10" height="10"><properties>
      <property name="body" type="class" propertytype="Body">)" +
                       WithProperty("collides", "true") +
                       "</property></properties></object></objectgroup>")),
              Draws("#.../..../...."));
}

TEST(TiledClasses, ARefusalNamesTheClassesWithoutDefaults) {
  EXPECT_THAT(Read(Tmx(R"(<objectgroup><object type="Wall" width="9" height="9"/></objectgroup>)")),
              IsRefused(R"(no defaults were found for the class "Wall")"));
}

TEST(TiledProperties, UnclearValuesAreRefused) {
  const auto layer = [](std::string_view name, std::string_view value) {
    return Read(Tmx(R"(<objectgroup name="A">)" + WithProperty(name, value) +
                    R"(<object width="10" height="10"/></objectgroup>)"));
  };
  EXPECT_THAT(layer("collides", "maybe"), IsRefused("neither true nor false"));
  EXPECT_THAT(layer("cost", "25000"), IsRefused("--no-costs"));
  EXPECT_THAT(layer("floor", "-1"), IsRefused("its floor is -1"));
  EXPECT_THAT(
      ReadObjects(R"(<object id="1"><properties><property name="to" type="object" value="2"/>
                             </properties></object><object id="2" x="99"/>)"),
      IsRefused(R"(link "link-1" reaches 9,0, which is off the map)"));
}

}  // namespace
}  // namespace wayline::maps
