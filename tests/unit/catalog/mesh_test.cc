// Meshes go through all that the catalog does for grids.

#include "server/catalog/backup.h"
#include "tests/support/memory_limit.h"
#include "tests/unit/catalog/fixtures.h"
#include "tests/unit/mesh_world/faces.h"

namespace wayline::server {
namespace {

using testing::HasSubstr;

// A yard of two slabs, under a roof.
class StoredMesh : public testing::TestWithParam<const char*> {
 protected:
  static constexpr Point3 kWest = {1, 0, 5};
  static constexpr Point3 kEast = {9, 0, 5};
  static constexpr Point3 kRoof = {1, 4, 5};

  static MeshSource Yard() {
    MeshSource source = SourceOf(
        {Slab({0, 0}, {5, 10}), Slab({5, 0}, {10, 10}, 0, kMudTerrain), Slab({0, 0}, {10, 10}, 4)},
        0.4);
    source.legend[kMudTerrain].color = 0x804000;
    source.detail_counts = {0, 0, 2};
    source.detail_corners = {8, 9, 10, 8, 10, 11};
    return source;
  }
  static bool Reaches(const TestCatalog& on, const std::string& name, Point3 from, Point3 to,
                      std::uint64_t version = 0) {
    return Leads(ViewOfMesh(on.Get(name, version).value()->mesh), from, to);
  }

