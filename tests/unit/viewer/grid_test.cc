#include "viewer/model/grid.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/unit/viewer/fixtures.h"
#include "viewer/model/brush.h"
#include "viewer/model/describe.h"
#include "viewer/model/flow_field.h"
#include "viewer/model/furnishing.h"
#include "viewer/model/path_shape.h"
#include "viewer/model/trace_player.h"

namespace wayline::viewer {
namespace {

class HexGrid : public testing::TestWithParam<v1::Topology> {
 protected:
  static Grid MakeGrid() {
    auto layout = Proto<v1::Layout>("width: 5 height: 4 placement { cell_size: 32 y_up: true }");
    layout.set_topology(GetParam());
    return Grid(layout);
  }
};

INSTANTIATE_TEST_SUITE_P(Layouts, HexGrid,
                         testing::Values(v1::TOPOLOGY_HEX_ODD_R, v1::TOPOLOGY_HEX_EVEN_R,
                                         v1::TOPOLOGY_HEX_ODD_Q, v1::TOPOLOGY_HEX_EVEN_Q));

TEST_P(HexGrid, PicksTheHexThatIsDrawnOnEitherSideOfEachEdge) {
  const Grid grid = MakeGrid();
  for (int i = 0; i < 20; ++i) {
    const Cell cell{i % 5, i / 5, 2};
    const Point center = grid.CenterOf(cell);
    const auto corners = grid.HexCorners(cell);
    for (int side = 0; side < 6; ++side) {
      const Point a = corners[side];
      const Point b = corners[(side + 1) % 6];
      const auto toward_edge = [&](double share) {
        return Point{std::lerp(center.x, std::lerp(a.x, b.x, 0.1), share),
                     std::lerp(center.y, std::lerp(a.y, b.y, 0.1), share), 2};
      };
      EXPECT_EQ(grid.CellAt(toward_edge(0.98)), cell);
      EXPECT_EQ(grid.CellAt(toward_edge(1.02)), HexNeighbours(GetParam(), cell)[side]);
      EXPECT_TRUE(Contains(grid.CellsIn(a, a), cell));
      EXPECT_GT(std::min({a.x, a.y, grid.size().x - a.x, grid.size().y - a.y}), -1e-9);
    }
  }
}

TEST_P(HexGrid, ABrushSweepsAnUnbrokenLineOfDiscsWithEachHexOnce) {
  for (int i = 0; i < 81; ++i) {
    const Cell end{i % 9 - 4, i / 9 - 4, 1};
    const std::vector<Cell> line = BrushCells(GetParam(), {0, 0, 1}, end, 1);
    ASSERT_EQ(std::ssize(line), HexDistance(GetParam(), {}, end) + 1);
    ASSERT_EQ(line.back(), end);
    std::vector<Cell> discs;
    for (std::size_t at = 0; at < line.size(); ++at) {
      ASSERT_TRUE(at == 0 || HexDistance(GetParam(), line[at - 1], line[at]) == 1);
      for (const Cell cell : HexNeighbours(GetParam(), line[at])) {
        if (std::ranges::count(discs, cell) == 0) discs.push_back(cell);
      }
      if (std::ranges::count(discs, line[at]) == 0) discs.push_back(line[at]);
    }
    EXPECT_THAT(BrushCells(GetParam(), {0, 0, 1}, end, 3),
                testing::UnorderedElementsAreArray(discs));
  }
}

TEST(PathShape, BreaksAtEachLinkAlsoWithinAFloor) {
  const PathShape shape = PathShape::Of(Grid(), Proto<v1::PathAnswer>(R"(
      xy: [0, 0, 2, 0, 9, 9, 9, 9, 7, 9] floors: [0, 0, 0, 1, 1]
      links { name: "portal" index: 1 } links { name: "stairs" index: 2 })"));
  EXPECT_EQ(shape.walks,
            (std::vector<std::vector<Point>>{
                {{0.5, 0.5}, {2.5, 0.5}}, {{9.5, 9.5}}, {{9.5, 9.5, 1}, {7.5, 9.5, 1}}}));
  ASSERT_EQ(shape.hops.size(), 2U);
  EXPECT_EQ(shape.hops[1].name, "stairs");
}

TEST(Floors, ATraceShowsOneAtATime) {
  TracePlayer player;
  player.Load(Proto<v1::Trace>(
      "events: [TRACE_EVENT_CLOSED, TRACE_EVENT_OPENED] xy: [5, 5, 5, 5] floors: [0, 1]"));
  EXPECT_EQ(player.Image(0).At({5, 5, 0}), kClosedColor);
  EXPECT_EQ(player.Image(1).At({5, 5, 1}), kOpenColor);
}

TEST(Floors, AnObstacleCoversOnlyItsOwn) {
  CellChanges changes = {{{0, 0, 0}, kFloor, kMud}, {{0, 0, 1}, kFloor, kMud}};
  DropCovered(changes, std::vector{Proto<v1::Obstacle>("rects { width: 1 height: 1 floor: 1 }")});
  EXPECT_EQ(changes, (CellChanges{{{0, 0, 0}, kFloor, kMud}}));
}

TEST(Floors, AFieldsWindowIsTheViewInWholeBlocks) {
  EXPECT_EQ(FieldWindow({70, 10, 58, 60, 3}, Proto<v1::Layout>("width: 500 height: 100")),
            (Rect{64, 0, 64, 100, 3}));
}

TEST(Links, ALabelSaysWhereALinkLeadsFromEachOfItsFloors) {
  auto link = Proto<v1::Link>(R"(name: "drop" from { floor: 2 } to { floor: 1 })");
  EXPECT_EQ(LinkLabel(link, 2), "drop: to floor 1");
  EXPECT_EQ(LinkLabel(link, 1), "drop: from floor 2");
  link.set_two_way(true);
  EXPECT_EQ(LinkLabel(link, 1), "drop: to floor 2");
}

TEST(Links, UndoLeavesOneThatSomebodyElseHasMoved) {
  MapData map = DrawnMap({"..."});
  const auto placing = Proto<v1::Change>(R"(place_link { name: "a" from {} to { x: 2 } })");
  const FurnishingChange change = PlanFurnishing(map, {}, placing).value();
  map.links["a"] = placing.place_link();
  EXPECT_EQ(PlanReversal(map, {}, change).value().after.remove_link(), "a");
  map.links["a"].mutable_to()->set_x(1);
  EXPECT_FALSE(PlanReversal(map, {}, change));
}

}  // namespace
}  // namespace wayline::viewer
