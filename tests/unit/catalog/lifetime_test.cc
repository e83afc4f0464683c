#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "server/world/memory_budget.h"
#include "tests/support/memory_limit.h"
#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

using std::chrono::milliseconds;

// Room for that many noisy maps of 256 x 256 cells.
Catalog::Options RoomFor(int maps) {
  return {.max_memory_bytes = MemoryBudget::Used(MemoryUse::kMaps) + maps * std::size_t{80} * 1024};
}

TEST(Names, AreCheckedAndAnUnknownOneListsTheOthers) {
  const ScratchStore store;
  const TestCatalog catalog(store);
  EXPECT_THAT(catalog.Get("m").status(), FailsWith(StatusCode::kNotFound, "nor any other"));
  catalog.Put("cave", {"."});
  catalog.Put("match", {"."}, {kEphemeral});
  for (const absl::Status& status :
       {catalog.Get("m").status(), catalog->Remove("m"),
        catalog->Apply("m", {{SetCell({0, 0})}}).status(), catalog->Fork("m", "f").status()}) {
    EXPECT_THAT(status, FailsWith(StatusCode::kNotFound, "'m'; the maps are cave, match"));
  }
  for (const std::string& name : {std::string(), std::string("a/b"), std::string(129, 'a')}) {
    EXPECT_THAT(catalog->Fork("cave", name).status(),
                FailsWith(StatusCode::kInvalidArgument, "not a map name"));
  }
  EXPECT_THAT(catalog.Get("a\nb").status(), FailsWith(StatusCode::kInvalidArgument, "'a?b'"));
}

TEST(Names, AreListedInPagesWithoutLoadingTheirMaps) {
  const ScratchStore store;
  TestCatalog catalog(store);
  for (const char* name : {"a", "c", "d"}) catalog.Put(name, {".#"});
  catalog.Restart();
  for (const char* name : {"b", "e"}) catalog.Put(name, {"."}, {kEphemeral});
  EXPECT_THAT(ListedNames(catalog, "", 3), ElementsAre("a", "b", "c"));
  EXPECT_THAT(ListedNames(catalog, "c", 3), ElementsAre("d", "e"));
  const MapInfo first = catalog->List("", 1).value()[0];
  EXPECT_EQ(first.layout.width, 2);
  EXPECT_EQ(first.blocked_cells, 1);
  EXPECT_EQ(catalog->Peek("a"), nullptr);
}

TEST(Removal, IsReportedAndTheNextMapOfThatNameIsAnother) {
  const ScratchStore store;
  std::vector<std::uint64_t> removed;
  const TestCatalog catalog(store, {.on_removed = [&](auto uid) { removed.push_back(uid); }});
  const std::uint64_t uid = catalog.Put("m", {"."}).uid;
  catalog.Put("m", {"#"}, {.replace = true});
  EXPECT_THAT(catalog->Remove("m", uid + 1), FailsWith(StatusCode::kNotFound, "another"));
  ASSERT_THAT(catalog->Remove("m", uid), Succeeds());
  EXPECT_THAT(removed, ElementsAre(uid));
  EXPECT_EQ(catalog->Peek("m"), nullptr);
  EXPECT_NE(catalog.Put("m", {"."}).uid, uid);
}

TEST(MinVersion, IsAwaitedAlsoOfAMapThatIsNotThereYet) {
  const ScratchStore store;
  const TestCatalog catalog(store);
  EXPECT_THAT(catalog.Get("m", 1, milliseconds(10)).status(),
              FailsWith(StatusCode::kNotFound, "m"));
  auto waiting = std::async(std::launch::async, [&] { return catalog.Rows("m", 2); });
  catalog.Put("m", {".."});
  EXPECT_THAT(catalog.Get("m", 2, milliseconds(10)).status(),
              FailsWith(StatusCode::kFailedPrecondition, "at version 1, and version 2"));
  catalog.Apply("m", {SetCell({1, 0})});
  EXPECT_THAT(waiting.get(), ElementsAre(".#"));
}

TEST(Stop, EndsWaitsAndWatchesButNotEdits) {
  const ScratchStore store;
  const TestCatalog catalog(store);
  const auto watch = catalog->Watch("m", {catalog.Put("m", {"."}).uid, 1}).value();
  auto waiting = std::async(std::launch::async, [&] { return catalog.Get("m", 9).status(); });
  catalog->Stop();
  EXPECT_THAT(waiting.get(), FailsWith(StatusCode::kUnavailable, "shutting down"));
  EXPECT_THAT(watch->Next(Catalog::Deadline::max()).status(),
              FailsWith(StatusCode::kUnavailable, "shutting down"));
  EXPECT_EQ(catalog.Apply("m", {SetCell({0, 0})}), 2);
}

