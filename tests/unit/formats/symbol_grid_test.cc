#include <fmt/format.h>

#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

using namespace std::string_literals;

constexpr std::string_view kOctileHeader = "type octile\nheight 2\nwidth 3\nmap\n";

std::string Octile(std::string_view rows) { return fmt::format("{}{}", kOctileHeader, rows); }

TEST(TextGrid, HashAndPercentBlock) { EXPECT_THAT(Read("#%.\nP o\n"), Draws("##./...")); }

TEST(TextGrid, ACellIsOneUnicodeCharacter) {
  EXPECT_THAT(Read("█é\n🌲#\n", {.blocked = "█🌲"}), Draws("#./##"));
  EXPECT_THAT(Read("\xFF\xFE\x3C\xD8\x32\xDF#\0"s, {.blocked = "🌲"}), Draws("##"));
}

TEST(TextGrid, SpacesAreCellsUpToTheWidth) {
  EXPECT_THAT(Read("###   \n#  \n   \n"), Draws("###/#../..."));
  EXPECT_THAT(Read("   \n#.#\n..#\t\n   \n"), Draws("#.#/..#"));
}

TEST(TextGrid, SeveralSymbolsWithoutAWallAreAmbiguous) {
  EXPECT_THAT(Read("01\n10\n"), IsRefused(R"("0", "1" are walls; name them with --blocked)"));
  EXPECT_THAT(Read("01\n10\n", {.blocked = "0"}), Draws("#./.#"));
  EXPECT_THAT(Read("01\n10\n", {.blocked = ""}), Draws("../.."));
  EXPECT_THAT(Read("00\n00\n"), Draws("../.."));
}

TEST(TextGrid, IsNotTakenForATable) {
  EXPECT_THAT(Read("1111\n1  1\n1111\n", {.blocked = "1"}), Draws("####/#..#/####"));
  EXPECT_THAT(Read("###\n1,1\n###\n"), Draws("###/.../###"));
  EXPECT_THAT(Read("1 1\n1 1\n", {.blocked = "1", .format = "text"}), Draws("#.#/#.#"));
  EXPECT_THAT(Read("<.#\n[.>\n"), Draws("..#/..."));
}

TEST(TextGrid, RefusalsGiveTheLineAndCause) {
  EXPECT_THAT(Read("..#.\n.#\n....\n"), IsRefused("m:2: this row has 2 cells, but others have 4"));
  EXPECT_THAT(Read("\n#.\n#.\n#..\n"), IsRefused("m:4: this row has 3 cells, but others have 2"));
  EXPECT_THAT(Read("#.\n\n#.\n"), IsRefused("m:2: an empty line splits the grid"));
  EXPECT_THAT(Read("#.\n#\xE9\n"), IsRefused("m:2: this is not UTF-8"));
  EXPECT_THAT(Read("#\t.\n#..\n"), IsRefused(R"(m:1: "\x09" cannot be a cell)"));
  EXPECT_THAT(Read(" \r\n"), IsRefused("m: the file is empty"));
  EXPECT_THAT(Read("#..\0\0\0"s), IsRefused("binary data"));
  EXPECT_THAT(Read(std::string(8193, '.')), IsRefused("8193 x 1 cells is past the limit of 8192"));
}

TEST(TextGrid, ATitleNeedsSkipRows) {
  EXPECT_THAT(Read("My level\n#.\n.#\n"), IsRefused("m:1: this row has 8 cells"));
  EXPECT_THAT(Read("My level\n\n#.\n.#\n", {.skip_rows = 1}), Draws("#./.#"));
}

TEST(TextGrid, RefusesMoreTerrainsThanALegendHolds) {
  std::string row = "#";
  for (int i = 0; i < 255; ++i)
    row += {static_cast<char>(0xC4 + i / 64), static_cast<char>(0x80 + i % 64)};
  EXPECT_THAT(Read(row), IsRefused("256 terrains"));
  EXPECT_TRUE(Read(row.substr(0, row.size() - 2)).ok());
}

TEST(MovingAi, FollowsTheBenchmarksSymbols) {
  EXPECT_THAT(Read("type octile\nheight 1\nwidth 7\nmap\n.GS@OTW"), Draws("...####"));
  EXPECT_THAT(Read("Width  3\nTYPE Octile\n\nheight\t2\nMap\n.@.  \n\n..T\n"), Draws(".#./..#"));
}