  const MeshObstacle wall{"wall", Box3{{4, -1, -1}, {6, 1, 11}}};
  const MeshObstacle post{"post", Cylinder{{3, 0, 8}, 0.5, 2}};
  const MeshLink drop{"drop", kRoof, kWest, 3, "jump"};
  const MeshLink ladder{"ladder", kEast, {9, 4, 5}, 5, "", 0, true};
  ScratchStore store{GetParam()};
  TestCatalog catalog{store, {.max_obstacles = 2, .checkpoint_edits = 3}};
};
INSTANTIATE_TEST_SUITE_P(, StoredMesh, testing::ValuesIn(ScratchStore::kKinds),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(StoredMesh, KeepsItsEditsAndForksThroughRestarts) {
  const MeshSource source =
      catalog->PutMesh("m", Yard(), {.furnishings = {drop, post}}).value().snapshot->mesh->source();
  catalog.Apply("m", {wall});
  catalog->Fork("m", "fork").value();
  for (int i = 0; i < 4; ++i) {
    const bool open = i % 2 == 0;
    catalog.Apply("m", open ? std::vector<Change>{RemoveObstacle{"wall"}, RemoveLink{"drop"}}
                            : std::vector<Change>{wall, drop});
    catalog.Restart();
    EXPECT_EQ(catalog->List("fork", 1).value().at(0).links, open ? 0 : 1);
    EXPECT_EQ(Reaches(catalog, "m", kWest, kEast), open);
    EXPECT_EQ(Reaches(catalog, "m", kRoof, kWest), !open);
    EXPECT_FALSE(Reaches(catalog, "fork", kWest, kEast));
  }
  const MeshPtr mesh = catalog.Get("m").value()->mesh;
  EXPECT_TRUE(mesh->source() == source);
  EXPECT_TRUE(mesh->obstacles().Find("post")->shape == post.shape);
  EXPECT_EQ(&mesh->joined(), &catalog.Get("fork").value()->mesh->joined());

  catalog.Restart();
  const MapLayout listed = catalog->List("", 1).value().at(0).layout;
  EXPECT_EQ(listed.topology, Topology::kMesh);
  EXPECT_EQ(listed.mesh.detail_triangles, 2);
  EXPECT_EQ(listed.mesh.bounds.max, (Point3{10, 4, 10}));
  EXPECT_EQ(listed.legend[kMudTerrain].color, 0x804000);
}

TEST_P(StoredMesh, IsBackedUpAndRestored) {
  catalog->PutMesh("m", Yard(), {.furnishings = {drop}}).value();
  catalog.Apply("m", {wall});
  const test::ScratchFolder folder;
  const auto live = store.url().empty() ? OpenSqliteForBackup(store.directory()) : store.Open();
  EXPECT_EQ(BackUp(*live.value(), folder.PathOf("copy")).value().maps, 1);
  const ScratchStore target(GetParam());
  Restore(folder.PathOf("copy"), *target.Open().value()).value();
  const TestCatalog restored(target);
  EXPECT_TRUE(Reaches(restored, "m", kRoof, kWest));
  EXPECT_FALSE(Reaches(restored, "m", kWest, kEast));
}

TEST_P(StoredMesh, TellsWatchersOnEveryReplicaWhatChanged) {
  const std::uint64_t uid =
      catalog->PutMesh("m", Yard(), {.furnishings = {drop, post}}).value().uid;
  std::optional<TestCatalog> replica;
  const TestCatalog& reader = store.url().empty() ? catalog : replica.emplace(store);
  const auto watch = reader->Watch("m", {uid, 1}).value();
  const std::uint64_t version =
      catalog.Apply("m", {RemoveObstacle{"post"}, wall, RemoveLink{"drop"}, ladder});
  const DeltaPtr delta = NextStep(*watch).deltas.at(0);
  EXPECT_THAT(delta->placed_mesh_obstacles, ElementsAre(wall));
  EXPECT_THAT(delta->removed_mesh_obstacles, ElementsAre("post"));
  EXPECT_THAT(delta->placed_mesh_links, ElementsAre(ladder));
  EXPECT_THAT(delta->removed_links, ElementsAre("drop"));
  EXPECT_TRUE(Reaches(reader, "m", kRoof, kEast, version));
  EXPECT_THAT(reader->Watch("m", {}, {true, true, true}).status(),
              FailsWith(StatusCode::kUnimplemented, "FEATURE_MESHES"));
}

TEST_P(StoredMesh, KeepsPointsConnected) {
  catalog->PutMesh("m", Yard(), {.furnishings = {drop, ladder}}).value();
  const auto apply = [&](const Change& change, Point3 from, Point3 to) {
    return catalog
        ->Apply("m", {.changes = {change},
                      .keep_connected = {{.profile = {.takes_links = true},
                                          .on_mesh = std::array{from, to}}}})
        .status();
  };
  EXPECT_THAT(apply(wall, kWest, kEast),
              FailsWith(StatusCode::kAborted, "1,0,5 would not be connected to 9,0,5"));
  EXPECT_THAT(apply(post, kWest, {3, 0, 8}), FailsWith(StatusCode::kAborted, "3,0,8"));
  EXPECT_THAT(apply(post, kWest, {30, 0, 8}),
              FailsWith(StatusCode::kInvalidArgument, "from the mesh"));
  EXPECT_THAT(apply(wall, kEast, kWest), Succeeds());
}

TEST_P(StoredMesh, RefusesWhatIsWrongAndChangesNothing) {
  const MapInfo put =
      catalog->PutMesh("m", Yard(), {.furnishings = {post, MeshLink{"leap", kRoof, {40, 0, 0}}}})
          .value();
  EXPECT_THAT(put.notes, ElementsAre(HasSubstr("the link 'leap'")));
  EXPECT_THAT(catalog->PutMesh("n", Yard(), {.furnishings = {drop, drop}}).status(),
              FailsWith(StatusCode::kInvalidArgument, "two links"));
  catalog.Put("grid", {".."});
  const std::tuple<const char*, Edit, const char*> faults[] = {
      {"m", {{wall, SetCell({0, 0})}}, "no cells to paint"},
      {"m", {{Obstacle{"door", {{0, 0, 1, 1}}}}}, "the map is a mesh"},
      {"m", {{PlacedLink{"jump"}}}, "the map is a mesh"},
      {"m", {.changes = {wall}, .keep_connected = {Connection()}}, "the map is a mesh"},
      {"m", {{RemoveObstacle{"ghost"}}}, "no obstacle named 'ghost'"},
      {"m", {{MeshLink{"leap", kRoof, {40, 0, 0}}}}, "more than 2 from the mesh"},
      {"m", {{MeshLink{"dear", kRoof, kWest, -1}}}, "the cost of the link"},
      {"m", {{wall, MeshObstacle{"third", post.shape}}}, "3 obstacles"},
      {"grid", {{wall}}, "the map is a grid"},
      {"grid", {{drop}}, "the map is a grid"},
      {"grid",
       {.changes = {SetCell({0, 0})}, .keep_connected = {{.on_mesh = std::array{kWest, kEast}}}},
       "the map is a grid"}};
  for (const auto& [name, edit, cause] : faults) {
    EXPECT_THAT(catalog->Apply(name, edit).status(),
                FailsWith(StatusCode::kInvalidArgument, cause));
    EXPECT_EQ(catalog.Get(name).value()->version, 1);
  }
  EXPECT_THAT(catalog->Apply("m", {.changes = {RemoveLink{"ghost"}, wall}, .ignore_missing = true})
                  .status(),
              Succeeds());
  catalog.Restart();
  EXPECT_FALSE(Reaches(catalog, "m", kWest, kEast));
}

TEST_P(StoredMesh, ReplacesAGridAndIsReplacedByOne) {
  const std::uint64_t uid = catalog.Put("m", {".."}).uid;
  const auto watch = catalog->Watch("m", {uid, 1}).value();
  catalog->PutMesh("m", Yard(), {.replace = true}).value();
  EXPECT_NE(NextStep(*watch).snapshot.value().snapshot->mesh, nullptr);
  catalog.Put("m", {"#."}, {.replace = true});
  EXPECT_NE(NextStep(*watch).snapshot.value().snapshot->content, nullptr);
}

TEST_P(StoredMesh, IsNotTakenForDamagedWhenThereIsNoMemoryToJoinIt) {
  catalog->PutMesh("m", Yard()).value();
  catalog.Put("z", {"."});
  store.Tamper(
      "DELETE FROM wayline_checkpoints WHERE uid IN "
      "(SELECT uid FROM wayline_maps WHERE name = 'z')");
  {
    const MemoryLimit no_memory(1);
    catalog.Restart();
    // The search for damage after a start goes by name, so it has then been past the mesh.
    const auto searched = [&] { return !catalog->List("m", 1).value().at(0).damage.ok(); };
    ASSERT_TRUE(!store.url().empty() || Eventually(searched));
    EXPECT_THAT(catalog.Get("m").status(),
                FailsWith(StatusCode::kResourceExhausted, "joining the mesh"));
  }
  EXPECT_THAT(catalog->List("", 1).value().at(0).damage, Succeeds());
  EXPECT_TRUE(Reaches(catalog, "m", kWest, kEast));
}

TEST_P(StoredMesh, IsNotLeftOutOfABackupWhenThereIsNoMemoryToJoinIt) {
  catalog->PutMesh("m", Yard()).value();
  const auto beside = store.url().empty() ? OpenSqliteForBackup(store.directory()) : store.Open();
  const test::ScratchFolder folder;
  const MemoryLimit no_memory(1);
  EXPECT_THAT(BackUp(*beside.value(), folder.path() / "maps.backup").status(),
              FailsWith(StatusCode::kResourceExhausted, "joining the mesh"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace wayline::server
