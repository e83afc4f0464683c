#include "maps/formats/image/image.h"
#include "maps/formats/mesh/write_mesh.h"
#include "maps/render/mesh_picture.h"
#include "tests/unit/formats/mesh_reading.h"

namespace wayline::maps {
namespace {

NavMesh Ledge() { return MeshFrom(FixtureBytes("mesh_json/ledge.json")).value().mesh; }

TEST(MeshJson, KeepsEverything) {
  const NavMesh mesh = Ledge();
  EXPECT_EQ(AreaOf(mesh, "water"), 16);
  EXPECT_EQ(mesh.obstacles.at(0).shape, MeshObstacle::Shape::kCylinder);
  EXPECT_EQ(MeshFrom(EncodeMesh(mesh, MeshFormat::kJson).value()).value().mesh, mesh);
  EXPECT_EQ(DescribeLoss(mesh, MeshFormat::kJson), "");
}

TEST(MeshJson, NamesEachFault) {
  const auto with = [](std::string_view old, std::string_view replacement) {
    return MeshFrom(Replaced(FixtureBytes("mesh_json/ledge.json"), old, replacement));
  };
  EXPECT_THAT(with("[4, 5, 6]", "[4, 5, 7]"),
              IsRefused("polygon 1 uses vertex 7, but there are 7"));
  EXPECT_THAT(with("[[0, 1, 2]]", "[[0, 1, 3]]"), IsRefused("uses detail vertex 3"));
  EXPECT_THAT(with("[1, 3, 3]", "[1, 3]"), IsRefused("must be [x, y, z]"));
  EXPECT_THAT(with("[4, 3, 4]", "[4e30, 3, 4]"), IsRefused("past the limit"));
  EXPECT_THAT(with("[3, 1, 3]", "[3, 1, 4]"), IsRefused("as deep as it is wide"));
  EXPECT_THAT(with("\"kind\"", "\"knd\""), IsRefused("unknown key \"knd\""));
}

TEST(MeshObj, KeepsPolygonsAndTerrainsAndSaysWhatItDrops) {
  const std::string text = EncodeMesh(Ledge(), MeshFormat::kObj).value();
  const NavMesh again = MeshFrom(text, {.walkable = true, .materials = true}).value().mesh;
  EXPECT_EQ(AreaOf(again), 24);
  EXPECT_EQ(AreaOf(again, "water"), 16);
  EXPECT_THAT(DescribeLoss(Ledge(), MeshFormat::kObj),
              testing::HasSubstr("the links, and the obstacles"));
  EXPECT_THAT(MeshFormatOf("level.map"), IsRefused(".obj"));
}

TEST(MeshPicture, ShowsAPathAndClipsWhatIsOffTheMesh) {
  const std::string bare = EncodePicture(Ledge(), {}).value();
  EXPECT_TRUE(LooksLikePng(bare));
  EXPECT_NE(EncodePicture(Ledge(), {.paths = {{{0, 0, 0}, {4, 0, 1}}}}).value(), bare);
  EXPECT_EQ(EncodePicture(Ledge(), {.markers = {{{1e9, 0, 0}}}}).value(), bare);
}

}  // namespace
}  // namespace wayline::maps