TEST(MovingAi, RefusalsGiveTheLineAndCause) {
  EXPECT_THAT(Read(Octile("...\n..\n")),
              IsRefused("m:6: this row has 2 cells, but the header says width 3"));
  EXPECT_THAT(Read(Octile("...\n")),
              IsRefused("m:5: the map has 1 rows, but the header says height 2"));
  EXPECT_THAT(Read(Octile("...\n...\n...\n...\n")), IsRefused("m:7: the map has 4 rows"));
  EXPECT_THAT(Read(Octile("...\n.x.\n")), IsRefused(R"(m:6: "x" is not a Moving AI symbol)"));
  EXPECT_THAT(Read("type octile\nheight 900000\nwidth 900000\nmap\n"),
              IsRefused("m:3: 900000 x 900000"));
  EXPECT_THAT(Read("type octile\nheight 1\nmap\n."), IsRefused("m:3: the header has no width"));
  EXPECT_THAT(Read("type hex\nheight 1\nwidth 1\nmap\n."), IsRefused(R"(m:1: the type is "hex")"));
  EXPECT_THAT(Read("height -1\nwidth 1\nmap\n."), IsRefused("m:1: the height is \"-1\""));
}

TEST(Options, BlockedReplacesTheRuleButHashAlwaysBlocks) {
  EXPECT_THAT(Read(Octile("@T.\nW#x\n"), {.blocked = "T"}), Draws(".#./.#."));
  EXPECT_THAT(Read("#%.", {.blocked = "."}), Draws("#.#"));
}

TEST(Options, ACostOpensItsTerrainAndMayNameANewOne) {
  const auto imported = Read(Octile("@W.\n..x\n"), {.costs = {{"W", 5}, {"x", 2}, {"~", 3}}});
  ASSERT_THAT(imported, Draws("#5./..2"));
  EXPECT_THAT(imported->map.legend, testing::Contains(Terrain{"~", 3}));
  EXPECT_THAT(imported->rule, testing::HasSubstr("--cost opens \"W\""));
}

TEST(Options, RefusesBadValues) {
  EXPECT_THAT(Read("#.", {.costs = {{"#", 2}}}), IsRefused("always blocked"));
  EXPECT_THAT(Read("#.", {.costs = {{".", 0}}}), IsRefused("0.01 to 10000"));
  EXPECT_THAT(Read("#.", {.costs = {{"mud", 2}}}), IsRefused("neither one symbol nor"));
  EXPECT_THAT(Read("#~", {.blocked = "~", .costs = {{"~", 2}}}), IsRefused("both"));
  EXPECT_THAT(Read("#.", {.cell_size = 0}), IsRefused("cell size"));
  EXPECT_THAT(Read("#.", {.format = "tiled"}), IsRefused("--format"));
}

TEST(Options, ThoseOfAnotherFormatAreRefused) {
  EXPECT_THAT(Read("#.", {.layers = {"a"}}), IsRefused("--layer is for"));
  EXPECT_THAT(Read("#.", {.levels = {"a"}}), IsRefused("--level is for"));
  EXPECT_THAT(Read("#.", {.colors = {{0, "#"}}}), IsRefused("--color is for"));
  EXPECT_THAT(Read("0,0", {.threshold = 9}), IsRefused("--threshold is for"));
  EXPECT_THAT(Read("#.", {.numbers_as_costs = true}), IsRefused("--numbers-as-costs is for"));
  EXPECT_THAT(Read(Octile("...\n...\n"), {.skip_rows = 1}), IsRefused("--skip-rows is for"));
}

TEST(Options, SetThePlacement) {
  const auto imported = Read("#.", {.cell_size = 2, .origin = {{-1, 4}}, .y_up = true});
  ASSERT_TRUE(imported.ok());
  EXPECT_EQ(imported->map.placement, (Placement{2, -1, 4, true}));
}

TEST(Options, ParseFromFlags) {
  ReadOptions options;
  EXPECT_TRUE(options.AddCost("==0.5").ok());
  EXPECT_TRUE(options.AddColor("#00fF00==").ok());
  for (const char* bad : {"3", "=3", "~=", "~=dear", "==2"})
    EXPECT_FALSE(options.AddCost(bad).ok()) << bad;
  for (const char* bad : {"", "0f0=~", "00gg00=~", "000000=ab", "00ff00=x"}) {
    EXPECT_FALSE(options.AddColor(bad).ok()) << bad;
  }
  EXPECT_THAT(options.costs, testing::ElementsAre(testing::Pair("=", 0.5)));
  EXPECT_THAT(options.colors, testing::ElementsAre(testing::Pair(0x00FF00, "=")));
}

}  // namespace
}  // namespace wayline::maps