TEST(Leases, EndForIdleMapsOnly) {
  const ScratchStore store;
  std::atomic<int> removals = 0;
  const TestCatalog catalog(store, {.on_removed = [&](std::uint64_t) { ++removals; }});
  const Lifetime second{true, milliseconds(1000)};
  catalog.Put("queried", {"."}, {second});
  catalog.Put("watched", {"."}, {second});
  const auto watch = catalog->Watch("watched").value();
  catalog.Put("idle", {"."}, {second});
  EXPECT_EQ(catalog.Put("default", {"."}, {kEphemeral}).lifetime.idle_lease.count(), 600'000);
  ASSERT_TRUE(Eventually([&] { return !catalog->Peek("queried") || removals > 0; }));
  EXPECT_THAT(ListedNames(catalog), ElementsAre("default", "queried", "watched"));
  EXPECT_THAT(catalog->Fork("default", "f", {false, milliseconds(5)}).status(),
              FailsWith(StatusCode::kInvalidArgument, "only an ephemeral map"));
}

TEST(Caps, OnMapsCountEveryKindAndHoldAgainstARush) {
  const ScratchStore store;
  TestCatalog catalog(store, {.max_map_side = 4, .max_maps = 5});
  catalog.Put("m", {"."});
  catalog.Restart();
  const auto fork = [&](int i) {
    return catalog->Fork("m", std::to_string(i), {i % 2 == 0}).status();
  };
  std::vector<std::jthread> threads(12);
  for (int i = 0; i < 12; ++i) threads[i] = std::jthread([&, i] { fork(i).IgnoreError(); });
  threads.clear();
  for (int i = 12; i < 16; ++i) fork(i).IgnoreError();
  EXPECT_EQ(ListedNames(catalog).size(), 5);
  EXPECT_THAT(fork(20), FailsWith(StatusCode::kResourceExhausted, "limit of 5 maps"));
  EXPECT_THAT(fork(21), FailsWith(StatusCode::kResourceExhausted, "limit of 5 maps"));
  EXPECT_EQ(catalog.Put("m", {"#"}, {.replace = true}).version, 2);
  EXPECT_THAT(catalog->Put("m", AsciiMap({"....."}).content()).status(),
              FailsWith(StatusCode::kInvalidArgument, "1 to 4"));
}

TEST(Caps, OnMemoryUnloadTheLeastRecentlyUsedAndLoseNothing) {
  const ScratchStore store;
  const Catalog::Options options = RoomFor(2);
  const TestCatalog catalog(store, options);
  catalog.Put("a", NoisyRows(256, 1));
  catalog.Put("b", NoisyRows(256, 2));
  catalog.Apply("b", {Obstacle{"door", {{0, 0, 2, 1}}, "~"}});
  catalog->Peek("a");
  catalog.Put("c", NoisyRows(256, 3));
  EXPECT_NE(catalog->Peek("a"), nullptr);
  EXPECT_EQ(catalog->Peek("b"), nullptr);
  EXPECT_EQ(catalog.Apply("b", {RemoveObstacle{"door"}}), 3);
  for (unsigned i = 0; i < 6; ++i) {
    EXPECT_EQ(catalog.Rows(std::string(1, "abc"[i % 3])), NoisyRows(256, i % 3 + 1));
    EXPECT_LE(catalog->Stats().bytes, options.max_memory_bytes);
  }
  EXPECT_EQ(catalog->Stats().maps_loaded, 2);
}

TEST(Caps, OnMemoryRefuseWhatCannotBeMadeRoomFor) {
  const ScratchStore store;
  const TestCatalog catalog(store, RoomFor(1));
  const std::size_t bytes_before = catalog->Stats().bytes;
  catalog.Put("stored", NoisyRows(256));
  catalog.Put("match", NoisyRows(256), {kEphemeral});
  EXPECT_THAT(catalog.Get("stored").status(), FailsWith(StatusCode::kResourceExhausted, "cap"));
  EXPECT_THAT(catalog->Put("new", AsciiMap(NoisyRows(256)).content()).status(),
              FailsWith(StatusCode::kResourceExhausted, "cap"));
  EXPECT_THAT(catalog->Apply("match", {{Paint{"~", {{0, 0, 256, 256}}}}}).status(),
              FailsWith(StatusCode::kResourceExhausted, "cap"));
  ASSERT_THAT(catalog->Remove("match"), Succeeds());
  EXPECT_EQ(catalog.Rows("stored"), NoisyRows(256));
  ASSERT_THAT(catalog->Remove("stored"), Succeeds());
  EXPECT_EQ(catalog->Stats().bytes, bytes_before);
}

TEST(Caps, OnMemoryDoNotCountWhatIsReadOnlyToLookForDamage) {
  const ScratchStore store;
  TestCatalog catalog(store);
  const std::size_t bytes_before = catalog->Stats().bytes;
  for (int i = 0; i < 8; ++i) catalog.Put(std::to_string(i), NoisyRows(1024, i));
  catalog.Put("last", {"."});
  store.Tamper(
      "UPDATE wayline_images SET cells = layout WHERE id IN "
      "(SELECT image FROM wayline_maps WHERE name = 'last')");
  catalog.Restart();
  std::size_t most_bytes = bytes_before;
  {
    const std::jthread sampler([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) most_bytes = std::max(most_bytes, catalog->Stats().bytes);
    });
    EXPECT_TRUE(Eventually([&] { return !catalog->List("7", 1).value().at(0).damage.ok(); }));
  }
  EXPECT_EQ(most_bytes, bytes_before);
}

