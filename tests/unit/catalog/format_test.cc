// A store's format, and what each release makes of another's.

#include <cstdlib>
#include <functional>
#include <thread>

#include "absl/strings/escaping.h"
#include "server/catalog/backup.h"
#include "server/storage/database.h"
#include "server/storage/record_io.h"
#include "tests/unit/catalog/fixtures.h"
#include "tests/unit/mesh_world/faces.h"

namespace wayline::server {
namespace {

StoreFormat FormatOfStore(Store& store) {
  StoreFormat format = 0;
  EXPECT_THAT(store.Read([&](StoreReader& reader) {
    format = reader.Format();
    return absl::OkStatus();
  }),
              Succeeds());
  return format;
}

class Format : public testing::TestWithParam<const char*> {
 protected:
  static std::unique_ptr<Store> Inspect(const ScratchStore& live) {
    return (live.url().empty() ? OpenSqliteForBackup(live.directory()) : live.Open()).value();
  }
  StoreFormat Current() { return FormatOfStore(*Inspect(store)); }

  const PlacedLink jump{"jump", {{0, 0}}, {{2, 0}}};
  ScratchStore store{GetParam()};
  TestCatalog catalog{store, {.checkpoint_edits = 2}};
  test::ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Format, testing::ValuesIn(ScratchStore::kKinds),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(Format, StaysTheFirstUntilSomethingNewIsStored) {
  catalog.Put("m", {"..."}, {.furnishings = {Obstacle{"door", {{1, 0, 1, 1}}}}});
  const Edit tolerant{.changes = {RemoveLink{"ghost"}, SetCell({0, 0})}, .ignore_missing = true};
  for (int i = 0; i < 3; ++i) ASSERT_THAT(catalog->Apply("m", tolerant).status(), Succeeds());
  ASSERT_THAT(catalog->Fork("m", "match", kEphemeral).status(), Succeeds());
  catalog.Apply("match", {jump});
  EXPECT_FALSE(catalog->Apply("m", {{jump, SetCell({9, 9})}}).ok());
  EXPECT_EQ(Current(), kFirstFormat);

  ASSERT_THAT(catalog->Fork("match", "saved").status(), Succeeds());
  EXPECT_EQ(Current(), kLinksFormat);
}

TEST_P(Format, MovesOnOnceForManyWritersAtOnce) {
  std::vector<std::jthread> writers(6);
  for (int i = 0; i < 6; ++i) {
    writers[i] =
        std::jthread([&, i] { catalog.Put(std::to_string(i), {"..."}, {.furnishings = {jump}}); });
  }
  writers.clear();
  catalog.Restart();
  const std::vector<MapInfo> maps = catalog->List("", 9).value();
  EXPECT_THAT(
      maps, testing::AllOf(testing::SizeIs(6), testing::Each(testing::Field(&MapInfo::links, 1))));
}

TEST_P(Format, OfABackupIsTheEarliestThatHoldsItsMaps) {
  catalog.Put("flat", {"..."});
  catalog->Put("tower", DrawFloors({{"..."}, {"r#~"}}, Topology::kHexOddQ), {.furnishings = {jump}})
      .value();
  BackUp(*Inspect(store), folder.PathOf("both")).value();
  ASSERT_THAT(catalog->Remove("tower"), Succeeds());
  BackUp(*Inspect(store), folder.PathOf("flat")).value();

  for (const auto& [file, format] :
       {std::pair("flat", kFirstFormat), std::pair("both", kLinksFormat)}) {
    const auto archive =
        Store::Open(OpenSqliteFile(folder.PathOf(file), SqliteUse::kInspect).value());
    EXPECT_EQ(FormatOfStore(*archive.value()), format);
    const ScratchStore target(GetParam());
    ASSERT_THAT(Restore(folder.PathOf(file), *target.Open().value()).status(), Succeeds());
    EXPECT_EQ(FormatOfStore(*Inspect(target)), format);
    if (format == kFirstFormat) continue;
    const TestCatalog restored(target);
    const MapInfo listed = restored->List("flat", 1).value().at(0);
    EXPECT_EQ(listed.layout.topology, Topology::kHexOddQ);
    EXPECT_EQ(listed.links, 1);
    EXPECT_THAT(restored.Rows("tower"), ElementsAre("...", "r#~"));
    EXPECT_THAT(restored->ListLinks("tower", "", 9).value(), ElementsAre(jump));
  }
}

TEST(EmbeddedStore, MovesOnForEachThingThatTheFirstReleaseCannotRead) {
  const Obstacle fire{"fire", {{0, 0, 1, 1}}, "~", true};
  const std::function<void(TestCatalog&)> novelties[] = {
      [](TestCatalog& catalog) {
        catalog->Put("n", DrawFloors({{"."}, {"."}})).value();
      },
      [](TestCatalog& catalog) {
        catalog->Put("n", DrawFloors({{"."}}, Topology::kHexOddR)).value();
      },
      [&](TestCatalog& catalog) { catalog.Put("n", {"."}, {.furnishings = {fire}}); },
      [&](TestCatalog& catalog) { catalog.Apply("m", {fire}); },
      [](TestCatalog& catalog) {
        catalog.Apply("m", {PlacedLink{"l"}, RemoveLink{"l"}});
      }};
  for (const auto& store_novelty : novelties) {
    const ScratchStore store;
    TestCatalog catalog(store);
    catalog.Put("m", {"."});
    store_novelty(catalog);
    EXPECT_EQ(FormatOfStore(*OpenSqliteForBackup(store.directory()).value()), kLinksFormat)
        << "novelty " << &store_novelty - novelties;
  }
}

TEST_P(Format, MovesOnForAMeshOrAColour) {
  catalog->PutMesh("mesh", SourceOf({Slab({0, 0}, {1, 1})}), {kEphemeral}).value();
  EXPECT_EQ(Current(), kFirstFormat);
  catalog->Fork("mesh", "saved").value();
  EXPECT_EQ(Current(), kMeshFormat);

  const ScratchStore other(GetParam());
  TestCatalog grids(other);
  const Legend legend = Legend::Create({{".", 1, false, "", 0}, {"#", 1, true}}).value();
  grids->Put("m", MapContent::Create(1, 1, legend, std::vector<TerrainId>{0}).value()).value();
  EXPECT_EQ(FormatOfStore(*Inspect(other)), kMeshFormat);
  grids.Restart();
  EXPECT_TRUE(grids.Get("m").value()->content->legend() == legend);
}

TEST(EmbeddedStore, TakesWhatItDoesNotKnowForANewerReleasesAndNotForDamage) {
  const auto record = [](RecordKind kind, StoreFormat format, std::initializer_list<int> numbers) {
    RecordWriter out(kind, format);
    for (const int number : numbers) out.Number(number);
    return "x'" + absl::BytesToHexString(out.Seal()) + "'";
  };
  for (const std::string& novelty :
       {"wayline_edits SET record = " + record(RecordKind::kEdit, kFirstFormat, {1, 99}),
        "wayline_edits SET record = " + record(RecordKind::kEdit, kNewestFormat + 1, {0}),
        "wayline_checkpoints SET record = " + record(RecordKind{'Z'}, kFirstFormat, {}),
        "wayline_images SET layout = " + record(RecordKind::kLayout, kFirstFormat, {257})}) {
    SCOPED_TRACE(novelty);
    const ScratchStore store;
    TestCatalog catalog(store);
    catalog.Put("m", {".."});
    catalog.Apply("m", {SetCell({0, 0})});
    store.Tamper("UPDATE " + novelty);
    catalog.Restart();
    const auto is_newer = FailsWith(StatusCode::kUnimplemented, "'m' was made by a newer release");
    EXPECT_THAT(catalog.Get("m").status(), is_newer);
    EXPECT_THAT(catalog->List("", 1).value().at(0).damage, is_newer);
  }
}

// tests/fixtures/store/README.md tells what each holds. Never change a fixture or these values.
void CopyStoreFixture(const char* name, const ScratchStore& to) {
  const char* source = std::getenv("WAYLINE_SOURCE_DIR");
  ASSERT_NE(source, nullptr);
  std::filesystem::copy(
      std::filesystem::path(source) / "tests/fixtures/store" / name / kSqliteFileName,
      to.directory());
}

TEST(EmbeddedStore, OfTheFirstReleaseStillOpens) {
  const ScratchStore store;
  CopyStoreFixture("format-1", store);
  const TestCatalog catalog(store);
  EXPECT_THAT(ListedNames(catalog), ElementsAre("keep", "match", "orphan"));

  const MapInfo keep = catalog->Describe("keep").value();
  EXPECT_EQ(keep.uid, 5135764479398213);
  EXPECT_EQ(keep.version, 6);
  EXPECT_TRUE(keep.layout.placement == (Placement{0.5, -8, 16, true}));
  EXPECT_TRUE(keep.layout.legend ==
              (std::vector<Terrain>{{"."}, {"#", 1, true}, {"≈", 9, false, "water"}}));
  EXPECT_THAT(catalog.Rows("keep"), ElementsAre("≈≈..............................##.#",
                                                "#.≈............................≈≈#.."));
  const EditResult retry = catalog->Apply("keep", {{SetCell({35, 0})}, "first"}).value();
  EXPECT_TRUE(retry.repeated_request);
  EXPECT_EQ(retry.version, 2);
  catalog.Apply("keep", {RemoveObstacle{"pond"}});
  EXPECT_EQ(catalog.Rows("keep")[1], "#.≈.............................##..");

  EXPECT_EQ(catalog->Describe("match")->forked_from, "keep");
  EXPECT_THAT(catalog.Rows("match"), ElementsAre("...................................#",
                                                 "#..................................."));
  EXPECT_THAT(catalog.Rows("orphan"), ElementsAre(".#", "#."));

  catalog.Apply("orphan", {PlacedLink{"across", {{0, 0}}, {{1, 1}}}});
  EXPECT_EQ(FormatOfStore(*OpenSqliteForBackup(store.directory()).value()), kLinksFormat);
}

TEST(EmbeddedStore, OfTheSecondFormatStillOpens) {
  const ScratchStore store;
  CopyStoreFixture("format-2", store);
  const TestCatalog catalog(store);
  const auto links = [&](const char* name) { return catalog->ListLinks(name, "", 9).value(); };
  const MapInfo listed = catalog->List("orphan", 1).value().at(0);
  EXPECT_EQ(listed.layout.topology, Topology::kHexEvenQ);
  EXPECT_EQ(listed.links, 2);
  EXPECT_THAT(links("keep"), ElementsAre(PlacedLink{"ford", {{2, 0}}, {{3, 1}}, 4}));

  const PlacedLink stairs{"stairs", {{1, 0}, 0}, {{1, 0}, 1}, 2.5, "stair", 1, true};
  const PlacedLink vent{"vent", {{0, 0}, 1}, {{0, 0}, 0}, 7, "duct"};
  EXPECT_THAT(links("annex"), ElementsAre(PlacedLink{"drop", {{2, 0}, 1}, {{3, 0}, 0}, 0}, stairs));
  EXPECT_THAT(catalog.Rows("annex"), ElementsAre("..#.", "....", "#...", "...#"));
  EXPECT_THAT(links("tower"), ElementsAre(stairs, vent));
  EXPECT_THAT(catalog.Rows("tower"), ElementsAre("..#.", "...#", "....", "..##"));

  const Edit last{{Paint{"#", {{2, 1, 1, 1, 1}}}, RemoveObstacle{"crate"},
                   Obstacle{"fog", {{0, 1, 4, 1, 1}}, ".", true}, Obstacle{"door", {{3, 1, 1, 1}}},
                   RemoveLink{"chute"}, vent},
                  "last"};
  const EditResult retry = catalog->Apply("tower", last).value();
  EXPECT_TRUE(retry.repeated_request);
  EXPECT_EQ(retry.version, 5);
}

TEST(EmbeddedStore, OfTheThirdFormatStillOpens) {
  const ScratchStore store;
  CopyStoreFixture("format-3", store);
  const TestCatalog catalog(store);
  EXPECT_EQ(catalog->List("tower", 1).value().at(0).layout.legend.at(0).color, 0xf5deb3);
  EXPECT_THAT(catalog.Rows("wheat"), ElementsAre("w."));

  const MeshView yard = ViewOfMesh(catalog.Get("yard").value()->mesh);
  EXPECT_EQ(yard.content().legend()[kMudTerrain].color, 0x804000);
  EXPECT_EQ(yard.StandAt({5, 6.5, 5}).value().point.y, 6);
  EXPECT_FALSE(yard.StandAt({3, 0, 8}));
  EXPECT_EQ(yard.content().obstacles().size(), 2);
  EXPECT_EQ(yard.hops().size(), 3);
  EXPECT_TRUE(Leads(yard, {9, 0, 5}, {1, 0, 5}));
  EXPECT_FALSE(Leads(yard, {1, 0, 5}, {9, 0, 5}));
  EXPECT_TRUE(Leads(ViewOfMesh(catalog.Get("yard-2").value()->mesh), {1, 0, 5}, {9, 0, 5}));

  const Edit last{{RemoveObstacle{"bin"}, MeshObstacle{"wall", Box3{{4, -1, -1}, {6, 1, 11}}},
                   RemoveLink{"rope"}, MeshLink{"ladder", {10, 0, 5}, {10, 4, 5}, 5, "", 0, true}},
                  "last"};
  const EditResult retry = catalog->Apply("yard", last).value();
  EXPECT_TRUE(retry.repeated_request);
  EXPECT_EQ(retry.version, 5);
}

}  // namespace
}  // namespace wayline::server
