#include <atomic>
#include <future>

#include "tests/support/postgres_cluster.h"
#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

class Replicas : public testing::Test {
 protected:
  // Without asking for it, so only an announcement can have brought it.
  bool SecondHearsOf(std::uint64_t version) {
    return Eventually([&] { return second->Peek("m")->version == version; });
  }

  ScratchStore store{"postgresql"};
  std::atomic<std::uint64_t> removed = 0;
  TestCatalog first{store, {.checkpoint_edits = 8}};
  TestCatalog second{store, {.on_removed = [this](std::uint64_t uid) { removed = uid; }}};
};

TEST_F(Replicas, ReadEachOthersWritesAlsoOfAMapNotSeenYet) {
  auto waiting = std::async(std::launch::async, [&] { return second.Rows("m", 2); });
  first.Put("m", {"..."});
  first.Apply("m", {SetCell({0, 0})});
  EXPECT_THAT(waiting.get(), ElementsAre("#.."));
  EXPECT_THAT(first.Rows("m", second.Apply("m", {SetCell({2, 0})})), ElementsAre("#.#"));
  EXPECT_THAT(second->Put("m", AsciiMap({"."}).content(), {kEphemeral}).status(),
              FailsWith(StatusCode::kAlreadyExists, "'m'"));
}

TEST_F(Replicas, HearOfEditsReplacementsAndRemovals) {
  const std::uint64_t uid = first.Put("m", {"..."}).uid;
  const auto watch = second->Watch("m", {uid, 1}).value();
  for (int i = 0; i < 20; ++i) {
    const std::uint64_t version = first.Apply("m", {SetCell({0, 0}, i % 2 == 0 ? "#" : "r")});
    ASSERT_EQ(NextStep(*watch).deltas.at(0)->version, version);
  }
  EXPECT_EQ(second->Stats().loads, 1);
  ASSERT_TRUE(SecondHearsOf(first.Put("m", {"~"}, {.replace = true}).version));
  EXPECT_THAT(second.Rows("m"), ElementsAre("~"));
  ASSERT_THAT(first->Remove("m"), Succeeds());
  EXPECT_TRUE(Eventually([&] { return removed == uid; }));
  EXPECT_EQ(second->Peek("m"), nullptr);
}

TEST_F(Replicas, JudgeConditionsAndRequestIdsOnTheLatestVersion) {
  first.Put("m", {"...", ".#.", "..."});
  for (int round = 0; round < 10; ++round) {
    const auto cut = [](const TestCatalog& replica, int y) {
      return replica->Apply(
          "m", {.changes = {SetCell({1, y})}, .keep_connected = {{{{0, 1}}, {{2, 1}}}}});
    };
    auto top = std::async(std::launch::async, [&] { return cut(first, 0); });
    const bool bottom_won = cut(second, 2).ok();
    EXPECT_NE(top.get().ok(), bottom_won);

    const Edit reopen{{SetCell({1, 0}, "."), SetCell({1, 2}, ".")}, std::to_string(round)};
    auto retry = std::async(std::launch::async, [&] { return first->Apply("m", reopen); });
    EXPECT_EQ(second->Apply("m", reopen).value().version, 3 + 2 * round);
    EXPECT_EQ(retry.get().value().version, 3 + 2 * round);
  }
}

TEST_F(Replicas, ServeFromMemoryWhileTheDatabaseIsAwayAndCatchUpAfter) {
  first.Put("m", {"..."});
  first.Put("unseen", {"."});
  second.Rows("m");
  test::PostgresCluster& cluster = test::PostgresCluster::Get();
  cluster.Stop();
  const auto is_away = FailsWith(StatusCode::kUnavailable, "PostgreSQL");
  EXPECT_THAT(second->Apply("m", {{SetCell({0, 0})}}).status(), is_away);
  EXPECT_THAT(second.Get("unseen").status(), is_away);
  EXPECT_THAT(second->Remove("m"), is_away);
  EXPECT_FALSE(second->Stats().store_available);
  EXPECT_THAT(second.Rows("m"), ElementsAre("..."));
  EXPECT_THAT(second->Fork("m", "match", kEphemeral).status(), Succeeds());
  EXPECT_THAT(second->Apply("match", {{SetCell({0, 0})}}).status(), Succeeds());

  cluster.Start();
  ASSERT_TRUE(Eventually([&] { return first->Apply("m", {{SetCell({1, 0})}, "id"}).ok(); }));
  ASSERT_TRUE(SecondHearsOf(2));
  EXPECT_THAT(second.Rows("m"), ElementsAre(".#."));
  EXPECT_TRUE(Eventually([&] { return second->Stats().store_available; }));
}

TEST_F(Replicas, ReadAMapInMemoryWhileItsWriterWaitsForTheDatabase) {
  first.Put("m", {"..."});
  std::future<std::uint64_t> edit;
  const auto read_while_locked = [&](StoreReader&) {
    edit = std::async(std::launch::async, [&] { return first.Apply("m", {SetCell({0, 0})}); });
    // Had this waited for the edit, the edit would have given up on the lock.
    for (int i = 0; i < 2; ++i) {
      EXPECT_EQ(edit.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
      EXPECT_EQ(first->Describe("m").value().version, 1);
    }
    return std::optional<MapWrite>();
  };
  ASSERT_THAT(store.Open().value()->Update("m", read_while_locked), Succeeds());
  EXPECT_EQ(edit.get(), 2);
}

TEST_F(Replicas, CatchUpOnWhatWasNeverAnnounced) {
  first.Put("m", {"..."});
  second.Rows("m");
  // Moves the map on as a compaction would, past the end of its log, and tells nobody.
  store.Tamper("UPDATE wayline_maps SET version = 50, checkpoint_version = 50");
  store.Tamper(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
      " WHERE datname = current_database() AND pid <> pg_backend_pid()");
  EXPECT_TRUE(SecondHearsOf(50));
  EXPECT_TRUE(Eventually([&] { return first->Apply("m", {{SetCell({0, 0})}, "id"}).ok(); }));
  EXPECT_THAT(second.Rows("m", 51), ElementsAre("#.."));
}

}  // namespace
}  // namespace wayline::server
