// Floors, hexes and links through the map calls, for clients that know of them and that do not.

#include <gmock/gmock.h>

#include "tests/support/server_process.h"
#include "tests/support/status_matchers.h"
#include "wayline/features.h"

namespace wayline::test {
namespace {

using testing::ElementsAre;
using testing::Key;

class Worlds : public testing::Test {
 protected:
  // Two floors of 3 x 1 cells, with a wall in the middle of the upper one.
  absl::Status PutTower(const v1::Furnishings& furnishings = {},
                        v1::Topology topology = v1::TOPOLOGY_SQUARE_GRID) {
    v1::PutMapHeader header;
    header.set_name("m");
    header.set_replace(true);
    v1::Layout& layout = *header.mutable_layout();
    layout.set_topology(topology);
    layout.set_width(3);
    layout.set_height(1);
    layout.set_floors(2);
    return client.PutMap(header, std::vector<std::uint8_t>{0, 0, 0, 0, 1, 0}, furnishings).status();
  }

  static v1::EditMapRequest NewEdit() {
    v1::EditMapRequest edit;
    edit.set_name("m");
    return edit;
  }

  ServerProcess server{{"--max-index-mib", "0"}};
  Client unaware = server.Connect();
  Client client = unaware.WithFeatures(GridFeatures());
};

TEST_F(Worlds, AnExportHoldsWhatAPutNeedsToMakeTheSameMap) {
  ASSERT_THAT(PutTower({}, v1::TOPOLOGY_HEX_EVEN_R), Succeeds());
  v1::EditMapRequest edit = NewEdit();
  v1::Paint& paint = AddPaint(edit, {0, 0, 1, 1}, "#");
  for (const int value : {2, 0}) paint.add_xy(value);
  paint.add_floors(1);
  AddHazard(edit, "smoke", {0, 0, 2, 1, 1}, ".");
  AddObstacle(edit, "door", {1, 0, 1, 1});
  AddLink(edit, "stairs", {2, 0}, {0, 0, 1}, 2.5).set_kind("stair");
  ASSERT_THAT(client.EditMap(edit).status(), Succeeds());
  EXPECT_THAT(client.ReadMap("m").value().cells, ElementsAre(1, 1, 0, 0, 1, 1));

  const MapParts parts = client.ExportMap("m").value();
  EXPECT_THAT(parts.cells, ElementsAre(1, 0, 0, 0, 1, 1));
  EXPECT_TRUE(parts.furnishings.obstacles(0).hazard());
  v1::PutMapHeader header;
  header.set_name("copy");
  *header.mutable_layout() = parts.info.layout();
  EXPECT_EQ(client.PutMap(header, parts.cells, parts.furnishings).value().links(), 1);
  server.Restart();
  const MapParts copy = server.Connect().WithFeatures(GridFeatures()).ExportMap("copy").value();
  EXPECT_EQ(copy.info.layout().topology(), v1::TOPOLOGY_HEX_EVEN_R);
  EXPECT_EQ(copy.cells, parts.cells);
  EXPECT_EQ(copy.furnishings.DebugString(), parts.furnishings.DebugString());
  EXPECT_EQ(copy.furnishings.links(0).DebugString(), edit.changes(3).place_link().DebugString());
}

TEST_F(Worlds, MoreLinksThanFitAMessageAreReadListedAndWatched) {
  constexpr int kLinks = 9000;
  v1::Furnishings furnishings;
  for (int i = 0; i < kLinks; ++i) {
    v1::Link& link = *furnishings.add_links();
    link.set_name(std::to_string(i) + std::string(120, '-'));
    link.mutable_to()->set_floor(1);
  }
  ASSERT_THAT(PutTower(furnishings), Succeeds());
  EXPECT_EQ(client.ReadMap("m").value().links.size(), kLinks);
  EXPECT_EQ(client.ListLinks("m").value().size(), kLinks);

  MapWatch watch = client.WatchMap("m");
  MapData copy;
  ASSERT_THAT(copy.Apply(watch.Next().value()), Succeeds());
  v1::EditMapRequest edit = NewEdit();
  AddLinkRemoval(edit, furnishings.links(0).name());
  AddPaint(edit, {2, 0, 1, 1, 1}, "#");
  ASSERT_THAT(client.EditMap(edit).status(), Succeeds());
  ASSERT_THAT(copy.Apply(watch.Next().value()), Succeeds());
  EXPECT_EQ(copy.links.size(), kLinks - 1);
  EXPECT_THAT(copy.cells, ElementsAre(0, 0, 0, 0, 1, 1));
}

TEST_F(Worlds, AClientThatHasNotOptedInIsRefusedFloorsAndSeesNoLinks) {
  ASSERT_THAT(PutTower(), Succeeds());
  v1::EditMapRequest edit = NewEdit();
  AddPaint(edit, {1, 0, 1, 1}, "#");
  for (const absl::Status& status :
       {unaware.ReadMap("m").status(), unaware.EditMap(edit).status(),
        unaware.ListObstacles("m").status(), unaware.WatchMap("m").Next().status()}) {
    EXPECT_THAT(status, FailsWith(absl::StatusCode::kUnimplemented, "several floors"));
  }

  ASSERT_THAT(client.DeleteMap("m"), Succeeds());
  server.PutMap("m", {"..."});
  AddLink(edit, "jump", {0, 0}, {2, 0});
  AddKeepConnected(edit, {0, 0}, {2, 0});
  EXPECT_THAT(unaware.EditMap(edit).status(), FailsWith(absl::StatusCode::kAborted, "connected"));
  ASSERT_THAT(client.EditMap(edit).status(), Succeeds());
  EXPECT_THAT(client.ReadMap("m").value().links, ElementsAre(Key("jump")));
  EXPECT_THAT(unaware.ReadMap("m").value().links, ElementsAre());
  EXPECT_EQ(unaware.WatchMap("m").Next().value().placed_links_size(), 0);
}

TEST_F(Worlds, WhatOnlyTheWireCanGetWrongIsNamed) {
  ASSERT_THAT(PutTower(), Succeeds());
  v1::EditMapRequest paint = NewEdit();
  AddPaint(paint, {0, 0, 1, 1}, "#").add_floors(1);
  EXPECT_THAT(client.EditMap(paint).status(),
              FailsWith(absl::StatusCode::kInvalidArgument, "floors list has 1"));
  v1::EditMapRequest link = NewEdit();
  AddLink(link, "l", {0, 0}, {1, 0}).set_max_size_cells(UINT32_MAX);
  EXPECT_THAT(client.EditMap(link).status(),
              FailsWith(absl::StatusCode::kInvalidArgument, "size limit"));
  EXPECT_EQ(client.GetMap("m").value().version(), 1);
}

}  // namespace
}  // namespace wayline::test
