#include "maps/formats/write.h"

#include <fmt/format.h>

#include "maps/formats/files.h"
#include "maps/formats/image/image.h"
#include "maps/formats/legend.h"
#include "maps/render/panels.h"
#include "maps/render/picture.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

GridMap AwkwardMap() {
  return {.width = 3,
          .height = 2,
          .legend = {{"\"", 0.1, false, "a \\ \"b\"\n"},
                     {"#", 1, true},
                     {"🌲", 7, true},
                     {"%", 10'000},
                     {"T", 0.01},
                     {".", 1.0 / 3}},
          .cells = {0, 1, 2, 3, 4, 5},
          .placement = {0.05, -1e-7, 123456.789, true}};
}

TEST(Write, JsonIsLossless) {
  const auto imported = Read(EncodeMap(AwkwardMap(), OutputFormat::kJson).value());
  ASSERT_TRUE(imported.ok()) << imported.status();
  EXPECT_EQ(imported->map, AwkwardMap());
  EXPECT_EQ(DescribeLoss(AwkwardMap(), OutputFormat::kJson), "");
}

TEST(Write, TheOtherFormatsKeepTheWallsAndSayWhatTheyDrop) {
  for (const char* name : {"a.map", "a.txt", "a.PNG"}) {
    const OutputFormat format = OutputFormatOf(name).value();
    EXPECT_THAT(Read(EncodeMap(AwkwardMap(), format).value()), Draws(".##/...")) << name;
    EXPECT_THAT(DescribeLoss(AwkwardMap(), format), testing::HasSubstr("costs, and the cell size"));
    EXPECT_EQ(DescribeLoss(Read("#.")->map, format), "");
  }
  EXPECT_THAT(OutputFormatOf("a.tmx"), IsRefused("must end in"));
}

TEST(Write, AMovingAiFileComesBackAsItWas) {
  constexpr std::string_view kFile = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
  EXPECT_EQ(EncodeMap(Read(kFile)->map, OutputFormat::kMovingAi).value(), kFile);
}

TEST(Write, RefusesAnInconsistentMap) {
  GridMap map = AwkwardMap();
  map.cells[0] = 6;
  EXPECT_THAT(EncodeMap(map, OutputFormat::kText), IsRefused("not in the legend"));
  map.cells.pop_back();
  EXPECT_THAT(EncodePicture(map, {}), IsRefused("5 cells"));
}

TEST(WaylineJson, RefusalsNameTheCause) {
  const auto read = [](std::string_view legend, std::string_view rows, int version = 1) {
    return Read(fmt::format(R"({{"format": "wayline-map", "version": {}, "width": 2, "height": 1,
                                 "legend": [{}], "rows": [{}]}})",
                            version, legend, rows));
  };
  EXPECT_THAT(read("", R"("#.")"), Draws("#."));
  EXPECT_THAT(read("", R"("#.")", 3), IsRefused("version is 3"));
  EXPECT_THAT(read("", R"("#x")"), IsRefused("row 1 has \"x\", which the legend lacks"));
  EXPECT_THAT(read("", R"("#..")"), IsRefused("row 1 has 3 cells"));
  EXPECT_THAT(read("", ""), IsRefused("0 rows"));
  EXPECT_THAT(read(R"({"symbol": "x", "blokced": true})", R"("#.")"),
              IsRefused("unknown key \"blokced\""));
  EXPECT_THAT(read(R"({"symbol": "x"}, {"symbol": "x"})", R"("#.")"), IsRefused("twice"));
  EXPECT_THAT(read(R"({"symbol": "xy"})", R"("#.")"), IsRefused("not one printable character"));
  EXPECT_THAT(read(R"({"symbol": "#", "blocked": false})", R"("#.")"),
              IsRefused("must be blocked"));
  EXPECT_THAT(read(R"({"symbol": "x", "cost": 0})", R"("#.")"), IsRefused("0.01 to 10000"));
}

std::uint32_t Packed(Color color) { return color.red << 16 | color.green << 8 | color.blue; }

TEST(Picture, ShowsTerrainPathAndMarkersAtTheirCells) {
  const GridMap map = Read("...#\n....\n")->map;
  const Overlay overlay{
      .paths = {{{0, 0}, {2, 0}}, {{2'000'000'000, 5}, {-2'000'000'000, 5}}},
      .markers = {{{0, 0}}, {{2, 0}, kGoalColor, Marker::Shape::kSquare}, {{-9, 99}}}};
  const auto picture = Read(EncodePicture(map, overlay).value(),
                            {.colors = {{Packed(TerrainColor(map.legend[0])), "."},
                                        {Packed(TerrainColor(map.legend[1])), "#"},
                                        {Packed(kPathColor), "*"},
                                        {Packed(kStartColor), "S"},
                                        {Packed(kGoalColor), "G"},
                                        {0, "o"}}});
  ASSERT_TRUE(picture.ok()) << picture.status();
  const GridMap& pixels = picture->map;
  const int scale = pixels.width / map.width;
  std::string centres;
  for (int y = scale / 2; y < pixels.height; y += scale) {
    for (int x = scale / 2; x < pixels.width; x += scale) {
      centres += pixels.legend[pixels.cells[y * pixels.width + x]].symbol;
    }
  }
  EXPECT_EQ(centres, "S*G#....");
}

TEST(Write, JsonKeepsHexesFloorsLinksAndObstacles) {
  const std::string text = ReadWholeFile(Fixture("wayline_json/cases/keep.json")).value();
  const GridMap map = Read(text).value().map;
  EXPECT_EQ(map.topology, Topology::kHexEvenQ);
  EXPECT_THAT(map.links,
              testing::ElementsAre(Link{"up", {0, 0, 0}, {2, 0, 1}, 0, true, "lift", 2}));
  EXPECT_EQ(CellsAsText(map), "..#\n\n#!.\n");
  EXPECT_EQ(EncodeMap(map, OutputFormat::kJson).value(), text);
  EXPECT_EQ(EncodeMap(map, OutputFormat::kText).value(), "..#\n");
  EXPECT_THAT(DescribeLoss(map, OutputFormat::kText),
              testing::HasSubstr("every floor but 0, and the topology hex-even-q, and the links"));
  EXPECT_THAT(EncodeMap(AwkwardMap(), OutputFormat::kJson).value(),
              testing::HasSubstr(R"("version": 1,)"));
}

TEST(Write, BadLinksAndObstaclesAreRefusedByName) {
  const auto changed = [](std::string_view from, std::string_view to) {
    std::string text = ReadWholeFile(Fixture("wayline_json/cases/keep.json")).value();
    return Read(text.replace(text.find(from), from.size(), to));
  };
  EXPECT_THAT(changed("[2, 0, 1]", "[2, 0, 2]"), IsRefused(R"(link "up" is on floor 2)"));
  EXPECT_THAT(changed("[2, 0, 1]", "[3, 0]"), IsRefused("3,0, which is off the map"));
  EXPECT_THAT(changed("[2, 0, 1]", "[2]"), IsRefused("takes [x, y, floor]"));
  EXPECT_THAT(changed(R"("cost": 0)", R"("cost": -1)"), IsRefused(R"(link "up" is -1)"));
  EXPECT_THAT(changed("two_way", "twoway"), IsRefused(R"(unknown key "twoway")"));
  EXPECT_THAT(changed("crate", "fire"), IsRefused(R"(two obstacles are named "fire")"));
  EXPECT_THAT(changed("[0, 0, 2, 1", "[0, 0, 4, 1"), IsRefused("4 x 1 cells at 0,0"));
  EXPECT_THAT(changed("#..", "#."), IsRefused("(on floor 1)"));
  EXPECT_THAT(changed(R"("version": 2)", R"("version": 1)"), IsRefused("needs version 2"));
}

TEST(Picture, EachCellOfEachFloorHasItsOwnPixels) {
  for (const std::string& name : TopologyNames()) {
    GridMap map = OpenMap(5, 4, 3);
    map.topology = ParseTopology(name).value();
    const Cell wall{3, 1, 2};
    map.cells[map.IndexOf(wall)] = kWall;
    map.links = {{.name = "drop", .from = {0, 3, 1}, .to = {0, 3, 0}}};
    const ReadOptions options;
    const CompanionReader none;
    const Image image =
        DecodePng(Source("m", EncodePicture(map, {.paths = {{{4, 0, 2}}}}).value(), options, none))
            .value();
    const auto color_of = [&](Cell cell) {
      const Point centre = Panels(map).CentreOf(cell);
      const Pixel pixel = image.pixels.at(static_cast<size_t>(centre.y) * image.width +
                                          static_cast<size_t>(centre.x));
      return Color{pixel.red, pixel.green, pixel.blue};
    };
    EXPECT_EQ(color_of(wall), TerrainColor(map.legend[kWall])) << name;
    EXPECT_EQ(color_of({3, 1, 1}), TerrainColor(map.legend[kFloor])) << name;
    EXPECT_EQ(color_of({0, 3, 1}), kLinkColor) << name;
    EXPECT_EQ(color_of({4, 0, 2}), kPathColor) << name;
  }
}

int Contrast(Color a, Color b) {
  return std::abs(a.red - b.red) + std::abs(a.green - b.green) + std::abs(a.blue - b.blue);
}

TEST(Picture, TerrainsCanBeToldApart) {
  std::vector<Terrain> terrains = {
      {"~", 3, false, "Deep water"}, {"m", 3, false, "mud"}, {"!", 3, false, "danger"}};
  for (int cost = 1; cost <= 8; ++cost) terrains.push_back({std::to_string(cost), cost * 1.0});
  for (const Terrain& one : terrains) {
    for (const Terrain& other : terrains) {
      if (one == other) continue;
      EXPECT_GT(Contrast(TerrainColor(one), TerrainColor(other)), 50) << one.symbol << other.symbol;
    }
  }
}

TEST(Picture, ALegendSetsColoursAndJsonKeepsThem) {
  ReadOptions options{.costs = {{"~", 2}}};
  ASSERT_EQ(options.AddTerrainColor("~=3070C0"), absl::OkStatus());
  const GridMap map = Read("~.\n.#\n", options).value().map;
  EXPECT_EQ(TerrainColor(map.legend[map.cells[0]]), Color::Unpack(0x3070c0));
  const std::string json = EncodeMap(map, OutputFormat::kJson).value();
  EXPECT_THAT(json, testing::HasSubstr(R"("version": 2)"));
  EXPECT_EQ(Read(json).value().map, map);
  EXPECT_FALSE(options.AddTerrainColor("~=blue").ok());
  EXPECT_THAT(Read("..\n.#\n", {.terrain_colors = {{"x", {}}}}), IsRefused("the legend lacks"));
}

TEST(Write, APngIsDarkJustWhereCellsBlock) {
  for (const char* name : {"", "water", "mud", "swamp", "lava", "forest", "hills", "snow"}) {
    for (const double cost : {0.01, 5.0, 8.0, 20.0, 10'000.0}) {
      GridMap map = OpenMap(2, 1);
      map.legend.push_back({"a", cost, false, name, Color{0, 0, 0}});
      map.legend.push_back({"b", cost, true, name, Color{255, 255, 255}});
      map.cells = {2, 3};
      EXPECT_THAT(Read(EncodeMap(map, OutputFormat::kPng).value()), Draws(".#")) << name << cost;
    }
  }
}

TEST(Picture, DearerTerrainIsDarker) {
  EXPECT_GT(TerrainColor({".", 1}).green, TerrainColor({"a", 2}).green);
  EXPECT_GT(TerrainColor({"a", 2}).green, TerrainColor({"b", 8}).green);
  EXPECT_GT(TerrainColor({"b", 10'000}).green, TerrainColor({"T", 1, true}).green);
}

}  // namespace
}  // namespace wayline::maps
