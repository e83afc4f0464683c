#include "wayline/cells.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "wayline/requests.h"

namespace wayline {
namespace {

using CellList = std::vector<Cell>;

v1::PathAnswer PathThrough(const CellList& points) {
  v1::PathAnswer path;
  AppendCells(path.mutable_xy(), path.mutable_floors(), points);
  return path;
}

v1::Layout TenByFour(double cell_size, double origin_x, double origin_y, bool y_up) {
  v1::Layout layout;
  layout.set_width(10);
  layout.set_height(4);
  layout.mutable_placement()->set_cell_size(cell_size);
  layout.mutable_placement()->set_origin_x(origin_x);
  layout.mutable_placement()->set_origin_y(origin_y);
  layout.mutable_placement()->set_y_up(y_up);
  return layout;
}

TEST(PathCells, FillsInStraightDiagonalAndAnyAngleLegs) {
  EXPECT_EQ(PathCells(PathThrough({{0, 2}, {2, 2}, {4, 0}})),
            (CellList{{0, 2}, {1, 2}, {2, 2}, {3, 1}, {4, 0}}));
  EXPECT_EQ(PathCells(PathThrough({{3, 1}, {0, 0}})), (CellList{{3, 1}, {2, 1}, {1, 0}, {0, 0}}));
  EXPECT_EQ(PathCells(PathThrough({{5, 5}})), (CellList{{5, 5}}));
  EXPECT_EQ(PathCells({}), CellList{});
}

TEST(PathCells, JumpsAcrossALinkAndGoesOnUpstairs) {
  v1::PathAnswer path = PathThrough({{0, 0}, {2, 0}, {9, 9}, {1, 1, 3}, {1, 3, 3}});
  path.add_links()->set_index(1);
  path.add_links()->set_index(2);
  EXPECT_EQ(PathCells(path),
            (CellList{{0, 0}, {1, 0}, {2, 0}, {9, 9}, {1, 1, 3}, {1, 2, 3}, {1, 3, 3}}));
  const std::vector<PathStep> steps = PathSteps({}, path);
  ASSERT_EQ(steps.size(), 7U);
  EXPECT_EQ(steps[2].link, nullptr);
  EXPECT_EQ(steps[4].link, &path.links(1));
}

TEST(AppendCells, SendsFloorsOnlyOnceACellIsUpstairs) {
  v1::Query query;
  AddAvoidedCells(query, CellList{{1, 2}, {3, 4}});
  EXPECT_TRUE(query.avoid_floors().empty());
  AddAvoidedCells(query, CellList{{5, 6, 2}});
  AddAvoidedCells(query, CellList{{7, 8}});
  EXPECT_EQ(query.avoid_floors_size(), 4);
  EXPECT_EQ(UnpackCells(query.avoid_xy(), query.avoid_floors()),
            (CellList{{1, 2}, {3, 4}, {5, 6, 2}, {7, 8}}));
}

TEST(Cell, BindsAsItDidBeforeItHadAFloor) {
  Cell cell{1, 2, 3};
  auto& [x, y] = cell;
  x = y;
  EXPECT_EQ(cell, (Cell{2, 2, 3}));
  auto [column, row] = Cell{4, 5};
  const auto [left, top, width, height] = Rect{column, row, 6, 7, 8};
  EXPECT_EQ((std::vector{left, top, width, height}), (std::vector{4, 5, 6, 7}));
}

TEST(StepOf, PointsNorthTowardRowZero) {
  EXPECT_EQ(StepOf(v1::DIRECTION_NORTH), (Cell{0, -1}));
  EXPECT_EQ(StepOf(v1::DIRECTION_SOUTH_WEST), (Cell{-1, 1}));
  EXPECT_EQ(StepOf(v1::DIRECTION_UNSPECIFIED), Cell{});
}

TEST(WorldPositions, RoundDownAlsoLeftOfTheOrigin) {
  const v1::Layout layout = TenByFour(16, -32, 8, false);
  EXPECT_EQ(WorldToCell(layout, {-32, 8}), (Cell{0, 0}));
  EXPECT_EQ(WorldToCell(layout, {-32.5, 39.9}), (Cell{-1, 1}));
  EXPECT_EQ(CellToWorld(layout, {2, 1}), (WorldPosition{8, 32}));
  EXPECT_EQ(WorldToCell(TenByFour(0, 0, 0, false), {2.9, 1}), (Cell{2, 1}));
}

TEST(WorldPositions, CountRowsFromTheBottomWhenYPointsUp) {
  const v1::Layout layout = TenByFour(0.5, 0, -1, true);
  EXPECT_EQ(WorldToCell(layout, {0, -1}), (Cell{0, 3}));
  EXPECT_EQ(WorldToCell(layout, {0, 0.9}), (Cell{0, 0}));
  EXPECT_EQ(CellToWorld(layout, {0, 3}), (WorldPosition{0.25, -0.75}));
}

TEST(WorldPositions, ABorderBelongsToTheCellThatBeginsThere) {
  EXPECT_EQ(WorldToCell(TenByFour(0.1, 0, 0, false), {0.3, 0.1}), (Cell{3, 1}));
}

TEST(WorldPositions, BordersHoldFarFromTheOrigin) {
  // A robot's map in UTM metres, with cells of 5 cm.
  const v1::Layout layout = TenByFour(0.05, 500'000, 5'400'000, false);
  for (int cell = 0; cell < 1000; ++cell) {
    const WorldPosition corner{(50'000'000 + 5 * cell) / 100.0, (540'000'000 + 5 * cell) / 100.0};
    ASSERT_EQ(WorldToCell(layout, corner), (Cell{cell, cell}));
    ASSERT_EQ(WorldToCell(layout, {corner.x - 1e-6, corner.y - 1e-6}), (Cell{cell - 1, cell - 1}));
  }
  const v1::Layout remote = TenByFour(1, 1e15, -1e15, true);
  EXPECT_EQ(WorldToCell(remote, CellToWorld(remote, {3, 2})), (Cell{3, 2}));
}

TEST(WorldPositions, WildValuesLieOffTheMap) {
  const Cell cell = WorldToCell(TenByFour(1, 0, 0, true), {1e300, std::nan("")});
  EXPECT_GT(cell.x, 10);
  EXPECT_LT(cell.y, 0);
}

}  // namespace
}  // namespace wayline
