#include "wayline/cells.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace wayline {
namespace {

using CellList = std::vector<Cell>;

v1::PathAnswer PathThrough(const CellList& points) {
  v1::PathAnswer path;
  AppendCells(path.mutable_xy(), points);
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

TEST(WorldPositions, WildValuesLieOffTheMap) {
  const Cell cell = WorldToCell(TenByFour(1, 0, 0, true), {1e300, std::nan("")});
  EXPECT_GT(cell.x, 10);
  EXPECT_LT(cell.y, 0);
}

}  // namespace
}  // namespace wayline
