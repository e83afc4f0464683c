#include "wayline/map_data.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace wayline {
namespace {

// `ids` holds a digit for each cell.
v1::WatchMapResponse Update(int version, int x, int y, int width, std::string_view ids) {
  v1::WatchMapResponse update;
  update.set_uid(7);
  update.set_version(version);
  v1::Patch& patch = *update.add_patches();
  patch.mutable_rect()->set_x(x);
  patch.mutable_rect()->set_y(y);
  patch.mutable_rect()->set_width(width);
  patch.mutable_rect()->set_height(static_cast<int>(ids.size()) / width);
  for (const char id : ids) *patch.mutable_cells() += static_cast<char>(id - '0');
  return update;
}

// Three by two, where terrain 0 blocks.
MapData Snapshot(std::string_view ids) {
  v1::WatchMapResponse update = Update(1, 0, 0, 3, ids);
  v1::Layout& layout = *update.mutable_snapshot()->mutable_layout();
  layout.set_width(3);
  layout.set_height(2);
  layout.add_legend()->set_blocked(true);
  layout.add_legend();
  MapData map;
  EXPECT_TRUE(map.Apply(update).ok());
  return map;
}

TEST(MapData, FollowsUpdatesAndCountsBlockedCells) {
  MapData map = Snapshot("011111");
  EXPECT_EQ(map.info.blocked_cells(), 1U);
  ASSERT_TRUE(map.Apply(Update(2, 1, 0, 2, "1000")).ok());
  EXPECT_EQ(map.cells, (std::vector<std::uint8_t>{0, 1, 0, 1, 0, 0}));
  EXPECT_EQ(map.info.blocked_cells(), 4U);
  EXPECT_EQ(map.info.version(), 2U);
  EXPECT_TRUE(map.IsOpen({0, 1}));
  EXPECT_FALSE(map.IsOpen({3, 0}));
}

TEST(MapData, FollowsFloorsAndLinks) {
  MapData map = Snapshot("111111");
  v1::WatchMapResponse snapshot = Update(2, 0, 0, 3, "111111");
  *snapshot.mutable_snapshot() = map.info;
  snapshot.mutable_snapshot()->mutable_layout()->set_floors(2);
  snapshot.add_placed_links()->set_name("stairs");
  EXPECT_FALSE(map.Apply(snapshot).ok()) << "the upper floor is missing";
  (*snapshot.add_patches() = Update(2, 0, 0, 3, "110111").patches(0)).mutable_rect()->set_floor(1);
  ASSERT_TRUE(map.Apply(snapshot).ok());
  EXPECT_TRUE(map.IsOpen({2, 0}));
  EXPECT_FALSE(map.IsOpen({2, 0, 1}));
  EXPECT_FALSE(map.Contains({0, 0, 2}));
  EXPECT_TRUE(map.links.contains("stairs"));

  v1::WatchMapResponse update = Update(3, 0, 0, 1, "0");
  update.add_removed_links("stairs");
  update.add_placed_links()->set_name("rope");
  update.mutable_patches(0)->mutable_rect()->set_floor(2);
  EXPECT_FALSE(map.Apply(update).ok());
  update.mutable_patches(0)->mutable_rect()->set_floor(1);
  ASSERT_TRUE(map.Apply(update).ok());
  EXPECT_FALSE(map.IsOpen({0, 0, 1}));
  ASSERT_EQ(map.links.size(), 1U);
  EXPECT_EQ(map.links.begin()->first, "rope");
}

TEST(MapData, RefusesAnUpdateThatDoesNotFit) {
  MapData map = Snapshot("111111");
  v1::WatchMapResponse other_map = Update(2, 0, 0, 1, "0");
  other_map.set_uid(8);
  for (const auto& update : {Update(2, 2, 0, 2, "00"), Update(2, 0, -1, 1, "0"),
                             Update(2, 0, 0, 2, "000"), Update(2, 0, 0, 1, "2"), other_map}) {
    EXPECT_FALSE(map.Apply(update).ok());
  }
  EXPECT_EQ(map.info.version(), 1U);
  EXPECT_EQ(map.cells, std::vector<std::uint8_t>(6, 1));
}

}  // namespace
}  // namespace wayline
