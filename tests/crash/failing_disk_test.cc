#include "tests/crash/failing_disk.h"

#include <fmt/format.h>

#include "server/catalog/backup.h"
#include "tests/support/ascii_map.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace wayline::server {
namespace {

using Fault = FailingDisk::Fault;
using Step = std::function<absl::Status(const TestCatalog&)>;
using test::FailsWith;
using test::Succeeds;

Step EditStep(const char* map, const Edit& edit) {
  return [=](const TestCatalog& catalog) { return catalog->Apply(map, edit).status(); };
}

Step PutStep(const std::vector<std::string>& rows) {
  return [=](const TestCatalog& catalog) {
    return catalog->Put("m", AsciiMap(rows).content(), {.replace = true}).status();
  };
}

// Every kind of write. The second edit makes a checkpoint.
std::vector<Step> Script() {
  return {PutStep({"....", ".r~."}),
          EditStep("m", {{SetCell({0, 0}), Obstacle{"door", {{1, 0, 1, 2}}}}, "first"}),
          EditStep("m", {{SetCell({3, 1})}}),
          [](const TestCatalog& catalog) { return catalog->Fork("m", "f").status(); },
          PutStep({"~#"}),
          EditStep("f", {{RemoveObstacle{"door"}}, "second"}),
          [](const TestCatalog& catalog) { return catalog->Remove("m"); }};
}

std::string Dump(const TestCatalog& catalog) {
  std::string dump;
  for (const char* name : {"m", "f"}) {
    const absl::StatusOr<SnapshotPtr> map = catalog.Get(name);
    if (absl::IsNotFound(map.status())) continue;
    dump += fmt::format("{} v{} {} with {} obstacles; ", name, map.value()->version,
                        fmt::join(catalog.Rows(name), "/"),
                        catalog->ListObstacles(name, "", 9).value().size());
  }
  return dump;
}

// What a server would find if this one died now.
std::string DumpAfterCrash(const ScratchStore& store) {
  const ScratchStore copy;
  std::filesystem::copy(store.directory(), copy.directory());
  return Dump(TestCatalog(copy));
}

class WriteSweep : public testing::TestWithParam<Fault> {
 protected:
  // Fails one write of the step. False if the step has fewer writes than that.
  static bool FailOneWrite(const ScratchStore& start, const Step& step, int writes_before,
                           const std::string& before, const std::string& after) {
    const ScratchStore store;
    std::filesystem::copy(start.directory(), store.directory());
    TestCatalog catalog(store, {.checkpoint_edits = 2});
    EXPECT_EQ(Dump(catalog), before);
    FailingDisk::FailAfter(writes_before, GetParam());
    const absl::Status status = step(catalog);
    if (!FailingDisk::Repair()) return false;

    EXPECT_THAT(status, FailsWith(absl::StatusCode::kUnavailable, "nothing was changed"));
    EXPECT_FALSE(catalog->Stats().store_available);
    EXPECT_EQ(Dump(catalog), before);
    // If the last sync fails and the disk takes nothing more, the commit may lie there whole.
    EXPECT_THAT(DumpAfterCrash(store),
                testing::AnyOf(before, GetParam() == Fault::kOnce ? before : after));
    EXPECT_THAT(step(catalog), Succeeds());
    EXPECT_TRUE(catalog->Stats().store_available);
    EXPECT_EQ(Dump(catalog), after);
    EXPECT_EQ(DumpAfterCrash(store), after);
    return true;
  }

  FailingDisk disk;
};
INSTANTIATE_TEST_SUITE_P(, WriteSweep, testing::Values(Fault::kOnce, Fault::kUntilRepaired),
                         [](const auto& info) { return info.index == 0 ? "once" : "lasting"; });

TEST_P(WriteSweep, EachFailedWriteRefusesItsChangeAndLosesNoOther) {
  const ScratchStore sound;
  const TestCatalog catalog(sound, {.checkpoint_edits = 2});
  int number = 0;
  for (const Step& step : Script()) {
    const ScratchStore start;
    std::filesystem::copy(sound.directory(), start.directory());
    const std::string before = Dump(catalog);
    ASSERT_THAT(step(catalog), Succeeds());
    const std::string after = Dump(catalog);
    ASSERT_NE(before, after);
    ++number;
    int writes = 0;
    while (FailOneWrite(start, step, writes, before, after)) {
      ASSERT_FALSE(HasFailure()) << "step " << number << ", write " << writes;
      ++writes;
    }
    EXPECT_GE(writes, 3);
  }
}

TEST_P(WriteSweep, AStoreWhoseCreationFailedOpensLater) {
  int writes = 0;
  for (;; ++writes) {
    const ScratchStore store;
    FailingDisk::FailAfter(writes, GetParam());
    store.Open().IgnoreError();
    if (!FailingDisk::Repair()) break;
    const TestCatalog catalog(store);
    EXPECT_EQ(catalog.Put("m", {"."}).version, 1);
  }
  EXPECT_GE(writes, 3);
}

TEST_P(WriteSweep, AFailedBackupLeavesNoFile) {
  const ScratchStore store;
  const TestCatalog catalog(store);
  catalog.Put("m", {".#"});
  const auto source = OpenSqliteForBackup(store.directory()).value();
  const test::ScratchFolder folder;
  int writes = 0;
  for (;; ++writes) {
    FailingDisk::FailAfter(writes, GetParam());
    const bool written = BackUp(*source, folder.PathOf("backup")).ok();
    FailingDisk::Repair();
    if (written) break;
    ASSERT_TRUE(std::filesystem::is_empty(folder.path())) << "write " << writes;
  }
  EXPECT_GE(writes, 3);
  const ScratchStore target;
  EXPECT_EQ(Restore(folder.PathOf("backup"), *target.Open().value()).value(), 1);
}

}  // namespace
}  // namespace wayline::server
