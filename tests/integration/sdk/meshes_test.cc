#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

#include "tests/integration/sdk/fixtures.h"

namespace wayline::test {
namespace {

// Unit squares on level ground, each with corners of its own.
Mesh Tiles(int columns, int rows) {
  Mesh mesh;
  for (int tile = 0; tile < columns * rows; ++tile) {
    const int row = tile / columns;
    const auto x = static_cast<double>(tile % columns);
    const auto z = static_cast<double>(row);
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(),
                         {{x, 0, z}, {x + 1, 0, z}, {x + 1, 0, z + 1}, {x, 0, z + 1}});
    mesh.polygons.push_back({{first, first + 1, first + 2, first + 3}});
  }
  return mesh;
}

class SdkMeshes : public testing::Test {
 protected:
  SdkMeshes() {
    header_.set_name("m");
    edit_.set_name("m");
  }

  ServerProcess server_;
  Client client_ = ServerProcess::Connect(Patient(server_.options())).WithFeatures(MeshFeatures());
  v1::PutMapHeader header_;
  v1::EditMapRequest edit_;
};

TEST_F(SdkMeshes, AMeshOfSeveralChunksGoesUpAndComesBack) {
  const Mesh mesh = Tiles(110, 100);
  *header_.mutable_lifetime() = Ephemeral();
  ASSERT_TRUE(client_.PutMesh(header_, mesh).ok());
  const absl::StatusOr<MeshData> read = client_.ReadMesh("m");
  ASSERT_TRUE(read.ok()) << read.status();
  EXPECT_TRUE(*read->mesh == mesh);
  MeshData watched;
  ASSERT_TRUE(watched.Apply(client_.WatchMap("m").Next().value()).ok());
  EXPECT_TRUE(*watched.mesh == mesh);
}

TEST_F(SdkMeshes, ACopyFollowsItsWatchAcrossARestartAndCanBePutAgain) {
  ASSERT_TRUE(client_.PutMesh(header_, Tiles(4, 4)).ok());
  MapWatch watch = client_.WatchMap("m");
  MeshData copy;
  ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());
  server_.Restart();
  AddBox(edit_, "wall", {2.5, 1, 5}, {1.5, -1, -1});
  AddMeshLink(edit_, "vault", {1, 0, 1}, {3, 0, 1}, 5);
  ASSERT_TRUE(client_.EditMap(edit_).ok());
  ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());
  EXPECT_EQ(copy.obstacles.at("wall").box().min().x(), 1.5);
  EXPECT_EQ(client_.ListMeshObstacles("m")->size(), 1U);
  EXPECT_EQ(client_.ListMeshLinks("m")->size(), 1U);

  header_.set_name("again");
  *header_.mutable_layout() = copy.info.layout();
  ASSERT_TRUE(client_.PutMesh(header_, *copy.mesh, copy.Furnishings()).ok());
  EXPECT_NEAR(client_.FindMeshPath("again", {1, 0, 3}, {3, 0, 1})->cost(), 7, 1e-6);
  EXPECT_EQ(client_.FindMeshPath("again", {3, 0, 1}, {1, 0, 3})->reason(), v1::REASON_UNREACHABLE);
}

TEST_F(SdkMeshes, NeitherKindOfMapIsTakenForTheOther) {
  ASSERT_TRUE(client_.PutMesh(header_, Tiles(1, 1)).ok());
  server_.PutMap("grid", {"."});
  EXPECT_FALSE(client_.ReadMap("m").ok());
  EXPECT_FALSE(client_.ListObstacles("m").ok());
  EXPECT_FALSE(client_.ListLinks("m").ok());
  EXPECT_FALSE(client_.ReadMesh("grid").ok());
  EXPECT_TRUE(absl::IsUnimplemented(client_.WithFeatures({}).ReadMesh("m").status()));
  header_.set_name("empty");
  EXPECT_TRUE(absl::IsInvalidArgument(client_.PutMesh(header_, {}).status()));
}

}  // namespace
}  // namespace wayline::test
