#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

constexpr const char* kForgetDigests = "DELETE FROM wayline_receipts WHERE length(request_id) = 0";

// `stale` holds version 2 of "m", which the database has lost. It hears of nothing that follows
// until the test says so.
class Failover : public testing::Test {
 protected:
  Failover() {
    uid = stale.Put("m", {"...."}).uid;
    Copy(store, standby);
    stale.Apply("m", {SetCell({0, 0})});
    lost = {uid, 2, stale->Peek("m")->digest};
  }

  static void Copy(const ScratchStore& from, const ScratchStore& to) {
    const test::ProgramResult copied = test::RunProgram(
        {"sh", "-c", R"(pg_dump --clean --if-exists "$0" | psql -X -1 -v ON_ERROR_STOP=1 "$1")",
         from.url(), to.url()});
    ASSERT_EQ(copied.exit_status, 0) << copied.err;
  }

  // Blocks `edits` cells from the right on the standby, which then takes the database's place.
  void FailOverAfter(int edits) {
    const TestCatalog promoted(standby);
    for (int i = 0; i < edits; ++i) promoted.Apply("m", {SetCell({3 - i, 0})});
    Copy(standby, store);
  }

  std::vector<std::string> RowsOnceRefreshed(std::uint64_t digest_before) {
    EXPECT_TRUE(
        Eventually([&] { return stale->Describe("m").value().snapshot->digest != digest_before; }));
    return stale.Rows("m");
  }

  ScratchStore store{"postgresql"};
  ScratchStore standby{"postgresql"};
  TestCatalog stale{store};
  std::uint64_t uid = 0;
  WatchCursor lost;
};

class FailoverAfterEdits : public Failover, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(, FailoverAfterEdits, testing::Values(0, 1, 2));

TEST_P(FailoverAfterEdits, AReplicaAndItsWatchersStartOver) {
  const auto without_digest = stale->Watch("m", {uid, 2}).value();
  FailOverAfter(GetParam());
  const std::string row = std::string(4 - GetParam(), '.') + std::string(GetParam(), '#');
  EXPECT_THAT(RowsOnceRefreshed(lost.digest), ElementsAre(row));
  EXPECT_EQ(NextStep(*without_digest).snapshot.value().version, 1 + GetParam());

  // Also where the history has a version that follows the lost one's number.
  stale.Apply("m", {SetCell({1, 0}, "r")});
  stale.Apply("m", {SetCell({1, 0}, ".")});
  const MapInfo snapshot = NextStep(*stale->Watch("m", lost).value()).snapshot.value();
  EXPECT_THAT(RowsOf(*snapshot.snapshot->content), ElementsAre(row));
}

TEST_F(Failover, AnEditIsJudgedOnTheStoredMapEvenIfNoDigestWasStored) {
  FailOverAfter(1);
  store.Tamper(kForgetDigests);
  EXPECT_THAT(stale.Rows("m", stale.Apply("m", {SetCell({1, 0})})), ElementsAre(".#.#"));
}

TEST(Digests, StayTheSameAcrossRestartsAndCheckpoints) {
  for (const char* kind : ScratchStore::kKinds) {
    const ScratchStore store(kind);
    TestCatalog catalog(store, {.checkpoint_edits = 2});
    catalog.Put("m", {"....."});
    for (int x = 0; x < 5; ++x) {
      const std::uint64_t before = catalog.Get("m").value()->digest;
      catalog.Apply("m", {SetCell({x, 0})});
      const std::uint64_t after = catalog.Get("m").value()->digest;
      EXPECT_NE(after, before);
      catalog.Restart();
      EXPECT_EQ(catalog.Get("m").value()->digest, after) << kind << x;
    }
  }
}

TEST(Digests, AReplicaFollowsAWriterThatKeepsNoneWithoutReloading) {
  const ScratchStore store("postgresql");
  const TestCatalog writer(store);
  const TestCatalog follower(store);
  writer.Put("m", {"..."});
  follower.Rows("m");
  // From here on, no new or changed digest reaches the store.
  store.Tamper(
      "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';"
      "CREATE TRIGGER skip BEFORE INSERT ON wayline_receipts FOR EACH ROW EXECUTE FUNCTION skip()");
  EXPECT_THAT(follower.Rows("m", writer.Apply("m", {SetCell({0, 0})})), ElementsAre("#.."));
  store.Tamper(kForgetDigests);
  EXPECT_THAT(follower.Rows("m", writer.Apply("m", {SetCell({1, 0})})), ElementsAre("##."));
  EXPECT_EQ(follower->Stats().loads, 1);
}

}  // namespace
}  // namespace wayline::server
