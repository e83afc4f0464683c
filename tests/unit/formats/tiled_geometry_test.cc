// Which cells Tiled's shapes and pictures cover.

#include "maps/formats/lattice.h"
#include "maps/formats/legend.h"
#include "tests/unit/formats/tmx_text.h"

namespace wayline::maps {
namespace {

using testing::HasSubstr;

TEST(TiledGeometry, ThinObjectsBlockWhatTheyTouch) {
  EXPECT_THAT(ReadObjects(R"(<object x="18" width="4" height="30"/>)"), Draws(".##./.##./.##."));
  EXPECT_THAT(ReadObjects(R"(<object x="20" width="2" height="20"/>)"), Draws("..#./..#./...."));
  EXPECT_THAT(ReadObjects(R"(<object x="18" width="2" height="20"/>)"), Draws(".#../.#../...."));
  EXPECT_THAT(ReadObjects(R"(<object x="20" height="30"/>)"), Draws("..#./..#./..#."));
  EXPECT_THAT(ReadObjects(R"(<object x="11" y="11" width="2" height="2"><ellipse/></object>)"),
              Draws("..../.#../...."));
  EXPECT_THAT(ReadObjects(R"(<object><polyline points="2,2 32,2 32,22"/></object>)"),
              Draws("####/...#/...#"));
  EXPECT_THAT(ReadObjects(R"(<object x="-50" width="52" height="30"/>)"), Draws("..../..../...."));
}

TEST(TiledGeometry, TheThinArmOfAThickShapeBlocks) {
  EXPECT_THAT(ReadObjects(R"(<object><polygon points="0,0 40,0 40,2 10,2 10,30 0,30"/></object>)"),
              Draws("####/#.../#..."));
}

// Whether a unit can get from the top row to the bottom row, without squeezing between corners.
bool CanCross(const GridMap& map) {
  const Lattice lattice{map.topology};
  std::vector<std::uint8_t> cells = map.cells;
  for (std::vector<Cell> waiting = {{0, 0}}; !waiting.empty();) {
    const Cell cell = waiting.back();
    waiting.pop_back();
    if (!map.Contains(cell) || map.legend[cells[map.IndexOf(cell)]].blocked) continue;
    if (cell.y == map.height - 1) return true;
    cells[map.IndexOf(cell)] = *FindSymbol(map, "#");
    for (const Cell step :
         lattice.StepsFrom(cell).first(map.topology == Topology::kSquare ? 4 : 6)) {
      waiting.push_back({cell.x + step.x, cell.y + step.y});
    }
  }
  return false;
}

TEST(TiledGeometry, AWallOfAnyWidthAndSlantHasNoGap) {
  for (const char* grid : {"", R"(orientation="hexagonal" hexsidelength="6")",
                           R"(orientation="hexagonal" hexsidelength="4" staggeraxis="x")"}) {
    for (int degrees = 0; degrees <= 45; degrees += 3) {
      for (const double width : {0.0, 1.0, 3.0, 6.0, 9.0, 14.0}) {
        const auto imported = Read(fmt::format(
            R"(<map width="12" height="28" tilewidth="10" tileheight="10" {}>{}</map>)", grid,
            CollisionObjects(
                fmt::format(R"(<object x="-20" y="31" width="300" height="{}" rotation="{}"/>)",
                            width, degrees))));
        EXPECT_FALSE(CanCross(imported.value().map)) << grid << degrees << " " << width;
      }
    }
  }
  EXPECT_TRUE(CanCross(ReadObjects(R"(<object y="12" width="28" height="1"/>)")->map));
}

TEST(TiledGeometry, AShapeThatBarelyOverhangsStaysInItsTile) {
  const auto with = [](std::string_view shape, const ReadOptions& options = {}) {
    return Read(Tmx(fmt::format(R"(<tileset firstgid="1"><tile id="0"><objectgroup>{}</objectgroup>
                                   </tile></tileset><objectgroup name="Other"/>)",
                                shape) +
                    TileLayer("G", "0,0,0,0, 0,1,0,0, 0,0,0,0")),
                options);
  };
  const std::string_view fence = R"(<object x="-0.4" y="8" width="10.9" height="2.3"/>)";
  EXPECT_THAT(with(fence), Draws("..../.#../...."));
  EXPECT_THAT(with(R"(<object y="10"><polyline points="0,0 10,0"/></object>)"),
              Draws("..../.#../...."));
  EXPECT_THAT(with(R"(<object width="10" height="10"><properties>
                      <property name="cost" value="3"/></properties></object>)"),
              Draws("..../.3../...."));
  const auto by_layer = with(fence, {.layers = {"Other"}});
  ASSERT_THAT(by_layer, Draws("..../..../...."));
  EXPECT_THAT(by_layer->rule, HasSubstr("collision shapes are not read"));
}

TEST(TiledGeometry, IsometricShapesLieOnTheTilesFoot) {
  EXPECT_THAT(Read(Tmx(R"(<tileset firstgid="1" tilewidth="20" tileheight="40">
                            <grid orientation="isometric" width="20" height="10"/>
                            <tile id="0"><objectgroup><object x="-10" width="20" height="10"/>
                            </objectgroup></tile></tileset>)" +
                           TileLayer("G", "0,0,0,0, 0,0,1,0, 0,0,0,0"),
                       R"(tilewidth="20" orientation="isometric")")),
              Draws("..../.##./...."));
}

