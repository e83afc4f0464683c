#include "wayline/hexes.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace wayline {
namespace {

v1::Layout HexLayout(v1::Topology topology, bool y_up = false) {
  v1::Layout layout;
  layout.set_topology(topology);
  layout.set_width(5);
  layout.set_height(4);
  layout.mutable_placement()->set_cell_size(2);
  layout.mutable_placement()->set_origin_x(-100);
  layout.mutable_placement()->set_y_up(y_up);
  return layout;
}

TEST(Hexes, EachLayoutShiftsItsOwnRowsOrColumns) {
  EXPECT_EQ(ToAxial(v1::TOPOLOGY_HEX_ODD_R, {0, -3}), (Axial{2, -3}));
  EXPECT_EQ(ToAxial(v1::TOPOLOGY_HEX_EVEN_R, {0, -3}), (Axial{1, -3}));
  EXPECT_EQ(ToAxial(v1::TOPOLOGY_HEX_ODD_Q, {3, 0}), (Axial{3, -1}));
  EXPECT_EQ(ToAxial(v1::TOPOLOGY_HEX_EVEN_Q, {3, 0}), (Axial{3, -2}));
  EXPECT_DOUBLE_EQ(CellToWorld(HexLayout(v1::TOPOLOGY_HEX_ODD_R), {0, 1}).x, -98);
  EXPECT_DOUBLE_EQ(CellToWorld(HexLayout(v1::TOPOLOGY_HEX_EVEN_R), {0, 1}).x, -99);
  EXPECT_DOUBLE_EQ(CellToWorld(HexLayout(v1::TOPOLOGY_HEX_ODD_R, true), {0, 3}).y,
                   2 * std::numbers::inv_sqrt3);
  EXPECT_DOUBLE_EQ(CellToWorld(HexLayout(v1::TOPOLOGY_HEX_ODD_Q, true), {1, 3}).y, 1);
}

class EveryHexLayout : public testing::TestWithParam<v1::Topology> {};

TEST_P(EveryHexLayout, NeighboursAreACellSizeApartAndMeetHalfWay) {
  for (const bool y_up : {false, true}) {
    const v1::Layout layout = HexLayout(GetParam(), y_up);
    for (int index = 0; index < 49; ++index) {
      const Cell cell{index % 7 - 3, index / 7 - 3, 2};
      ASSERT_EQ(ToOffset(GetParam(), ToAxial(GetParam(), cell), 2), cell);
      const WorldPosition centre = CellToWorld(layout, cell);
      for (const Cell neighbour : HexNeighbours(GetParam(), cell)) {
        const WorldPosition other = CellToWorld(layout, neighbour);
        const auto between = [&](double share) {
          return WorldToCell(
              layout, {std::lerp(centre.x, other.x, share), std::lerp(centre.y, other.y, share)},
              2);
        };
        ASSERT_NEAR(std::hypot(other.x - centre.x, other.y - centre.y), 2, 1e-9);
        ASSERT_EQ(between(0.49), cell);
        ASSERT_EQ(between(0.51), neighbour);
      }
    }
  }
}

TEST_P(EveryHexLayout, ALegExpandsToTheFewestStepsBetweenNeighbours) {
  for (int index = 0; index < 169; ++index) {
    const std::vector<Cell> ends = {{6, 5}, {index % 13, index / 13}};
    v1::PathAnswer path;
    AppendCells(path.mutable_xy(), ends);
    const std::vector<Cell> cells = PathCells(HexLayout(GetParam()), path);
    ASSERT_EQ(std::ssize(cells) - 1, HexDistance(GetParam(), ends[0], ends[1]));
    ASSERT_EQ(cells.back(), ends[1]);
    for (std::size_t i = 1; i < cells.size(); ++i) {
      ASSERT_EQ(HexDistance(GetParam(), cells[i - 1], cells[i]), 1);
    }
  }
}

TEST_P(EveryHexLayout, WildWorldPositionsLieOffTheMap) {
  for (const WorldPosition wild : {WorldPosition{std::nan(""), 1}, {-99, 1e300}, {HUGE_VAL, 1}}) {
    const Cell cell = WorldToCell(HexLayout(GetParam()), wild);
    EXPECT_TRUE(cell.x < 0 || cell.y < 0 || cell.x >= 5 || cell.y >= 4);
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryHexLayout,
                         testing::Values(v1::TOPOLOGY_HEX_ODD_R, v1::TOPOLOGY_HEX_EVEN_R,
                                         v1::TOPOLOGY_HEX_ODD_Q, v1::TOPOLOGY_HEX_EVEN_Q));

}  // namespace
}  // namespace wayline
