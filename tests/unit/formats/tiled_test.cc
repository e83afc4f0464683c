#include <fmt/format.h>

#include "tests/unit/formats/tmx_text.h"

namespace wayline::maps {
namespace {

// Tile 1 collides, 2 costs 3, 3 costs 5, and 4 is plain.
constexpr std::string_view kTmxTiles = R"(<tileset firstgid="1">
  <tile id="0"><properties><property name="collides" value="true"/></properties></tile>
  <tile id="1"><properties><property name="cost" value="3"/></properties></tile>
  <tile id="2"><properties><property name="cost" value="5"/></properties></tile></tileset>)";

const std::string kTmxGround = TileLayer("Ground", "1,2,2,4, 4,4,4,2, 0,0,0,1");
const std::string kTmxDecor = TileLayer("Decor", "3,3,4,0, 0,0,0,0, 4,0,0,0");

TEST(Tiled, WallsOnAnyLayerStayAndTheTopmostCostWins) {
  const auto imported = Read(Tmx(std::string(kTmxTiles) + kTmxGround + kTmxDecor));
  ASSERT_THAT(imported, Draws("#53./...3/...#"));
  EXPECT_THAT(imported->map.legend, testing::IsSupersetOf({Terrain{"a", 3}, Terrain{"b", 5}}));
}

TEST(Tiled, LayerOptionReplacesTheDefaultRuleAndKeepsCosts) {
  const std::string map =
      Tmx(std::string(kTmxTiles) + kTmxGround + "<group name=\"Top\">" + kTmxDecor + "</group>" +
          CollisionObjects(R"(<object width="40" height="30"/>)"));
  EXPECT_THAT(Read(map), Draws("####/####/####"));
  for (const char* name : {"Decor", "Top", "Top/Decor"}) {
    EXPECT_THAT(Read(map, {.layers = {name}}), Draws("###./...3/#...")) << name;
  }
  EXPECT_THAT(Read(map, {.layers = {"Decor", "Ground"}}), Draws("####/####/#..#"));
  EXPECT_THAT(Read(map, {.layers = {"Roof"}}), IsRefused(R"(no layer "Roof")"));
}

TEST(Tiled, WithNoRuleItListsTheLayers) {
  EXPECT_THAT(Read(Tmx(kTmxGround + kTmxDecor)), IsRefused(R"(--layer: "Ground", "Decor")"));
}

TEST(Tiled, FlipBitsAreNotPartOfTheId) {
  const std::string layer =
      TileLayer("G", "2147483649,1073741826,536870913,268435457, 0,0,0,0, 0,0,0,0");
  EXPECT_THAT(Read(Tmx(std::string(kTmxTiles) + layer)), Draws("#3##/..../...."));
}

TEST(Tiled, ObjectsCoverCellsByTheirCentres) {
  EXPECT_THAT(ReadObjects(R"(<object x="6" y="4" width="20" height="10"/>)"),
              Draws(".##./..../...."));
  EXPECT_THAT(ReadObjects(R"(<object x="5" y="5" width="10" height="10"/>)"),
              Draws("#.../..../...."));
  EXPECT_THAT(ReadObjects(R"(<object x="-99" y="20" width="1e300" height="99"/>)"),
              Draws("..../..../####"));
  EXPECT_THAT(ReadObjects(R"(<object width="40" height="30"><ellipse/></object>)"),
              Draws(".##./####/.##."));
  EXPECT_THAT(ReadObjects(R"(<object x="10"><polygon points="-10,0 22,0 -10,32"/></object>)"),
              Draws("###./##../#..."));
  EXPECT_THAT(ReadObjects(R"(<object x="20" width="30" height="10" rotation="90"/>)"),
              Draws(".#../.#../.#.."));
  EXPECT_THAT(
      ReadObjects(R"(<object x="20" width="30" height="10" rotation="90"><ellipse/></object>)"),
      Draws(".#../.#../.#.."));
}

TEST(Tiled, SaysWhenObjectsCoverNothing) {
  const auto imported =
      ReadObjects(R"(<object x="5" y="5"><point/></object><object x="90" width="9" height="9"/>)");
  ASSERT_THAT(imported, Draws("..../..../...."));
  EXPECT_THAT(imported->rule,
              testing::HasSubstr("points and text, which cover no cell: 1 left out"));
  EXPECT_THAT(imported->rule, testing::HasSubstr("off the map or cover no cell: 1 left out"));
}

TEST(Tiled, TileObjectsStandOnTheirBottomLeftUnlessAligned) {
  const std::string object =
      CollisionObjects(R"(<object gid="1" x="10" y="10" width="20" height="10"/>)");
  EXPECT_THAT(Read(Tmx(object)), Draws(".##./..../...."));
  EXPECT_THAT(Read(Tmx(R"(<tileset firstgid="1" objectalignment="top"/>)" + object)),
              Draws("..../##../...."));
}

TEST(Tiled, ObjectsTakeWhatTheyLackFromTheirTemplate) {
  const Files files = {
      {"wall.tj", R"({"type": "template", "object": {"width": 20, "height": 10}})"}};
  EXPECT_THAT(
      ReadObjects(R"(<object template="wall.tj"/><object template="wall.tj" y="20" width="30"/>)",
                  files),
      Draws("##../..../###."));
  EXPECT_THAT(ReadObjects(R"(<object template="gone.tx"/>)"), IsRefused("template \"gone.tx\""));
}

TEST(Tiled, LayersAndObjectsCanCarryACost) {
  EXPECT_THAT(Read(Tmx(R"(<objectgroup name="Mud">
      <properties><property name="cost" value="4"/></properties>
      <object width="20" height="10"/>
      <object y="10" width="20" height="10"><properties><property name="cost" value="6"/></properties></object>
    </objectgroup>)")),
              Draws("44../66../...."));
}

TEST(Tiled, OffsetsMoveALayer) {
  EXPECT_THAT(
      Read(Tmx(TileLayer("collision", "1,0,0,1, 0,0,0,0, 0,0,0,0", R"(offsetx="9" offsety="-2")"))),
      Draws(".#../..../...."));
}

TEST(Tiled, AnInfiniteMapIsCroppedAndKeepsItsOrigin) {
  const auto imported = Read(Tmx(
      R"(<layer name="Floor"><data encoding="csv"><chunk x="-4" y="2" width="2" height="2">0,0,0,7</chunk></data></layer>
         <layer name="Empty"><data encoding="base64" compression="zlib"/></layer>
         <layer name="Collision"><data encoding="csv"><chunk x="0" y="4" width="2" height="1">7,0</chunk></data></layer>)" +
          CollisionObjects(R"(<object x="-20" y="30" width="10" height="10"/>)"),
      R"(tilewidth="10" infinite="1")"));
  ASSERT_THAT(imported, Draws(".#../...#"));
  EXPECT_EQ(imported->map.placement, (Placement{10, -30, 30, false}));
}

TEST(Tiled, IsometricObjectsAreMeasuredInTileHeights) {
  EXPECT_THAT(
      Read(Tmx(CollisionObjects(
                   R"(<object x="10" width="20" height="10"/><object gid="1" x="10" y="30"/>)"),
               R"(tilewidth="20" orientation="isometric")")),
      Draws(".##./..../#..."));
}

TEST(Tiled, OtherGridsAreRefusedByName) {
  EXPECT_THAT(Read(Tmx("", R"(orientation="staggered")")), IsRefused("staggered"));
}

TEST(Tiled, AMissingTilesetMattersUnlessTheLayerIsNamed) {
  const std::string map = Tmx(R"(<tileset firstgid="1" source="gone.tsx"/>)" + kTmxDecor);
  EXPECT_THAT(Read(map), IsRefused("tileset \"gone.tsx\""));
  const auto imported = Read(map, {.layers = {"Decor"}});
  ASSERT_THAT(imported, Draws("###./..../#..."));
  EXPECT_THAT(imported->rule, testing::HasSubstr("missing \"gone.tsx\""));
}

TEST(Tiled, RefusalsGiveTheLineAndCause) {
  EXPECT_THAT(Read(Tmx(TileLayer("A", "1,1"))),
              IsRefused(R"(m:2: layer "A": the data holds 2 tiles)"));
  EXPECT_THAT(Read(Tmx(TileLayer("A", "1,-1"))), IsRefused("\"-1\" is not a tile id"));
  EXPECT_THAT(ReadObjects("\n<object x=\"1,5\"/>"), IsRefused("m:3: x must be a number"));
  EXPECT_THAT(Read(Tmx("<layer>\n\n")), IsRefused("m:4: not valid XML"));
  EXPECT_THAT(Read(kTmxTiles), IsRefused("not a Tiled map"));
  EXPECT_THAT(Read(R"({"type": "map", "layers": [], "tilewidth": "8"})"),
              IsRefused("\"tilewidth\" must be a number"));
}

TEST(Tiled, UnpacksNoMoreThanTheLayerHolds) {
  const auto packed = [](std::string_view compression, std::string_view base64) {
    return Read(
        Tmx(fmt::format(R"(<layer><data encoding="base64" compression="{}">{}</data></layer>)",
                        compression, base64)));
  };
  // Each is 4,096 zero bytes.
  EXPECT_THAT(packed("zlib", "eJztwQENAAAAwqD3T20PBxQAAADwbhAAAAE="),
              IsRefused("more than the 12 tiles"));
  EXPECT_THAT(packed("zstd", "KLUv/QRYTQAAEAAAAQD79wEW27vYMg=="),
              IsRefused("more than the 12 tiles"));
  EXPECT_THAT(packed("zlib", "eJzt"), IsRefused("damaged or cut short"));
  EXPECT_THAT(packed("lzma", "AAAA"), IsRefused("\"lzma\""));
  EXPECT_THAT(packed("", "!!"), IsRefused("not valid base64"));
}

TEST(Tiled, SizeDepthAndWorkAreCapped) {
  EXPECT_THAT(Read(R"(<map width="900000" height="9" tilewidth="1" tileheight="1"/>)"),
              IsRefused("past the limit of 8192"));
  EXPECT_THAT(
      Read(Tmx(R"(<layer><data encoding="csv"><chunk x="-2000000000" width="1" height="1">1</chunk>
      <chunk x="2000000000" width="1" height="1">1</chunk></data></layer>)",
               R"(tilewidth="1" infinite="1")")),
      IsRefused("4000000001 x 1"));
  std::string opening;
  std::string closing;
  std::string objects;
  for (int i = 0; i < 1000; ++i) {
    opening += "<group>";
    closing += "</group>";
    objects += R"(<object width="40" height="30"/>)";
  }
  EXPECT_THAT(Read(Tmx(opening + closing)), IsRefused("nested past the limit"));
  EXPECT_THAT(Read(Tmx(CollisionObjects(objects)), {.max_side = 4}),
              IsRefused("cover more than the limit"));
}

}  // namespace
}  // namespace wayline::maps