TEST(TiledGeometry, ATileObjectHasItsPicturesSizeAndOffset) {
  EXPECT_THAT(Read(Tmx(R"(<tileset firstgid="1"><tileoffset x="-10" y="10"/>
                          <tile id="0"><image width="20" height="10"/></tile></tileset>)" +
                       CollisionObjects(R"(<object gid="1" x="20" y="10"/>)"))),
              Draws("..../.##./...."));
}

TEST(TiledGeometry, SaysWhenATileIsLargerThanItsCell) {
  const auto with = [](std::string_view size) {
    return Read(Tmx(fmt::format(R"(<tileset firstgid="1" {}/>)", size) +
                    TileLayer("collision", "0,0,0,0, 0,1,0,0, 0,0,0,0")))
        ->rule;
  };
  EXPECT_THAT(with(R"(tileheight="20")"), HasSubstr(R"("collision" are larger than their cell)"));
  EXPECT_THAT(with(R"(tileheight="20" tilerendersize="grid")"), Not(HasSubstr("larger")));
}

TEST(TiledGeometry, ObjectsFindTheirHexInEachLayout) {
  // Hexes of 20 x 20 with sides of 10, whose lines are 15 apart. The point is in the first line's
  // band, but beyond the slanted edge of its hexes if that line is not shifted.
  const auto door = [](const char* axis, const char* index, int x, int y) {
    const GridMap map =
        Read(fmt::format(R"(<map orientation="hexagonal" width="3" height="3" tilewidth="20"
                             tileheight="20" hexsidelength="10" staggeraxis="{}" staggerindex="{}">
                            <objectgroup><object type="door" x="{}" y="{}"/></objectgroup></map>)",
                         axis, index, x, y))
            .value()
            .map;
    const Rect rect = map.obstacles.at(0).rects.at(0);
    return fmt::format("{} {},{}", TopologyName(map.topology), rect.x, rect.y);
  };
  EXPECT_EQ(door("y", "odd", 41, 17), "hex-odd-r 1,1");
  EXPECT_EQ(door("y", "even", 41, 17), "hex-even-r 1,0");
  EXPECT_EQ(door("x", "odd", 17, 41), "hex-odd-q 1,1");
  EXPECT_EQ(door("x", "even", 17, 41), "hex-even-q 0,1");
}

TEST(TiledGeometry, CroppedHexesKeepTheirNeighbours) {
  const auto imported =
      Read(Tmx(R"(<layer name="collision"><data encoding="csv">
             <chunk x="2" y="-3" width="2" height="2">1,0,0,1</chunk></data></layer>)",
               R"(tilewidth="10" infinite="1" orientation="hexagonal" hexsidelength="4")"));
  ASSERT_THAT(imported, Draws("#./.#"));
  EXPECT_EQ(imported->map.topology, Topology::kHexEvenR);
}

}  // namespace
}  // namespace wayline::maps
