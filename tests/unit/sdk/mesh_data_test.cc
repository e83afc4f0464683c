#include "wayline/mesh_data.h"

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "client/sdk/mesh_chunks.h"
#include "wayline/map_data.h"

namespace wayline {
namespace {

// A square with a hump, and a triangle beside it.
Mesh TwoPolygons() {
  return {{{0, 0, 0}, {2, 0, 0}, {2, 0, 2}, {0, 0, 2}, {4, 0, 1}, {1, 1, 1}},
          {{{0, 1, 2, 3}, 0, {{0, 1, 5}, {1, 2, 5}, {2, 3, 5}, {3, 0, 5}}}, {{1, 4, 2}, 1}}};
}

v1::WatchMapResponse MeshSnapshot(std::size_t chunk_bytes = 1000) {
  v1::WatchMapResponse update;
  update.set_uid(7);
  update.set_version(1);
  v1::Layout& layout = *update.mutable_snapshot()->mutable_layout();
  layout.set_topology(v1::TOPOLOGY_MESH);
  layout.add_legend();
  layout.add_legend();
  internal::CountMesh(TwoPolygons(), *layout.mutable_mesh());
  internal::SplitMesh(TwoPolygons(), chunk_bytes, [&](v1::MeshChunk& chunk) {
    update.mutable_mesh()->MergeFrom(chunk);
    return true;
  });
  update.add_placed_mesh_obstacles()->set_name("crate");
  return update;
}

TEST(MeshData, AMeshIsTheSameInChunksOfAnySize) {
  for (const std::size_t chunk_bytes : {1, 30, 100, 1000}) {
    MeshData data;
    ASSERT_TRUE(data.Apply(MeshSnapshot(chunk_bytes)).ok());
    EXPECT_EQ(*data.mesh, TwoPolygons());
  }
}

TEST(MeshData, EditsChangeObstaclesAndLinksAndShareThePolygons) {
  MeshData data;
  ASSERT_TRUE(data.Apply(MeshSnapshot()).ok());
  const MeshData before = data;
  v1::WatchMapResponse edit;
  edit.set_uid(7);
  edit.set_version(2);
  edit.add_removed_mesh_obstacles("crate");
  edit.add_placed_mesh_links()->set_name("drop");
  ASSERT_TRUE(data.Apply(edit).ok());
  EXPECT_TRUE(data.obstacles.empty());
  EXPECT_EQ(data.info.links(), 1U);
  EXPECT_EQ(data.info.version(), 2U);
  EXPECT_EQ(data.mesh, before.mesh);
  edit.set_uid(8);
  EXPECT_FALSE(data.Apply(edit).ok());
  ASSERT_TRUE(data.Apply(MeshSnapshot()).ok());
  EXPECT_TRUE(data.links.empty());
}

TEST(MeshData, AMalformedSnapshotChangesNothing) {
  const std::vector<std::function<void(v1::MeshChunk&)>> faults = {
      [](v1::MeshChunk& mesh) { mesh.set_corners(0, 6); },
      [](v1::MeshChunk& mesh) { mesh.set_corner_counts(1, 4'000'000'000); },
      [](v1::MeshChunk& mesh) { mesh.set_terrains(1, 2); },
      [](v1::MeshChunk& mesh) { mesh.set_detail_counts(1, 1); },
      [](v1::MeshChunk& mesh) { mesh.set_detail_corners(0, 6); },
      [](v1::MeshChunk& mesh) { mesh.mutable_terrains()->RemoveLast(); },
      [](v1::MeshChunk& mesh) { mesh.Clear(); }};
  for (const auto& spoil : faults) {
    v1::WatchMapResponse update = MeshSnapshot();
    spoil(*update.mutable_mesh());
    MeshData data;
    EXPECT_FALSE(data.Apply(update).ok());
    EXPECT_TRUE(data.obstacles.empty() && data.mesh->polygons.empty());
  }
  EXPECT_FALSE(MapData().Apply(MeshSnapshot()).ok());
}

}  // namespace
}  // namespace wayline
