#include "viewer/model/brush.h"

#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "tests/unit/viewer/fixtures.h"

namespace wayline::viewer {
namespace {

TEST(Brush, AThinLineHasNoDiagonalGapsInAnyDirection) {
  for (int x = -6; x <= 6; ++x) {
    for (int y = -6; y <= 6; ++y) {
      const std::vector<Cell> cells = BrushCells({0, 0}, {x, y}, 1);
      ASSERT_EQ(cells.front(), (Cell{0, 0}));
      ASSERT_EQ(cells.back(), (Cell{x, y}));
      for (std::size_t i = 1; i < cells.size(); ++i) {
        ASSERT_EQ(std::abs(cells[i].x - cells[i - 1].x) + std::abs(cells[i].y - cells[i - 1].y), 1);
      }
    }
  }
}

TEST(Brush, AWideLineIsItsDabsWithEachCellOnce) {
  for (const Cell end : {Cell{7, 3}, Cell{-5, 2}, Cell{1, -6}, Cell{0, 0}}) {
    std::set<std::pair<int, int>> dabs;
    for (const Cell cell : BrushCells({0, 0}, end, 1)) {
      for (int i = 0; i < 16; ++i) dabs.insert({cell.x - 1 + i % 4, cell.y - 1 + i / 4});
    }
    const std::vector<Cell> cells = BrushCells({0, 0}, end, 4);
    EXPECT_EQ(cells.size(), dabs.size());
    for (const Cell cell : cells) EXPECT_EQ(dabs.erase({cell.x, cell.y}), 1U);
  }
}

TEST(Brush, PaintSkipsCellsOffTheMapOrPaintedAlready) {
  EXPECT_EQ(PlanPaint(DrawnMap({".#~"}), BrushCells({-1, 0}, {3, 0}, 1), kWall),
            (CellChanges{{{0, 0}, kFloor, kWall}, {{2, 0}, kMud, kWall}}));
}

TEST(Brush, UndoLeavesWhatSomebodyElsePaintedSince) {
  const CellChanges stroke = {{{0, 0}, kMud, kWall}, {{1, 0}, kFloor, kWall}};
  EXPECT_EQ(PlanReversal(DrawnMap({"#~"}), stroke), (CellChanges{{{0, 0}, kWall, kMud}}));
}

TEST(Brush, CellsUnderAnObstacleAreLeftAlone) {
  CellChanges changes = {{{0, 0}, kFloor, kMud}, {{1, 0}, kWall, kMud}, {{2, 0}, kFloor, kMud}};
  DropCovered(changes, std::vector{Proto<v1::Obstacle>("rects { x: 1 width: 1 height: 5 }")});
  EXPECT_EQ(changes, (CellChanges{{{0, 0}, kFloor, kMud}, {{2, 0}, kFloor, kMud}}));
}

TEST(Brush, AnEditHasOnePaintATerrainAndNamesTheMapsUid) {
  const CellChanges changes = {{{0, 0}, 0, kMud}, {{1, 0}, 0, kWall}, {{2, 0}, 0, kMud}};
  EXPECT_EQ(ToEdit(DrawnMap({"..."}).info, changes).DebugString(),
            Proto<v1::EditMapRequest>(R"(name: "m" if_uid: 7
                changes { paint { terrain { id: 2 } xy: [0, 0, 2, 0] } }
                changes { paint { terrain { id: 1 } xy: [1, 0] } })")
                .DebugString());
}

}  // namespace
}  // namespace wayline::viewer
