#include <thread>

#include "server/catalog/backup.h"
#include "server/storage/database.h"
#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

namespace fs = std::filesystem;

class Durability : public testing::TestWithParam<const char*> {
 protected:
  // As the command line opens it, beside the catalog.
  static std::unique_ptr<Store> OpenBeside(const ScratchStore& live, bool to_restore) {
    if (!live.url().empty()) return live.Open().value();
    return (to_restore ? OpenSqliteForRestore : OpenSqliteForBackup)(live.directory()).value();
  }
  BackupReport BackUpLive() { return BackUp(*OpenBeside(store, false), backup).value(); }

  ScratchStore store{GetParam()};
  TestCatalog catalog{store, {.checkpoint_edits = 4}};
  test::ScratchFolder folder;
  const fs::path backup = folder.path() / "maps.backup";
};
INSTANTIATE_TEST_SUITE_P(, Durability, testing::ValuesIn(ScratchStore::kKinds),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(Durability, CoversEditsObstaclesAndRequestIdsAtEveryPointOfTheLog) {
  const std::uint64_t uid = catalog.Put("m", {std::string(40, '.'), std::string(40, 'r')}).uid;
  catalog.Put("match", {"."}, {kEphemeral});
  const Edit first{{Obstacle{"wall", {{30, 0, 4, 2}}}, Obstacle{"mud", {{33, 0, 2, 1}}, "~"}},
                   "id"};
  ASSERT_THAT(catalog->Apply("m", first).status(), Succeeds());
  for (int x = 26; x < 36; ++x) {
    const std::uint64_t version = catalog.Apply("m", {SetCell({x, 1}, "~")});
    const std::vector<std::string> rows = catalog.Rows("m");
    catalog.Restart();
    EXPECT_EQ(catalog.Rows("m"), rows);
    EXPECT_EQ(catalog->Peek("m")->version, version);
  }
  EXPECT_EQ(catalog->Peek("m")->uid, uid);
  EXPECT_EQ(catalog->Apply("m", first).value().version, 2);
  catalog.Apply("m", {RemoveObstacle{"wall"}});
  EXPECT_THAT(catalog.Rows("m"), ElementsAre(".................................~~.....",
                                             "rrrrrrrrrrrrrrrrrrrrrrrrrr~~~~~~~~~~rrrr"));
  EXPECT_THAT(ListedNames(catalog), ElementsAre("m"));
}

TEST_P(Durability, OfAForkOutlivesItsTemplateOfEitherKind) {
  for (const bool ephemeral : {false, true}) {
    const std::string fork = ephemeral ? "e" : "d";
    catalog.Put("m", {"..."}, {{ephemeral}});
    catalog.Apply("m", {SetCell({0, 0}, "r"), Obstacle{"door", {{1, 0, 1, 1}}}});
    ASSERT_THAT(catalog->Fork("m", fork).status(), Succeeds());
    ASSERT_THAT(catalog->Remove("m"), Succeeds());
    catalog.Restart();
    EXPECT_THAT(catalog.Rows(fork), ElementsAre("r#."));
    EXPECT_EQ(catalog->Describe(fork)->forked_from, "m");
  }
}

TEST_P(Durability, KeepsForksSharingTheTilesThatTheyHaveNotEdited) {
  catalog.Put("m", NoisyRows(128));
  catalog.Apply("m", {Paint{"r", {{0, 5, 128, 1}}}, Obstacle{"door", {{99, 99, 1, 1}}, "~"}});
  ASSERT_THAT(catalog->Fork("m", "f").status(), Succeeds());
  ASSERT_THAT(catalog->Fork("f", "g").status(), Succeeds());
  for (int x = 0; x < 6; ++x) catalog.Apply("f", {SetCell({x, 40}, "~")});
  for (int run = 0; run < 2; ++run) {
    const auto cells = [&](const char* name) {
      return catalog.Get(name).value()->content->cells();
    };
    EXPECT_THAT(cells("f").TilesChangedSince(cells("m")), ElementsAre(4));
    EXPECT_THAT(cells("g").TilesChangedSince(cells("m")), ElementsAre());
    catalog.Restart();
  }
}

TEST_P(Durability, NamesADamagedMapAndServesTheOthers) {
  catalog.Put("sound", {"r"});
  const std::string its_uid = " WHERE uid = (SELECT uid FROM wayline_maps WHERE name = 'hurt')";
  const std::string its_image = " WHERE id = (SELECT image FROM wayline_maps WHERE name = 'hurt')";
  for (const std::string& harm :
       {"UPDATE wayline_images SET cells = substr(cells, 1, length(cells) - 1)" + its_image,
        "UPDATE wayline_images SET layout = cells" + its_image,
        "DELETE FROM wayline_images" + its_image, "DELETE FROM wayline_checkpoints" + its_uid,
        "UPDATE wayline_edits SET record = substr(record, 2)" + its_uid,
        "DELETE FROM wayline_edits" + its_uid,
        "UPDATE wayline_maps SET blocked_cells = 0" + its_uid}) {
    SCOPED_TRACE(harm);
    catalog.Put("hurt", {"..."}, {.replace = true});
    catalog.Apply("hurt", {SetCell({0, 0})});
    store.Tamper(harm);
    catalog.Restart();
    const auto is_damaged = FailsWith(StatusCode::kDataLoss, "'hurt' is damaged");
    EXPECT_THAT(catalog.Get("hurt").status(), is_damaged);
    EXPECT_THAT(catalog->Apply("hurt", {{SetCell({1, 0})}}).status(), is_damaged);
    EXPECT_THAT(catalog->List("", 9).value().at(0).damage, is_damaged);
    EXPECT_THAT(catalog.Rows("sound"), ElementsAre("r"));
  }
  EXPECT_THAT(catalog->Remove("hurt"), Succeeds());
}

TEST_P(Durability, BacksUpOneMomentOfALiveStoreForEitherKind) {
  const std::uint64_t uid = catalog.Put("m", {std::string(900, '.'), std::string(900, '.')}).uid;
  const Edit first{{Obstacle{"door", {{899, 0, 1, 2}}, "~"}}, "id"};
  ASSERT_THAT(catalog->Apply("m", first).status(), Succeeds());
  ASSERT_THAT(catalog->Fork("m", "f").status(), Succeeds());
  {
    const std::jthread editor([&](const std::stop_token& stop) {
      for (int x = 0; x < 899 && !stop.stop_requested(); ++x) {
        catalog.Apply("m", {Paint{"#", {{x, 0, 1, 2}}}});
      }
    });
    ASSERT_THAT(catalog.Get("m", 9).status(), Succeeds());
    EXPECT_EQ(BackUpLive().maps, 2);
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);

  for (const char* kind : ScratchStore::kKinds) {
    const ScratchStore target(kind);
    const TestCatalog live(target);
    EXPECT_FALSE(live.Get("m").ok());
    EXPECT_EQ(Restore(backup, *OpenBeside(target, true)).value(), 2);
    const SnapshotPtr restored = live.Get("m", 9).value();
    const std::size_t walls = restored->version - 2;
    const std::string row = std::string(walls, '#') + std::string(899 - walls, '.') + "~";
    EXPECT_THAT(live.Rows("m"), ElementsAre(row, row));
    EXPECT_NE(restored->uid, uid);
    EXPECT_TRUE(live->Apply("m", first).value().repeated_request);
    EXPECT_EQ(live.Get("f").value()->content->cells().shared_tile(27),
              restored->content->cells().shared_tile(27));
  }
}

TEST_P(Durability, RestoresAllOrNothing) {
  catalog.Put("a", {"."});
  catalog.Put("b", {"#"});
  BackUpLive();
  EXPECT_THAT(BackUp(*OpenBeside(store, false), backup).status(),
              FailsWith(StatusCode::kAlreadyExists, "overwrites nothing"));
  ASSERT_THAT(catalog->Remove("a"), Succeeds());
  const auto restore = [&](const fs::path& file) {
    return Restore(file, *OpenBeside(store, true)).status();
  };
  EXPECT_THAT(restore(backup), FailsWith(StatusCode::kAlreadyExists, "'b'"));
  EXPECT_THAT(restore(folder.PathOf("missing")), FailsWith(StatusCode::kNotFound, "missing"));
  EXPECT_THAT(restore(folder.Write("empty", "")),
              FailsWith(StatusCode::kFailedPrecondition, "no Wayline store"));
  fs::resize_file(backup, fs::file_size(backup) / 2);
  EXPECT_THAT(restore(backup), FailsWith(StatusCode::kDataLoss, "maps.backup"));
  EXPECT_THAT(ListedNames(catalog), ElementsAre("b"));
}

TEST_P(Durability, LeavesADamagedMapOutOfABackupAndSaysSo) {
  catalog.Put("hurt", {"."});
  store.Tamper("DELETE FROM wayline_checkpoints");
  catalog.Put("sound", {"."});
  const BackupReport report = BackUpLive();
  EXPECT_EQ(report.maps, 1);
  EXPECT_THAT(report.damaged, ElementsAre(testing::HasSubstr("'hurt'")));
}

TEST(EmbeddedStore, FindsDamageThatNobodyHasAskedAbout) {
  const ScratchStore store;
  TestCatalog catalog(store);
  catalog.Put("m", {"."});
  store.Tamper("UPDATE wayline_images SET cells = layout");
  catalog.Restart();
  EXPECT_TRUE(Eventually([&] { return !catalog->List("", 1).value().at(0).damage.ok(); }));
}

}  // namespace
}  // namespace wayline::server
