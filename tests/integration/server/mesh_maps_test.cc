// A mesh is a kind of map like any other.
#include <cmath>
#include <functional>

#include "tests/integration/server/meshes_fixture.h"
#include "tests/integration/server/raw_client.h"
#include "tests/support/status_matchers.h"

namespace wayline::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A header for one triangle, and then its lists, cut within a vertex.
std::vector<v1::PutMapRequest> TriangleUpload() {
  std::vector<v1::PutMapRequest> messages(3);
  *messages[0].mutable_header() = MeshHeader("triangle");
  v1::Layout& layout = *messages[0].mutable_header()->mutable_layout();
  layout.set_topology(v1::TOPOLOGY_MESH);
  layout.mutable_mesh()->set_vertices(3);
  layout.mutable_mesh()->set_polygons(1);
  layout.mutable_mesh()->set_corners(3);
  for (const double number : {0, 0, 0, 4}) messages[1].mutable_mesh()->add_vertices_xyz(number);
  v1::MeshChunk& rest = *messages[2].mutable_mesh();
  for (const double number : {0, 0, 0, 0, 4}) rest.add_vertices_xyz(number);
  for (const int corner : {0, 1, 2}) rest.add_corners(corner);
  rest.add_corner_counts(3);
  rest.add_terrains(0);
  return messages;
}

TEST_F(Meshes, AnUploadMustBeJustWhatItsHeaderSays) {
  using Messages = std::vector<v1::PutMapRequest>;
  const auto refusal = [&](const std::function<void(Messages&, v1::Layout&)>& spoil) {
    Messages messages = TriangleUpload();
    spoil(messages, *messages[0].mutable_header()->mutable_layout());
    RawCall call(server, "/wayline.v1.MapService/PutMap");
    for (const v1::PutMapRequest& message : messages) call.Write(message.SerializeAsString());
    return call.Finish().error_message();
  };
  EXPECT_THAT(refusal([](auto& all, auto&) { all.pop_back(); }), HasSubstr("9 numbers, but 4"));
  EXPECT_THAT(refusal([](auto& all, auto&) { all[2].mutable_mesh()->add_corners(0); }),
              HasSubstr("`corners` has 3 numbers, but 4"));
  EXPECT_THAT(refusal([](auto& all, auto&) { all[2].mutable_mesh()->clear_terrains(); }),
              HasSubstr("`terrains`"));
  EXPECT_THAT(refusal([](auto& all, auto&) { all[2].mutable_mesh()->set_corners(0, 3); }),
              HasSubstr("vertex"));
  EXPECT_THAT(refusal([](auto& all, auto&) { all[2].mutable_mesh()->set_vertices_xyz(0, NAN); }),
              HasSubstr("nan"));
  EXPECT_THAT(refusal([](auto& all, auto&) { all[1].set_cells("."); }), HasSubstr("a chunk"));
  EXPECT_THAT(refusal([](auto&, auto& layout) { layout.mutable_mesh()->set_polygons(1 << 21); }),
              HasSubstr("polygons"));
  EXPECT_THAT(refusal([](auto&, auto& layout) { layout.set_width(4); }), HasSubstr("no width"));
  EXPECT_THAT(refusal([](auto&, auto& layout) { layout.clear_topology(); }),
              HasSubstr("TOPOLOGY_MESH"));
  EXPECT_THAT(refusal([](auto&, auto& layout) { layout.mutable_legend(0)->set_color("#12345g"); }),
              HasSubstr("#rrggbb"));
  EXPECT_TRUE(absl::IsNotFound(client.GetMap("triangle").status()));

  EXPECT_EQ(refusal([](auto&, auto& layout) { layout.mutable_legend(0)->set_color("#00AA0f"); }),
            "");
  const v1::Layout layout = client.GetMap("triangle").value().layout();
  EXPECT_EQ(layout.legend(0).color(), "#00aa0f");
  EXPECT_EQ(layout.mesh().bounds().max().x(), 4);
}

