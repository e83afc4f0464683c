#include <gmock/gmock.h>

#include "tests/unit/viewer/fixtures.h"
#include "viewer/model/camera.h"
#include "viewer/model/map_copy.h"
#include "viewer/model/raster.h"
#include "viewer/model/seeker_model.h"

namespace wayline::viewer {
namespace {

Camera CameraOn(Point map) {
  Camera camera;
  camera.SetSizes({800, 600}, map);
  return camera;
}

TEST(Camera, FitsAndCentresAMapOfAnySize) {
  for (const Point map : {Point{1, 1}, Point{40, 20}, Point{3, 8192}, Point{8192, 8192}}) {
    const Camera camera = CameraOn(map);
    const Point least = camera.ToPixels({0, 0});
    const Point most = camera.ToPixels(map);
    EXPECT_NEAR(least.x + most.x, 800, 1e-6);
    EXPECT_NEAR(least.y + most.y, 600, 1e-6);
    EXPECT_NEAR(std::max((most.x - least.x) / 800, (most.y - least.y) / 600), 0.95, 0.05);
  }
}

TEST(Camera, ZoomHoldsThePointUnderTheMouseAllTheWay) {
  Camera camera = CameraOn({8192, 8192});
  const double fitted = camera.pixels_per_cell();
  const Point before = camera.ToCells({300, 200});
  camera.Zoom(8, {300, 200});
  int frames = 0;
  for (; camera.moving() && frames < 1000; ++frames) {
    camera.Advance(1.0 / 60);
    ASSERT_NEAR(camera.ToCells({300, 200}).x, before.x, 1e-6);
    ASSERT_NEAR(camera.ToCells({300, 200}).y, before.y, 1e-6);
  }
  EXPECT_THAT(frames, testing::AllOf(testing::Gt(3), testing::Lt(60)));
  EXPECT_DOUBLE_EQ(camera.pixels_per_cell(), 8 * fitted);
}

TEST(Camera, TheMapCannotBeLost) {
  Camera camera = CameraOn({100, 100});
  camera.Zoom(1e-9, {0, 0});
  camera.Advance(10);
  camera.Pan({1e9, -1e9});
  EXPECT_GT(camera.pixels_per_cell(), 2);
  EXPECT_LT(camera.ToPixels({0, 0}).x, 800);
  EXPECT_GT(camera.ToPixels({100, 100}).y, 0);
}

TEST(Camera, FollowsTheWindowOnlyUntilTheUserMovesIt) {
  Camera camera = CameraOn({100, 100});
  const double fitted = camera.pixels_per_cell();
  camera.SetSizes({400, 300}, {100, 100});
  EXPECT_DOUBLE_EQ(camera.pixels_per_cell(), fitted / 2);
  camera.Pan({1, 1});
  camera.SetSizes({800, 600}, {100, 100});
  EXPECT_DOUBLE_EQ(camera.pixels_per_cell(), fitted / 2);
}

TEST(Camera, FramesASmallPartOfALargeMap) {
  Camera camera = CameraOn({8192, 8192});
  camera.Frame({5000, 100}, {5020, 110});
  camera.Advance(10);
  EXPECT_GT(camera.pixels_per_cell(), 10);
  EXPECT_NEAR(camera.ToPixels({5010, 105}).x, 400, 1e-6);
}

TEST(Raster, AShrunkPixelIsTheMeanOfItsCellsOnTheMap) {
  const MapData map = DrawnMap({".#.",  //
                                "..#"});
  const TerrainColors colors = {MakeColor(200, 100, 40), MakeColor(0, 0, 0)};
  EXPECT_EQ(RasterizeTerrain(map, colors, {1, 1, 3, 1}, 0),
            (std::vector<Rgba>{colors[kFloor], colors[kWall], 0}));
  EXPECT_EQ(RasterizeTerrain(map, colors, {0, 0, 3, 1}, 1),
            (std::vector<Rgba>{MakeColor(150, 75, 30), MakeColor(100, 50, 20), 0}));
}

TEST(Raster, TheCoarsestLevelDoesNotOverflow) {
  const MapData map = DrawnMap(std::vector(64, std::string(64, '.')));
  EXPECT_EQ(RasterizeTerrain(map, {kWhite}, {0, 0, 1, 1}, 6), std::vector<Rgba>{kWhite});
}

TEST(CellImage, StaysSmallOverTheLargestMapAndIgnoresCellsOutside) {
  CellImage image({0, 0, 8192, 8191});
  EXPECT_EQ(image.pixels().size(), 2048U * 2048);
  image.Set({8191, 8190}, kBlue);
  image.Set({-1, 0}, kBlue);
  EXPECT_EQ(image.At({8191, 8190}), kBlue);
  EXPECT_EQ(image.At({0, 0}), 0U);
  EXPECT_EQ(CellImage({5, 5, 0, 0}).At({5, 5}), 0U);
}

TEST(MapCopy, TellsWhatChangedOrThatAllMustBeRedrawn) {
  MapCopy copy(DrawnMap({"..."}));
  const std::uint64_t revision = copy.revision();
  auto update = Proto<v1::WatchMapResponse>(
      R"(uid: 7 version: 2 patches { rect { x: 1 width: 1 height: 1 } cells: "\001" })");
  ASSERT_TRUE(copy.Apply(update).ok());
  EXPECT_FALSE(copy.data().IsOpen({1, 0}));
  EXPECT_EQ(copy.TakeChanges(), (std::vector<Rect>{{1, 0, 1, 1}}));
  EXPECT_EQ(copy.revision(), revision);

  for (int version = 3; version < 5000; ++version) {
    update.set_version(version);
    ASSERT_TRUE(copy.Apply(update).ok());
  }
  EXPECT_NE(copy.revision(), revision);
}

TEST(Palette, TerrainsDifferAndTheLegendHasTheLastWord) {
  v1::Layout layout = Proto<v1::Layout>(R"(legend { symbol: "x" cost: 4 color: "#102030" }
      legend { symbol: "~" cost: 4 name: "water" } legend { symbol: "m" cost: 4 name: "mud" }
      legend { symbol: "!" cost: 4 name: "danger" })");
  for (int cost = 4; cost <= 8; ++cost) layout.add_legend()->set_cost(cost);
  const TerrainColors colors = ColorsOf(layout);
  EXPECT_EQ(colors[0], MakeColor(0x10, 0x20, 0x30));
  for (int a = 0; a < layout.legend_size(); ++a) {
    for (int b = 0; b < a; ++b) {
      int apart = 0;
      for (const int shift : {0, 8, 16}) {
        apart += std::abs(static_cast<int>(colors[a] >> shift & 255) -
                          static_cast<int>(colors[b] >> shift & 255));
      }
      EXPECT_GT(apart, 50) << a << " and " << b;
    }
  }
}

TEST(Palette, HeatDarkensSteadily) {
  const auto lightness = [](Rgba color) {
    return 0.21 * (color & 255) + 0.72 * (color >> 8 & 255) + 0.07 * (color >> 16 & 255);
  };
  for (int step = 1; step <= 20; ++step) {
    EXPECT_LT(lightness(HeatColor(step / 20.0)), lightness(HeatColor((step - 1) / 20.0)));
  }
  EXPECT_EQ(HeatColor(NAN), HeatColor(0));
  EXPECT_EQ(HeatColor(7), HeatColor(1));
}

TEST(SeekerView, SpansItsHeatScaleAndBoundsAllItsState) {
  const SeekerView view = SeekerView::From(Proto<v1::GetSeekerResponse>(R"(
      pheromones { xy: [2, 2, 4, 2] values: [0.5, 2] }
      virtual_obstacles { position { x: 9.5 y: 6.5 } } particles { position { x: 1e30 } })"));
  EXPECT_EQ(view.pheromones.images.at(0).At({2, 2}), HeatColor(0));
  EXPECT_EQ(view.pheromones.images.at(0).At({3, 2}), 0U);
  EXPECT_EQ(view.pheromones.images.at(0).At({4, 2}), HeatColor(1));
  EXPECT_EQ(view.Bounds(), (Rect{2, 2, 8, 5}));
}

}  // namespace
}  // namespace wayline::viewer
