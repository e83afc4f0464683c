#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "tests/unit/formats/mesh_reading.h"

namespace wayline::maps {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

const MeshOptions kWalkable{.walkable = true};
const std::string kCorners = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n";

TEST(Obj, SplitsWhatIsNotConvexAndNamesTerrainsByMaterial) {
  const std::string hall = FixtureBytes("obj/hall.obj");
  const NavMesh mesh = MeshFrom(hall, {.walkable = true, .materials = true}).value().mesh;
  EXPECT_EQ(mesh.vertices.size(), 7);
  EXPECT_EQ(mesh.polygons.size(), 3);
  EXPECT_EQ(AreaOf(mesh), 100);
  EXPECT_EQ(AreaOf(mesh, "pond"), 36);
  EXPECT_EQ(AreaOf(MeshFrom(hall, kWalkable).value().mesh, "pond"), 0);
  EXPECT_THAT(MeshFrom(hall), testing::AllOf(IsRefused("--bake"), IsRefused("--walkable")));
}

TEST(Obj, TurnsAndMirrorsAxes) {
  const std::string flat = "v 1 2 3\nv 5 2 3\nv 1 7 3\nf 1 2 3\n";
  EXPECT_THAT(MeshFrom(flat, kWalkable), IsRefused("--up z"));
  MeshOptions options{.walkable = true, .up = MeshOptions::Up::kZ};
  EXPECT_EQ(MeshFrom(flat, options).value().mesh.vertices[0], (Vec3{1, 3, -2}));
  options.mirror = 'z';
  EXPECT_EQ(MeshFrom(flat, options).value().mesh.vertices[0], (Vec3{1, 3, 2}));
}

TEST(Obj, LeavesOutDegeneratePolygonsWithANote) {
  const ImportedMesh imported =
      MeshFrom(kCorners + "f 1 2 3\nf 1 1 2\nf 1 3 2 4\nf 1 2\n", kWalkable).value();
  EXPECT_EQ(imported.mesh.polygons.size(), 1);
  EXPECT_THAT(imported.rule, testing::AllOf(HasSubstr("no area"), HasSubstr("3")));
}

TEST(Obj, NamesTheLineOfAFault) {
  EXPECT_THAT(MeshFrom(kCorners + "f 1 2 5\n", kWalkable),
              IsRefused("m:5: this face uses vertex 5"));
  EXPECT_THAT(MeshFrom(kCorners + "f 0 1 2\n", kWalkable), IsRefused("m:5: \"0\" names no vertex"));
  EXPECT_THAT(MeshFrom(kCorners + "f -5 1 2\n", kWalkable), IsRefused("names no vertex"));
  EXPECT_THAT(MeshFrom(kCorners + "v 0 nan 0\n", kWalkable), IsRefused("not finite"));
  EXPECT_THAT(MeshFrom(kCorners + "v 0 1,5 0\n", kWalkable),
              IsRefused("m:5: \"1,5\" is not a number"));
  EXPECT_THAT(MeshFrom(kCorners + "v 0 1\n", kWalkable), IsRefused("three numbers"));
  EXPECT_THAT(MeshFrom(kCorners + "surf 0 1\n", kWalkable), IsRefused("polygons only"));
  EXPECT_THAT(MeshFrom(kCorners, kWalkable), IsRefused("nothing is walkable"));
}

TEST(ConvexPieces, CoverJaggedOutlinesExactly) {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    Outline star(5 + random() % 30);
    const Vec3 centre{round % 2 * 1e6, 0, 0};
    for (size_t i = 0; i < star.size(); ++i) {
      const double angle = (round % 3 == 0 ? -2.0 : 2.0) * std::numbers::pi * i / star.size();
      const double radius = 1 + random() % 9;
      star[i] = {centre.x + radius * std::cos(angle), 0, radius * std::sin(angle)};
    }
    double left = 0;
    for (size_t i = 0; i < star.size(); ++i)
      left += std::abs(Turn(centre, star[i], star[(i + 1) % star.size()]));
    for (const Outline& piece : ConvexPieces(star)) {
      for (size_t i = 2; i < piece.size(); ++i)
        left -= std::abs(Turn(piece[0], piece[i - 1], piece[i]));
    }
    ASSERT_NEAR(left, 0, 1e-6) << round;
  }
}

TEST(ConvexPieces, KeepAHoleThatIsJoinedToTheRim) {
  const std::string ring =
      "v 0 0 0\nv 0 0 6\nv 6 0 6\nv 6 0 0\nv 2 0 2\nv 4 0 2\nv 4 0 4\nv 2 0 4\n";
  EXPECT_EQ(AreaOf(MeshFrom(ring + "f 1 2 3 4 1 5 6 7 8 5\n", kWalkable).value().mesh), 32);
}

