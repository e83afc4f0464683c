#include "maps/formats/write.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

absl::StatusOr<ImportedMap> ReadOnes(std::string_view text) { return Read(text, {.blocked = "1"}); }

TEST(Arrays, ReadAlikeHoweverTheyWereSaved) {
  for (const char* text : {
           "0,1,1\n1,0,0\n",
           "0;1;1\n1;0;0",
           "0\t1\t1\n1\t0\t0\n",
           " 0  1  1\n 1  0  0\n",
           "0, 1, 1,\n\n1, 0, 0,\n,,,\n",
           "\"0\",\"1\",\"1\"\n\"1\",\"0\",\"0\"\n",
           "0,0;1,0;1,0\n1,0;0,0;-0,0\n",
           "0.0e+00 1.0e+00 1.0e+00\n1.0e+00 0.0e+00 0.0e+00\n",
           "FALSE,TRUE,TRUE\nTRUE,FALSE,FALSE\n",
           "sep=;\nLevel 1, by night;;\n0;1;1\n1;0;0\n",
           "A,B,C\n0,1,1\n1,0,0\n",
           ",,,\n,0,1,1\n,1,0,0\n",
           ",0,1,2\n0,0,1,1\n1,1,0,0\n",
           "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,1\n\"2\",1,0,0\n",
           "[[0,1,1],[1,0,0]]",
           R"([["0",1.0,true],[1,false,0]])",
           R"({"name": "x", "grid": [[0,1,1],[1,0,0]]})",
           R"(["011", "100"])",
           "S,1,1\n1,0,G\n",
       }) {
    EXPECT_THAT(ReadOnes(text), Draws(".##/#..")) << text;
  }
}

TEST(Arrays, NeedToBeToldTheirWalls) {
  EXPECT_THAT(Read("0,1\n1,0\n"), IsRefused("--blocked"));
  EXPECT_THAT(Read("[[0,1]]"), IsRefused("--blocked"));
}

TEST(Arrays, AnyNumberCanBeNamed) {
  const auto imported = Read("-1,255,12\n0.5,0,255\n", {.blocked = "-1,255", .costs = {{"12", 4}}});
  ASSERT_THAT(imported, Draws("##4/..#"));
  EXPECT_EQ(CellsAsText(imported->map), "ACc\nB0C\n");
  EXPECT_THAT(Read("0,255\n", {.blocked = "255"}), Draws(".#"));
  EXPECT_THAT(Read("0,1,10\n", {.blocked = "10"}), IsRefused("write 10, or 1,0"));
  EXPECT_THAT(Read("0,1,10\n", {.blocked = "10,"}), Draws("..#"));
  EXPECT_THAT(Read("0,2,5\n", {.blocked = "0,255"}), IsRefused("\"255\" is neither"));
}

TEST(Arrays, CanHoldCosts) {
  EXPECT_THAT(Read("1,3,0\n-1,inf,7.5\n", {.numbers_as_costs = true}), Draws(".3#/##7"));
  EXPECT_THAT(Read("1,1\n1,20000\n", {.numbers_as_costs = true}),
              IsRefused("m:2: a cell's cost is 20000"));
}

TEST(Arrays, CountingHeadingsAreNotGuessedAt) {
  constexpr std::string_view kText = "0,1,2,3,4\n1,0,0,0,1\n";
  EXPECT_THAT(ReadOnes(kText), IsRefused("give --skip-rows 1 to skip it"));
  EXPECT_THAT(Read(kText, {.blocked = "1", .skip_rows = 1}), Draws("#...#"));
  EXPECT_THAT(Read(kText, {.blocked = "1", .skip_rows = 0}), Draws(".#.../#...#"));
  EXPECT_THAT(ReadOnes("1,0\n2,0\n3,1\n4,0\n5,0\n"), IsRefused("like row numbers"));
}

TEST(Arrays, SeparatorsBelowASkippedTitleAreNotCells) {
  EXPECT_THAT(Read("My level\n#,.,#\n.,.,#\n", {.skip_rows = 1}), Draws("#.#/..#"));
}

TEST(Arrays, RefusalsGiveThePlaceAndCause) {
  EXPECT_THAT(ReadOnes("0,1,1\n1,0\n"),
              IsRefused("m:2: this row ends at column 2, but line 1 at column 3"));
  EXPECT_THAT(ReadOnes("0,1,1\n1,,0\n"), IsRefused("m:2: column 2 is empty"));
  EXPECT_THAT(ReadOnes("n/a,1,1\n1,0,0\n"), IsRefused("m:1: column 1 is \"n/a\""));
  EXPECT_THAT(ReadOnes("0,1,1\n\uFF11,0,0\n"), IsRefused("m:2: column 1"));
  EXPECT_THAT(ReadOnes("0;1\n1,000;0\n"), IsRefused("m:2: column 1 is \"1,000\""));
  EXPECT_THAT(ReadOnes("0,1\nnan,0\n"), IsRefused("m:2: a cell is nan"));
  EXPECT_THAT(ReadOnes("[[0,1],[1]]"), IsRefused("row 2 has 1 cells, but row 1 has 2"));
  EXPECT_THAT(ReadOnes("[[0,null]]"), IsRefused("row 1, column 2 is null"));
  EXPECT_THAT(ReadOnes("[[0,1],\n[1,0],\n]"), IsRefused("m:3: not valid JSON"));
  EXPECT_THAT(ReadOnes("[0,1]"), IsRefused("neither an array of rows"));
  EXPECT_THAT(ReadOnes("[[]]"), IsRefused("empty"));
  EXPECT_THAT(ReadOnes(R"({"a": [[0]], "b": [[1]]})"), IsRefused(R"(any of "a", "b")"));
  EXPECT_THAT(ReadOnes("// walls\n[[0,1]]"), IsRefused("JSON has no comments"));
  EXPECT_THAT(ReadOnes("```\n0,1\n```\n"), IsRefused("Markdown"));
  EXPECT_THAT(ReadOnes("PK\x03\x04"), IsRefused("save the sheet as CSV"));
}

TEST(Arrays, AreCapped) {
  EXPECT_THAT(Read(std::string(100'000, '[')), IsRefused("nested past the limit"));
  EXPECT_THAT(Read("0,0,0\n", {.max_side = 2}), IsRefused("past the limit of 2"));
  std::string many = "0";
  for (int number = 300; number > 0; --number) many += "," + std::to_string(number);
  EXPECT_THAT(ReadOnes(many), IsRefused("254 different numbers"));
}

TEST(Csv, APointThatCouldMarkThousandsIsRefused) {
  const auto costs = [](std::string_view text) { return Read(text, {.numbers_as_costs = true}); };
  EXPECT_THAT(costs("1;2,5\n1;1.200\n"), IsRefused(R"(m:2: column 2 is "1.200")"));
  EXPECT_THAT(costs("12.345\t1\n2,5\t1\n"), IsRefused("could be 12.345 or 12345"));
  EXPECT_THAT(costs("1;1\n1;2.000\n"), IsRefused("could be 2 or 2000"));
  EXPECT_THAT(costs("1;2.5\n1;3.200\n"), Draws(".2/.3"));
  EXPECT_THAT(costs("1.000;2.000\n1.000;3.200\n"), Draws(".2/.3"));
  EXPECT_THAT(costs("1,2\n1,3.200\n"), Draws(".2/.3"));
  EXPECT_THAT(costs("1;2,5\n1;0.200\n"), Draws(".2/.0"));
}

}  // namespace
}  // namespace wayline::maps
