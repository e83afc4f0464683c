// Each fixture has two tiles of 4 x 4 with a hump in the middle, the second of area 1, and an
// off-mesh connection that starts just beside the first.
#include <cstring>
#include <limits>

#include "tests/unit/formats/mesh_reading.h"

namespace wayline::maps {
namespace {

// Places in demo-32.bin.
constexpr size_t kFirstTile = 48;
constexpr size_t kPolygonCount = kFirstTile + 24;
constexpr size_t kFirstVertex = kFirstTile + 100;
constexpr size_t kFirstPolygon = kFirstVertex + 6 * 12;
constexpr size_t kFirstDetail = kFirstPolygon + 2 * 32 + 3 * 12;
constexpr size_t kConnection = kFirstDetail + 12 + 12 + 16 + 16;

template <typename Number>
absl::StatusOr<ImportedMesh> Patched(size_t at, Number number) {
  std::string bytes = FixtureBytes("tile_set/demo-32.bin");
  std::memcpy(&bytes[at], &number, sizeof number);
  return MeshFrom(bytes);
}

TEST(TileSet, EveryLayoutGivesTheSameMesh) {
  const NavMesh mesh = MeshFrom(FixtureBytes("tile_set/demo-32.bin")).value().mesh;
  EXPECT_EQ(mesh.vertices.size(), 6);
  EXPECT_EQ(AreaOf(mesh), 32);
  EXPECT_EQ(AreaOf(mesh, "area-1"), 16);
  EXPECT_EQ(mesh.join_height, 0.5);
  EXPECT_EQ(mesh.polygons[1].detail.size(), 4);
  EXPECT_THAT(mesh.detail_vertices, testing::Contains(Vec3{6, 1.5, 2}));
  EXPECT_THAT(mesh.links,
              testing::ElementsAre(MeshLink{"link-1000", {0, 0, 2}, {7, 0, 2}, 7, true, "area-5"}));
  for (const std::string name : {"demo-64", "dotrecast", "recast4j"}) {
    EXPECT_EQ(MeshFrom(FixtureBytes("tile_set/" + name + ".bin")).value().mesh, mesh) << name;
  }
}

TEST(TileSet, CostsNameAreas) {
  const NavMesh mesh =
      ReadMesh(FixtureBytes("tile_set/demo-32.bin"), "m", {.costs = {{"area-1", 10}}}).value().mesh;
  EXPECT_EQ(mesh.legend[mesh.polygons[1].terrain].cost, 10);
}

TEST(TileSet, IsRefusedWhereverItIsCut) {
  const std::string bytes = FixtureBytes("tile_set/demo-64.bin");
  for (size_t size = 8; size < bytes.size(); ++size) {
    ASSERT_FALSE(MeshFrom(bytes.substr(0, size)).ok()) << size;
  }
  EXPECT_THAT(MeshFrom(bytes.substr(0, bytes.size() - 1)),
              IsRefused("cut: it ends in tile 2 of 2"));
  EXPECT_THAT(MeshFrom(bytes + "more"), IsRefused("4 bytes follow"));
}

TEST(TileSet, NamesEachFault) {
  EXPECT_THAT(Patched(0, 0x54534554), IsRefused("tile cache"));
  EXPECT_THAT(Patched(8, -1), IsRefused("cut"));
  EXPECT_THAT(Patched(kPolygonCount, -1), IsRefused("tile 1 is inconsistent"));
  EXPECT_THAT(Patched(kFirstVertex, std::numeric_limits<float>::quiet_NaN()),
              IsRefused("not finite"));
  EXPECT_THAT(Patched(kFirstPolygon + 4, std::uint16_t{6}), IsRefused("uses vertex 6, but has 6"));
  EXPECT_THAT(Patched(kFirstPolygon + 30, std::uint8_t{7}), IsRefused("7 corners"));
  EXPECT_THAT(Patched(kFirstDetail + 4, 1), IsRefused("uses detail triangle 4, but has 4"));
}

TEST(TileSet, KeepsOutWhatDetourWouldNotWalk) {
  const ImportedMesh unflagged = Patched(kFirstPolygon + 28, std::uint16_t{0}).value();
  EXPECT_TRUE(unflagged.mesh.legend[unflagged.mesh.polygons[0].terrain].blocked);
  const ImportedMesh adrift = Patched(kConnection, -1.0F).value();
  EXPECT_THAT(adrift.mesh.links, testing::IsEmpty());
  EXPECT_THAT(adrift.rule, testing::HasSubstr("an end off the mesh"));
}

TEST(TileSet, RefusesOptionsThatItHasNoUseFor) {
  const std::string bytes = FixtureBytes("tile_set/demo-32.bin");
  EXPECT_THAT(MeshFrom(bytes, {.bake = true}), IsRefused("--bake is for OBJ and glTF"));
  EXPECT_THAT(ReadMesh(bytes, "m", {.cell_size = 2}), IsRefused("--cell-size is for grids"));
  EXPECT_THAT(Read(bytes), IsRefused("this is a mesh"));
  EXPECT_THAT(Read("..\n.#\n", {.mesh = {.walkable = true}}), IsRefused("--walkable is for"));
  EXPECT_THAT(Read("MSET\n#..#\n", {.blocked = "#"}), Draws("..../#..#"));
}

}  // namespace
}  // namespace wayline::maps