TEST_F(Meshes, ALargeOneComesBackInChunksAsItWasPut) {
  Mesh mesh = TwoStoreys();
  mesh.polygons[0].detail = {{0, 1, 4}, {0, 4, 5}};
  mesh.polygons.push_back({{0, 1, 2}});  // Without area.
  for (int i = 0; i < 200'000; ++i) mesh.vertices.push_back({0.001 * i, 0, 0});
  EXPECT_EQ(client.PutMesh(MeshHeader("m"), mesh).value().notes_size(), 1);
  EXPECT_TRUE(*client.ReadMesh("m").value().mesh == mesh);
  MeshData copy;
  ASSERT_THAT(copy.Apply(client.WatchMap("m").Next().value()), Succeeds());
  EXPECT_TRUE(*copy.mesh == mesh);
}

TEST_F(Meshes, AWatcherAndTheListsFollowEachEdit) {
  MapWatch watch = client.WatchMap("m");
  MeshData copy;
  const auto follow = [&] { ASSERT_THAT(copy.Apply(watch.Next().value()), Succeeds()); };
  follow();
  client.EditMap(CrateAndDrop("m")).value();
  follow();
  EXPECT_EQ(copy.obstacles.at("crate").box().max().z(), 8);
  EXPECT_EQ(copy.links.at("drop").cost(), 3);
  EXPECT_EQ(client.ListMeshLinks("m").value().at(0).name(), "drop");

  v1::EditMapRequest edit;
  edit.set_name("m");
  AddObstacleRemoval(edit, "crate");
  AddLinkRemoval(edit, "drop");
  AddCylinder(edit, "barrel", {2, 0, 2}, 0.5, 1);
  client.EditMap(edit).value();
  follow();
  EXPECT_THAT(copy.obstacles, ElementsAre(testing::Key("barrel")));
  EXPECT_TRUE(copy.links.empty());
  EXPECT_EQ(client.ListMeshObstacles("m").value().at(0).cylinder().radius(), 0.5);
  EXPECT_EQ(client.ReadMesh("m").value().Furnishings().DebugString(),
            copy.Furnishings().DebugString());
}

TEST_F(Meshes, ItsEditsOutliveAForkARestartAndABackup) {
  client.EditMap(CrateAndDrop("m")).value();
  client.ForkMap("m", "fork").value();
  v1::EditMapRequest edit;
  edit.set_name("m");
  AddObstacleRemoval(edit, "crate");
  client.EditMap(edit).value();
  server.Restart();

  const ScratchFolder restored;
  const std::string backup = server.folder().PathOf("maps.backup");
  ASSERT_EQ(RunProgram({"wayline-server", "--data", data.path(), "--backup", backup}).exit_status,
            0);
  ASSERT_EQ(
      RunProgram({"wayline-server", "--data", restored.path(), "--restore", backup}).exit_status,
      0);
  const ServerProcess other({"--data", restored.path()});
  for (const Client& each : {client, other.Connect().WithFeatures(MeshFeatures())}) {
    EXPECT_EQ(CostAcross(each, "m"), 10);
    EXPECT_NEAR(CostAcross(each, "fork"), kRoundTheCrate, 1e-4);
    EXPECT_EQ(each.GetMap("fork").value().links(), 1);
  }
}

TEST_F(Meshes, AnEditMayHaveToKeepTwoPointsConnected) {
  v1::EditMapRequest edit = CrateAndDrop("m");
  AddKeepMeshConnected(edit, {0, 0, 5}, {10, 0, 5});
  EXPECT_THAT(client.EditMap(edit), Succeeds());
  AddBox(edit, "wall", {7, -1, -1}, {8, 1, 11});
  EXPECT_TRUE(absl::IsAborted(client.EditMap(edit).status()));
}

TEST_F(Meshes, AnEditForTheOtherKindOfMapChangesNothing) {
  std::vector<v1::EditMapRequest> edits(8);
  AddPaint(edits[0], {0, 0}, "#");
  AddObstacle(edits[1], "rock", {0, 0});
  AddLink(edits[2], "jump", {0, 0}, {1, 0});
  edits[3] = CrateAndDrop("m");
  AddKeepConnected(edits[3], {0, 0}, {1, 0});
  edits[4].add_changes()->mutable_place_mesh_obstacle()->set_name("shapeless");
  AddBox(edits[5], "crate", {}, {1, 1, 1});
  AddMeshLink(edits[6], "jump", {}, {1, 0, 0});
  AddPaint(edits[7], {2, 0}, "#");
  AddKeepMeshConnected(edits[7], {}, {});
  for (int i = 0; i < std::ssize(edits); ++i) {
    edits[i].set_name(i < 5 ? "m" : "grid");
    EXPECT_FALSE(client.EditMap(edits[i]).ok()) << i;
    EXPECT_EQ(client.GetMap(edits[i].name()).value().version(), 1);
  }
}

TEST_F(Meshes, AClientWithoutTheFeatureGetsUnsupported) {
  const Client old = server.Connect().WithFeatures(GridFeatures());
  v1::EditMapRequest edit;
  edit.set_name("m");
  edit.set_ignore_missing(true);
  AddObstacleRemoval(edit, "door");
  for (const absl::Status& status :
       {old.ReadMap("m").status(), old.WatchMap("m").Next().status(), old.EditMap(edit).status(),
        old.ListObstacles("m").status(), old.ListLinks("m").status(),
        old.GetSeeker("m", "elf").status()}) {
    EXPECT_TRUE(absl::IsUnimplemented(status)) << status;
  }
  EXPECT_EQ(old.ListMaps().value().size(), 2);

  MapWatch watch = old.WatchMap("grid");
  ASSERT_THAT(watch.Next(), Succeeds());
  client.PutMesh(MeshHeader("grid"), TwoStoreys()).value();
  EXPECT_TRUE(absl::IsUnimplemented(watch.Next().status()));
}

}  // namespace
}  // namespace wayline::test
