#include "maps/formats/files.h"

#include <unistd.h>

#include "maps/formats/scenario.h"
#include "maps/formats/text.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

namespace fs = std::filesystem;

// Every fixture holds this room.
constexpr std::string_view kRoomWalls = "######/#...#./#.#.../###.##";

std::string WallsOf(const absl::StatusOr<ImportedMap>& imported) {
  std::string drawing = Drawn(imported);
  if (imported.ok()) std::ranges::replace(drawing, '2', '.');
  return drawing;
}

std::string WithLineEnds(std::string_view text, std::string_view ending) {
  std::string changed;
  for (const char c : text) changed += c == '\n' ? ending : std::string_view(&c, 1);
  return changed;
}

// For characters below U+0800.
std::string AsUtf16(std::string_view text, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (; !text.empty(); text.remove_prefix(CharacterLength(text))) {
    const int code =
        CharacterLength(text) == 1 ? text[0] : (text[0] & 0x1F) << 6 | (text[1] & 0x3F);
    bytes += static_cast<char>(big_endian ? code >> 8 : code);
    bytes += static_cast<char>(big_endian ? code : code >> 8);
  }
  return bytes;
}

class EveryFixture : public testing::TestWithParam<const char*> {};

TEST_P(EveryFixture, GivesTheRoomHoweverItWasSaved) {
  const fs::path folder = Fixture(GetParam());
  ReadOptions options;
  if (folder.filename() == "csv" || folder.filename() == "json_array") options.blocked = "1";
  const auto beside = [&](const std::string& path) { return ReadWholeFile(folder / path); };
  const std::vector<MapFile> files = ListMapFiles(folder).value();
  ASSERT_FALSE(files.empty());
  for (const MapFile& file : files) {
    SCOPED_TRACE(file.path.string());
    const auto clean = ReadMapFile(file.path, options);
    ASSERT_EQ(WallsOf(clean), kRoomWalls);
    const std::string text = ReadWholeFile(file.path).value();
    if (text.starts_with("\x89PNG") || (text[0] == 'P' && text[1] >= '4')) continue;
    for (const std::string& untidy :
         {"\xEF\xBB\xBF" + text, AsUtf16(text, false), AsUtf16(text, true),
          AsUtf16(text, false).substr(2), WithLineEnds(text, "\r\n"), WithLineEnds(text, "\r"),
          WithLineEnds(text, "\r\r\n"), WithLineEnds(text, "  \n"), text.substr(0, text.size() - 1),
          text + "\n\n"}) {
      const auto imported = ReadMap(untidy, "m", options, beside);
      EXPECT_TRUE(imported.ok() && imported->map == clean->map)
          << Drawn(imported) << Quoted(untidy);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, EveryFixture,
                         testing::Values("csv", "json_array", "ldtk", "moving_ai", "netpbm", "png",
                                         "ros", "text", "tiled_json", "tmx", "wayline_json"));

TEST(Samples, LoadWithNoOptions) {
  const std::vector<MapFile> samples = ListMapFiles(InCheckout("maps/samples")).value();
  EXPECT_GE(samples.size(), 3);
  for (const MapFile& sample : samples) {
    EXPECT_EQ(ReadGridOrMeshFiles({&sample.path, 1}).status(), absl::OkStatus());
  }
}

class MapFolder : public testing::Test {
 protected:
  MapFolder() { fs::create_directories(folder_ / "inner"); }
  ~MapFolder() override { fs::remove_all(folder_); }

  void Put(const Files& files) {
    for (const auto& [name, bytes] : files) ASSERT_TRUE(WriteWholeFile(folder_ / name, bytes).ok());
  }

  const fs::path folder_ = fs::path(testing::TempDir()) / ("formats-" + std::to_string(getpid()));
};

TEST_F(MapFolder, ListsMapsAndNotTheirCompanions) {
  Put({{"lab.yaml", "image: lab.pgm\n"},
       {"lab.pgm", ""},
       {"ab.pgm", ""},
       {"README.txt", ""},
       {".keep", ""},
       {"town.tmx", R"(<export target="town.json"/><tileset source="set.json"/>)"},
       {"town.json", ""},
       {"set.json", ""},
       {"art.tsx", R"(<image source="art.png"/>)"},
       {"art.png", ""},
       {"my cave.map", ""},
       {"my cave.map.scen", ""}});
  std::vector<std::string> listed;
  const std::vector<MapFile> files = ListMapFiles(folder_).value();
  listed.reserve(files.size());
  for (const auto& [name, path] : files) listed.push_back(name + "=" + path.filename().string());
  EXPECT_THAT(listed, testing::ElementsAre("ab=ab.pgm", "lab=lab.yaml", "my_cave=my cave.map",
                                           "town=town.tmx"));
  EXPECT_THAT(ListMapFiles(folder_ / "gone"), IsRefused("gone: cannot list it"));
}

TEST_F(MapFolder, FilesWithOneStemGetDistinctNames) {
  Put({{"a.map", ""}, {"a.txt", ""}});
  EXPECT_THAT(ListMapFiles(folder_).value(),
              testing::ElementsAre(testing::Field(&MapFile::name, "a"),
                                   testing::Field(&MapFile::name, "a.txt")));
}

TEST_F(MapFolder, UnreadableFilesAreNamed) {
  Put({{"lab.yaml",
        "image: inner\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 1\nfree_thresh: 0"},
       {"huge.txt", ""}});
  fs::resize_file(folder_ / "huge.txt", kMaxFileBytes + 1);
  EXPECT_THAT(ReadMapFile(folder_ / "huge.txt"), IsRefused("larger than the limit"));
  EXPECT_THAT(ReadMapFile(folder_ / "gone.txt"),
              IsRefused("gone.txt: cannot read it: No such file"));
  EXPECT_THAT(ReadMapFile(folder_ / "inner"), IsRefused("Is a directory"));
  EXPECT_THAT(ReadMapFile(folder_ / "lab.yaml"), IsRefused("image \"inner\": there is no file"));
  EXPECT_FALSE(WriteWholeFile(folder_ / "gone" / "a.txt", "#").ok());
}

TEST(Trips, AScenarioGivesItsMapsSizeAndTheOptimalCost) {
  EXPECT_EQ(ParseTripLine("3 my maps/a b.map 9 8 1 2 3 4 2.5").value(),
            (Trip{{1, 2}, {3, 4}, {{9, 8, 2.5}}}));
}

TEST(Trips, PairsReadAlikeHoweverTheyWereSaved) {
  for (const char* line : {"1,2 -3,4", "1, 2\t-3, 4\r", "1;2;-3;4", "(1, 2) (-3, 4)"}) {
    EXPECT_EQ(ParseTripLine(line).value(), (Trip{{1, 2}, {-3, 4}})) << line;
  }
  for (const char* line : {"", "# a", "#why?", ";;;", "version 1.0"}) {
    EXPECT_EQ(ParseTripLine(line).value(), std::nullopt) << line;
  }
}

TEST(Trips, ABadLineIsRefused) {
  for (const char* line :
       {"1,2", "1,2 3,4 5,6", "1.5,2 3,4", "1,2 3,4294967296", "#DIV/0!,2 3,4"}) {
    EXPECT_THAT(ParseTripLine(line), IsRefused("expected")) << line;
  }
}

}  // namespace
}  // namespace wayline::maps
