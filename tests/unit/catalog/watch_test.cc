#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

class Watching : public testing::Test {
 protected:
  std::unique_ptr<MapWatch> From(std::uint64_t version) {
    return catalog->Watch("m", {uid, version}).value();
  }

  ScratchStore store;
  TestCatalog catalog{store, {.watch_history_bytes = 2000}};
  std::vector<std::string> rows = NoisyRows(70);
  const std::uint64_t uid = catalog.Put("m", rows).uid;
};

TEST_F(Watching, StartsFromASnapshotAndThenGivesEachVersion) {
  const auto watch = catalog->Watch("m").value();
  EXPECT_EQ(RowsOf(*NextStep(*watch).snapshot.value().snapshot->content), rows);
  const WatchStep quiet = watch->Next(std::chrono::steady_clock::now()).value();
  EXPECT_TRUE(!quiet.snapshot && quiet.deltas.empty());

  catalog.Apply("m", {Paint{"~", {{30, 62, 4, 8}}}});
  catalog.Apply("m", {SetCell({30, 62}, "~")});
  catalog.Apply("m", {Obstacle{"cart", {{69, 0, 1, 1}}, "r"}});
  const std::vector<DeltaPtr> deltas = NextStep(*watch).deltas;
  ASSERT_EQ(deltas.size(), 3);
  EXPECT_TRUE(deltas[1]->patches.empty());
  EXPECT_TRUE(deltas[2]->patches.at(0).rect == (FloorRect{69, 0, 1, 1}));
  for (const DeltaPtr& delta : deltas) PaintPatches(*delta, rows);
  EXPECT_EQ(rows, catalog.Rows("m"));
}

TEST_F(Watching, ResumesFromACursorUnlessThatIsTooFarBehind) {
  const auto stalled = From(1);
  for (int x = 0; x < 40; ++x) catalog.Apply("m", {SetCell({x, 0}, "~")});
  EXPECT_EQ(NextStep(*From(39)).deltas.at(0)->version, 40);
  EXPECT_EQ(NextStep(*stalled).snapshot.value().version, 41);
  catalog.Apply("m", {SetCell({0, 0})});
  EXPECT_EQ(NextStep(*stalled).deltas.at(0)->version, 42);
}

TEST_F(Watching, StartsOverAfterAHugeEditOrAReplacement) {
  const auto watch = From(1);
  catalog.Apply("m", {SetCell({0, 0}, "r")});
  catalog.Apply("m", {Paint{"~", {{0, 0, 70, 70}}}});
  catalog.Apply("m", {SetCell({0, 0})});
  EXPECT_EQ(NextStep(*watch).snapshot.value().version, 4);
  catalog.Put("m", {"."}, {.replace = true});
  catalog.Apply("m", {SetCell({0, 0})});
  EXPECT_EQ(NextStep(*watch).snapshot.value().layout.width, 1);
}

TEST_F(Watching, NeverTakesARecreatedMapForTheOldOne) {
  const auto watch = From(1);
  ASSERT_THAT(catalog->Remove("m"), Succeeds());
  const std::uint64_t new_uid = catalog.Put("m", {".."}).uid;
  catalog.Apply("m", {SetCell({0, 0})});
  EXPECT_THAT(watch->Next(Catalog::Deadline::max()).status(),
              FailsWith(StatusCode::kNotFound, "removed"));
  EXPECT_EQ(NextStep(*From(1)).snapshot.value().uid, new_uid);
}

TEST_F(Watching, DoesNotTrustACursorFromTheFutureOrWithoutAUid) {
  const auto watch = From(2);
  catalog.Apply("m", {SetCell({0, 0}, "r")});
  EXPECT_TRUE(NextStep(*watch).snapshot);
  EXPECT_THAT(catalog->Watch("m", {0, 1}).status(), FailsWith(StatusCode::kInvalidArgument, "uid"));
}

}  // namespace
}  // namespace wayline::server
