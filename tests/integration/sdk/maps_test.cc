#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <future>

#include "tests/integration/sdk/fixtures.h"

namespace wayline::test {
namespace {

class Maps : public testing::Test {
 protected:
  static v1::EditMapRequest Block(Rect rect) {
    v1::EditMapRequest edit;
    edit.set_name("m");
    AddPaint(edit, rect, "#");
    return edit;
  }

  ServerProcess server_;
  Client client_ = ServerProcess::Connect(Patient(server_.options()));
};

TEST_F(Maps, TheLargestMapGoesUpAndComesBackInChunks) {
  constexpr int kSide = 8192;
  v1::PutMapHeader header;
  header.set_name("huge");
  *header.mutable_lifetime() = Ephemeral();
  *header.mutable_layout() = server_.PutMap("legend", {"."}).layout();
  header.mutable_layout()->set_width(kSide);
  header.mutable_layout()->set_height(kSide);
  std::vector<std::uint8_t> cells(std::size_t{kSide} * kSide);
  for (std::size_t i = 0; i < cells.size(); i += 100'003) cells[i] = 1;

  EXPECT_EQ(client_.PutMap(header, cells).value().blocked_cells(), 672U);
  EXPECT_TRUE(client_.ReadMap("huge").value().cells == cells);
  // The refusal arrives while the client is still sending.
  EXPECT_TRUE(absl::IsAlreadyExists(client_.PutMap(header, cells).status()));
  cells.pop_back();
  EXPECT_TRUE(absl::IsInvalidArgument(client_.PutMap(header, cells).status()));
}

TEST_F(Maps, AFieldAndASnapshotAreMergedFromTheirChunks) {
  server_.PutMap("m", std::vector(1100, std::string(1100, '.')));
  v1::GetFlowFieldRequest request;
  request.set_map("m");
  SetCell(request.add_goals(), {0, 0});
  const v1::GetFlowFieldResponse field = client_.GetFlowField(request).value();
  ASSERT_EQ(field.costs_size(), 1100 * 1100);
  EXPECT_NEAR(field.costs(field.costs_size() - 1), 1099 * std::sqrt(2), 1e-3);

  MapData copy;
  ASSERT_TRUE(copy.Apply(client_.WatchMap("m").Next().value()).ok());
  EXPECT_EQ(copy.cells.size(), 1100U * 1100);
}

TEST_F(Maps, ListsRunOverEveryPage) {
  server_.PutMap("m", {"..."});
  v1::EditMapRequest edit;
  edit.set_name("m");
  for (int i = 0; i < 1200; ++i) AddObstacle(edit, "o" + std::to_string(i), {1, 0});
  ASSERT_TRUE(client_.EditMap(edit).ok());
  ASSERT_TRUE(client_.ForkMap("m", "f", Ephemeral()).ok());
  ASSERT_TRUE(client_.DeleteMap("m").ok());
  EXPECT_EQ(client_.ListObstacles("f").value().size(), 1200U);
  EXPECT_EQ(client_.ListMaps().value().size(), 1U);
  EXPECT_EQ(client_.ListAlgorithms().value().at(0).name(), "auto");
}

TEST_F(Maps, EachEditAppliesOnceThroughCrashes) {
  server_.PutMap("m", {"..."});
  std::uint64_t edits = 0;
  {
    const std::jthread writer([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        EXPECT_EQ(client_.EditMap(Block({1, 0})).value().version(), ++edits + 1);
      }
    });
    for (int crash = 0; crash < 3; ++crash) {
      const std::uint64_t seen = client_.GetMap("m").value().version();
      ASSERT_TRUE(Eventually([&] { return client_.GetMap("m").value().version() > seen + 2; }));
      server_.Restart();
    }
  }
  EXPECT_EQ(client_.GetMap("m").value().version(), edits + 1);
}

TEST_F(Maps, AWatchResumesAfterARestartAndEndsWithItsMap) {
  server_.PutMap("m", {"....", "...."});
  MapWatch watch = client_.WatchMap("m");
  MapData copy;
  ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());
  server_.Restart();
  ASSERT_TRUE(client_.EditMap(Block({1, 0, 2, 2})).ok());
  ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());
  EXPECT_EQ(copy.info.version(), 2U);
  EXPECT_EQ(copy.cells, client_.ReadMap("m").value().cells);
  ASSERT_TRUE(client_.DeleteMap("m").ok());
  EXPECT_TRUE(absl::IsNotFound(watch.Next().status()));
}

TEST_F(Maps, AWatchStartsOverWhenAnOlderStoreReusesItsVersion) {
  const ScratchFolder older;
  const std::filesystem::path store = server_.folder().path() / "store";
  server_.PutMap("m", {"..."});
  std::filesystem::copy(store, older.path());
  ASSERT_TRUE(client_.EditMap(Block({0, 0, 1, 1})).ok());
  MapWatch watch = client_.WatchMap("m");
  MapData copy;
  ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());

  server_.Kill();
  std::filesystem::remove_all(store);
  std::filesystem::copy(older.path(), store);
  server_.Restart();
  for (const int x : {1, 2}) ASSERT_TRUE(client_.EditMap(Block({x, 0, 1, 1})).ok());
  ASSERT_TRUE(copy.Apply(watch.Next().value()).ok());
  EXPECT_EQ(copy.cells, client_.ReadMap("m").value().cells);

  ASSERT_TRUE(client_.EditMap(Block({0, 0, 1, 1})).ok());
  EXPECT_FALSE(client_.WatchMap("m", copy.info.uid(), 3, copy.digest).Next()->has_snapshot());
}

TEST_F(Maps, AnotherThreadCanCancelAWatchWithOrWithoutAServer) {
  const v1::MapInfo map = server_.PutMap("m", {"."});
  for (const bool running : {true, false}) {
    if (!running) server_.Kill();
    MapWatch watch = client_.WatchMap("m", map.uid(), map.version());
    auto next = std::async(std::launch::async, [&] { return watch.Next().status(); });
    EXPECT_EQ(next.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    watch.Cancel();
    EXPECT_TRUE(absl::IsCancelled(next.get()));
    EXPECT_TRUE(absl::IsCancelled(watch.Next().status()));
  }
}

}  // namespace
}  // namespace wayline::test
