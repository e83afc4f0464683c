#include "server/storage/records.h"

#include "server/catalog/grid/grid_records.h"
#include "tests/support/ascii_map.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace wayline::server {
namespace {

using test::FailsWith;

std::vector<Change> EveryKindOfChange() {
  return {Paint{"~", {{0, 0, 1, 1}, {8000, 300, 192, 7}}},
          Paint{std::uint32_t{255}, {{1, 2, 3, 4}}},
          Obstacle{"tür 1", {{5, 6, 7, 8}}},
          RemoveObstacle{"gate"},
          Obstacle{"fire", {{5, 6, 7, 8, 63}}, "~", true},
          PlacedLink{"up", {{1, 2}, 3}, {{4, 5}, 6}, 0.25, "ladder", 2, true},
          RemoveLink{"down"},
          MeshObstacle{"crate", Box3{{-1, 0.1, 2}, {3, 4, 5e7}}},
          MeshObstacle{"post", Cylinder{{1, -2, 3}, 0.5, 2}},
          MeshLink{"leap", {1, 2, 3}, {-4, 5, 6}, 0.25, "jump", 0, true}};
}

TEST(Records, ABaseKeepsItsLegendPlacementAndCells) {
  const Legend legend = Legend::Create({{"é", 0.01, false, "ice"}, {"W", 3, true}}).value();
  const std::vector<TerrainId> cells = {0, 1, 2, 3, 2, 0};
  const Placement placement{0.25, -1e9, 7.5, true};
  const ContentPtr decoded =
      DecodeGrid(EncodeGrid(*MapContent::Create(3, 2, legend, cells, placement).value())).value();
  EXPECT_TRUE(decoded->legend() == legend);
  EXPECT_TRUE(decoded->placement() == placement);
  EXPECT_EQ(decoded->cells().Read({0, 0, 3, 2}), cells);
}

TEST(Records, ABaseIsCompressed) {
  const AsciiMap map(std::vector(512, std::string(512, '.')));
  EXPECT_LT(EncodeGrid(*map.content()).cells.size(), 1000);
}

TEST(Records, AnEditAndACheckpointComeBackTheSame) {
  EXPECT_TRUE(DecodeEdit(EncodeEdit(EveryKindOfChange())).value() == EveryKindOfChange());
  GridCheckpoint checkpoint{{{70'000, {1, 2, 3}}},
                            {{"b", {{1, 1, 2, 2}}}, {"a", {{0, 0, 1, 1}}, 3U}}};
  const GridCheckpoint decoded = DecodeGridCheckpoint(EncodeGridCheckpoint(checkpoint)).value();
  EXPECT_EQ(decoded.tiles, checkpoint.tiles);
  EXPECT_TRUE(decoded.obstacles == checkpoint.obstacles);
}

TEST(Records, NoFlippedBitOrCutChangesWhatARecordSays) {
  const std::string record = EncodeEdit(EveryKindOfChange());
  for (std::size_t bit = 0; bit < 8 * record.size(); ++bit) {
    std::string flipped = record;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
    const auto changes = DecodeEdit(flipped);
    // The frame has a bit that means nothing.
    EXPECT_TRUE(changes.ok() ? *changes == EveryKindOfChange() : absl::IsDataLoss(changes.status()))
        << "bit " << bit;
    EXPECT_TRUE(absl::IsDataLoss(DecodeEdit(record.substr(0, bit / 8)).status()));
  }
}

TEST(Records, OneKindIsNotTakenForAnother) {
  EXPECT_THAT(DecodeGridCheckpoint(EncodeEdit({})).status(),
              FailsWith(absl::StatusCode::kDataLoss, "checkpoint record is of another kind"));
  StoredBase base = EncodeGrid(*AsciiMap({".."}).content());
  base.cells = EncodeGrid(*AsciiMap({"..."}).content()).cells;
  EXPECT_THAT(DecodeGrid(base).status(), FailsWith(absl::StatusCode::kDataLoss, "too long"));
}

TEST(Records, AFingerprintTellsEditsApart) {
  const auto of = [](Cell cell) { return Fingerprint(std::vector{SetCell(cell)}); };
  EXPECT_EQ(of({1, 2}), of({1, 2}));
  EXPECT_NE(of({1, 2}), of({2, 1}));
}

}  // namespace
}  // namespace wayline::server
