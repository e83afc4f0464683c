#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <thread>

#include "tests/support/postgres_cluster.h"
#include "tests/support/server_process.h"
#include "wayline/features.h"

namespace wayline::test {
namespace {

constexpr int kColumns = 4000;
constexpr int kWriters = 4;

// Blocks a cell of the first floor by paint and the one above by an obstacle, and links the two.
v1::EditMapRequest BlockColumn(int x) {
  v1::EditMapRequest edit;
  edit.set_name("m");
  edit.set_request_id(std::to_string(x));
  AddPaint(edit, {x, 0}, "#");
  AddObstacle(edit, std::to_string(x), {x, 0, 1, 1, 1});
  AddLink(edit, std::to_string(x), {x, 0}, {x, 0, 1});
  return edit;
}

class Kill : public testing::TestWithParam<std::string> {
 protected:
  static std::vector<std::string> Flags() {
    std::vector<std::string> flags = {"--checkpoint-edits", "16"};
    if (GetParam() == "postgresql") {
      flags.insert(flags.end(), {"--store", PostgresCluster::Get().NewDatabase()});
    }
    return flags;
  }

  // The writer whose edit is the `edits`th to be acknowledged kills the server under the others.
  void WriteUntilKilled(int edits) {
    ClientOptions options = server.options();
    options.features = GridFeatures();
    options.connect_timeout = std::chrono::seconds(1);
    std::atomic<int> left = edits;
    std::vector<std::jthread> writers(kWriters);
    for (std::jthread& writer : writers) {
      writer = std::jthread([&, client = ServerProcess::Connect(options)] {
        for (int x = 0; left > 0 && (x = next_column++) < kColumns;) {
          const absl::Status status = client.EditMap(BlockColumn(x)).status();
          if (!status.ok() && left <= 0) return;
          ASSERT_TRUE(status.ok()) << status;
          if (--left == 0) server.Kill();
          const std::lock_guard lock(mutex);
          acknowledged.insert(x);
        }
      });
    }
  }

  ServerProcess server{Flags()};
  std::atomic<int> next_column = 0;
  std::mutex mutex;
  std::set<int> acknowledged;
};
INSTANTIATE_TEST_SUITE_P(, Kill, testing::Values("sqlite", "postgresql"),
                         [](const auto& info) { return info.param; });

TEST_P(Kill, LosesNoAcknowledgedEditAndRetriesApplyOnce) {
  v1::PutMapHeader header;
  header.set_name("m");
  header.mutable_layout()->set_width(kColumns);
  header.mutable_layout()->set_height(1);
  header.mutable_layout()->set_floors(2);
  ASSERT_TRUE(
      server.Connect().PutMap(header, std::vector<std::uint8_t>(std::size_t{2} * kColumns)).ok());
  for (int round = 0; round < 4; ++round) {
    const int first = next_column;
    WriteUntilKilled(20 + 7 * round);
    ASSERT_FALSE(HasFailure());
    server.Restart();
    const Client client = server.Connect().WithFeatures(GridFeatures());
    const MapData map = client.ReadMap("m").value();
    for (int x = 0; x < kColumns; ++x) {
      ASSERT_EQ(map.IsOpen({x, 0}), map.IsOpen({x, 0, 1})) << "half of edit " << x;
      ASSERT_NE(map.IsOpen({x, 0}), map.links.contains(std::to_string(x))) << "half of edit " << x;
      ASSERT_FALSE(acknowledged.contains(x) && map.IsOpen({x, 0})) << "lost edit " << x;
    }
    EXPECT_EQ(map.info.version(), 1 + map.info.blocked_cells() / 2);
    EXPECT_EQ(map.info.version(), 1 + map.info.links());

    for (int x = first; x < next_column; ++x) {
      const bool repeated = client.EditMap(BlockColumn(x)).value().repeated_request();
      // PostgreSQL may finish a dead server's commit after the map was read.
      EXPECT_TRUE(repeated || map.IsOpen({x, 0})) << "edit " << x << " applied twice";
      acknowledged.insert(x);
    }
    EXPECT_EQ(client.GetMap("m").value().version(), 1 + next_column);
  }
}

}  // namespace
}  // namespace wayline::test