TEST(Gltf, PlacesAMeshByItsNodes) {
  for (const char* file : {"gltf/yard.gltf", "gltf/yard.glb"}) {
    const NavMesh mesh =
        MeshFrom(FixtureBytes(file), {.walkable = true, .materials = true}).value().mesh;
    EXPECT_EQ(AreaOf(mesh, "mud"), 60) << file;
    EXPECT_THAT(mesh.vertices, testing::Contains(Vec3{90, 2, -6})) << file;
  }
}

TEST(Gltf, ReadsABufferBesideIt) {
  const std::string binary = FixtureBytes("gltf/yard.glb");
  const std::string text =
      Replaced(FixtureBytes("gltf/yard.gltf"), R"("uri": ")", R"("uri": "yard.bin", "name": ")");
  const auto beside = [&](const std::string& path) -> absl::StatusOr<std::string> {
    if (path != "yard.bin") return absl::NotFoundError("missing");
    return binary.substr(binary.size() - 60);
  };
  EXPECT_EQ(AreaOf(ReadMesh(text, "m", {.mesh = kWalkable}, beside).value().mesh), 60);
  EXPECT_THAT(ReadMesh(Replaced(text, "yard.bin", "gone.bin"), "m", {.mesh = kWalkable}, beside),
              IsRefused("buffer \"gone.bin\": missing"));
}

TEST(Gltf, NamesEachFault) {
  const auto with = [](std::string_view old, std::string_view replacement) {
    return MeshFrom(Replaced(FixtureBytes("gltf/yard.gltf"), old, replacement), kWalkable);
  };
  EXPECT_THAT(with(R"("count": 4)", R"("count": 4000000000)"), IsRefused("past the end"));
  EXPECT_THAT(with(R"("count": 4)", R"("count": 3)"), IsRefused("uses vertex 3, but there are 3"));
  EXPECT_THAT(with(R"("children": [1])", R"("children": [0])"), IsRefused("twice"));
  EXPECT_THAT(with(R"("mesh": 0)", R"("mesh": 2)"), IsRefused("mesh 2 is used"));
  EXPECT_THAT(with(R"("scene": 0)", R"("extensionsRequired": ["KHR_draco_mesh_compression"])"),
              IsRefused("without compression"));
  EXPECT_THAT(MeshFrom(FixtureBytes("gltf/yard.glb").substr(0, 200), kWalkable), IsRefused("cut"));
}

TEST(Bake, KeepsAUnitsRadiusFromTheEdgeAndReportsProgress) {
  std::vector<double> shares;
  MeshOptions options{
      .bake = true, .materials = true, .progress = [&](double share) { shares.push_back(share); }};
  const std::string hall = FixtureBytes("obj/hall.obj");
  const NavMesh mesh = MeshFrom(hall, options).value().mesh;
  EXPECT_THAT(AreaOf(mesh), DoubleNear(8.4 * 8.4, 4));
  EXPECT_THAT(AreaOf(mesh, "pond"), DoubleNear(5.2 * 5.2, 4));
  EXPECT_EQ(mesh.join_height, 0.9);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
  options.mirror = 'x';
  EXPECT_THAT(AreaOf(MeshFrom(hall, options).value().mesh), DoubleNear(AreaOf(mesh), 4));
  options.baking.radius = 2;
  EXPECT_THAT(AreaOf(MeshFrom(hall, options).value().mesh), DoubleNear(5.4 * 5.4, 4));
}

TEST(Bake, IsTheSameFarFromTheOrigin) {
  const auto square_at = [](double x) {
    return MeshFrom(
               fmt::format("v {0} 0 0\nv {0} 0 20\nv {1} 0 20\nv {1} 0 0\nf 1 2 3 4\n", x, x + 20),
               {.bake = true})
        .value()
        .mesh;
  };
  EXPECT_THAT(AreaOf(square_at(4e6)), DoubleNear(AreaOf(square_at(0)), 1e-6));
}

TEST(Bake, RefusesWhatCannotBeBaked) {
  const std::string hall = FixtureBytes("obj/hall.obj");
  EXPECT_THAT(MeshFrom(kCorners + "f 1 2 3 4\n", {.bake = true}), IsRefused("nothing is walkable"));
  EXPECT_THAT(MeshFrom(kCorners + "v 9e6 0 9e6\nf 1 2 5\n", {.bake = true}),
              IsRefused("--voxel-size"));
  EXPECT_THAT(MeshFrom(hall, {.bake = true, .baking = {.slope = 90}}),
              IsRefused("--unit-slope is 90"));
  EXPECT_THAT(MeshFrom(hall, {.walkable = true, .baking = {.radius = 1}}), IsRefused("for --bake"));
}

}  // namespace
}  // namespace wayline::maps