TEST(Caps, OnMemoryTakeHistoriesFirstAndNeverStopARemoval) {
  const ScratchStore store;
  const TestCatalog catalog(store, RoomFor(4));
  catalog.Put("match", NoisyRows(256), {kEphemeral});
  for (int edit = 0; edit < 12; ++edit) {  // Each adds a whole map to the history.
    ASSERT_EQ(catalog.Apply("match", {Paint{edit % 2 == 0 ? "~" : "r", {{0, 0, 256, 256}}}}),
              edit + 2);
  }
  catalog.Apply("match", {Obstacle{"o", {{0, 0, 1, 1}}}, PlacedLink{"l"}});
  {
    const MemoryCharge other_maps(MemoryUse::kMaps, 1 << 20);
    EXPECT_THAT(catalog->Apply("match", {{SetCell({1, 1})}}).status(),
                FailsWith(StatusCode::kResourceExhausted, "cap"));
    catalog.Apply("match", {RemoveObstacle{"o"}, RemoveLink{"l"}});
  }
  EXPECT_EQ(catalog.Apply("match", {SetCell({1, 1})}), 16);
}

TEST(Caps, OnMemoryLeaveSearchesAShareOfTheBudget) {
  const ScratchStore store;
  const TestCatalog catalog(store);
  const MemoryLimit limit(RoomFor(1).max_memory_bytes / 3 * 4);
  const auto put = [&](const char* name) {
    return catalog->Put(name, AsciiMap(NoisyRows(256)).content(), {kEphemeral}).status();
  };
  EXPECT_THAT(put("a"), Succeeds());
  EXPECT_THAT(put("b"), FailsWith(StatusCode::kResourceExhausted, "cap"));
}

TEST(Caps, OnAnEditsProfilesBoundWhatItMustDerive) {
  const ScratchStore store;
  const TestCatalog catalog(store);
  catalog.Put("m", std::vector<std::string>(12, std::string(12, '.')));
  Edit edit = {{SetCell({11, 11})}};
  for (int i = 0; i < 80; ++i)
    edit.keep_connected.push_back({{{0, 0}}, {{1, 0}}, {.size = 1 + i % 8}});
  EXPECT_THAT(catalog->Apply("m", edit).status(), Succeeds());
  edit.keep_connected.push_back({{{0, 0}}, {{1, 0}}, {.size = 9}});
  EXPECT_THAT(catalog->Apply("m", edit).status(),
              FailsWith(StatusCode::kInvalidArgument, "8 profiles"));
}

TEST(Indexes, AreBuiltForAMapThatIsPutOrLoadedAndSharedByItsUneditedForks) {
  const ScratchStore store;
  TestCatalog catalog(store, {}, {});
  catalog.Put("m", {"..#", "..."});
  ASSERT_THAT(catalog->Fork("m", "f").status(), Succeeds());
  for (int run = 0; run < 2; ++run) {
    const SnapshotPtr fork = catalog.Get("f").value();
    EXPECT_NE(catalog->IndexOf(catalog.Get("m").value()).state, IndexStatus::State::kNone);
    catalog.indexes().WaitUntilIdle();
    EXPECT_EQ(catalog->IndexOf(fork).state, IndexStatus::State::kReady);
    catalog.Restart();
  }
}

}  // namespace
}  // namespace wayline::server
