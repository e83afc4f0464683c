#include "client/common/flags.h"

#include <gtest/gtest.h>

#include <limits>

#include "client/common/output.h"
#include "client/common/positions.h"
#include "client/common/query_lines.h"

namespace wayline::cli {
namespace {

using Words = std::vector<std::string>;

class CommandTest : public testing::Test {
 protected:
  CommandTest() {
    root_.Add("--json", &json_, "");
    Command& run = root_.AddCommand("run", "");
    run.Add("NAME", &name_, "").Required();
    run.Add("CELL", &cells_, "");
    run.Add("--runs N", &runs_, "").Range(1, 9);
    run.Add("--add WORD", &words_, "");
    run.Add("--also WORD", &words_, "");
    run.Add("--pair A B", &words_, "");
    run.OnRun([this] { return name_ == "fail" ? absl::NotFoundError("") : absl::OkStatus(); });
  }

  int Main(std::vector<const char*> arguments) {
    arguments.insert(arguments.begin(), "tool");
    return root_.Main(static_cast<int>(arguments.size()), arguments.data(), "1.0");
  }

  Command root_{"tool", ""};
  bool json_ = false;
  std::string name_;
  std::vector<Cell> cells_;
  std::optional<int> runs_;
  Words words_;
};

TEST_F(CommandTest, TakesFlagsAnywhereAndKeepsTheOrderOfRepeatedOnes) {
  ASSERT_EQ(Main({"run", "--add", "a", "run", "--also", "-=3", "-1,2", "--json", "--add", "[b,c]",
                  "3,4"}),
            0);
  EXPECT_TRUE(json_);
  EXPECT_EQ(name_, "run");
  EXPECT_EQ(cells_, (std::vector<Cell>{{-1, 2}, {3, 4}}));
  EXPECT_EQ(words_, (Words{"a", "-=3", "[b,c]"}));
  EXPECT_FALSE(runs_.has_value());
}

TEST_F(CommandTest, AFlagCanTakeTwoValues) {
  ASSERT_EQ(Main({"run", "--pair", "a", "b", "m"}), 0);
  EXPECT_EQ(words_, (Words{"a", "b"}));
  EXPECT_EQ(name_, "m");
}

TEST_F(CommandTest, TellsWrongUsageFromFailure) {
  EXPECT_EQ(Main({"run", "fail"}), 1);
  EXPECT_EQ(Main({}), 2);
  EXPECT_EQ(Main({"walk"}), 2);
  EXPECT_EQ(Main({"run"}), 2);
  EXPECT_EQ(Main({"run", "m", "1;2"}), 2);
  EXPECT_EQ(Main({"run", "m", "--runs", "10"}), 2);
  EXPECT_EQ(Main({"run", "m", "--runs", "1.5"}), 2);
  EXPECT_EQ(Main({"run", "m", "--runs", "1", "--runs", "2"}), 2);
  EXPECT_EQ(Main({"run", "m", "--unknown"}), 2);
}

TEST(ParseValue, RefusesWhatDoesNotFitItsType) {
  std::uint32_t count = 0;
  double number = 0;
  std::chrono::milliseconds time{};
  for (const char* text : {"-1", "4294967296", "", "1 ", "0x10"}) {
    EXPECT_TRUE(IsUsageError(ParseValue(text, count))) << text;
  }
  for (const char* text : {"nan", "inf", "1e999", "1,5"}) {
    EXPECT_TRUE(IsUsageError(ParseValue(text, number))) << text;
  }
  EXPECT_FALSE(ParseValue("-1", time).ok());
  EXPECT_FALSE(ParseValue("inf", time).ok());
  EXPECT_TRUE(ParseValue("1.5", time).ok() && time.count() == 1500);
  EXPECT_TRUE(ParseValue("250ms", time).ok() && time.count() == 250);
}

TEST(ParseRect, TakesACellOrACornerWithASize) {
  EXPECT_EQ(*ParseRect("3,4"), (Rect{3, 4, 1, 1}));
  EXPECT_EQ(*ParseRect("3,4,10x2"), (Rect{3, 4, 10, 2}));
  EXPECT_EQ(*ParseRect("3,4,10x2@5"), (Rect{3, 4, 10, 2, 5}));
  for (const char* text : {"3,4@", "3,4@-1", "3,4@1,2x2", "3,4@1@1", "3", "3,4,5", "3,4,5,6",
                           "3,4,0x1", "3,4,2x", ""}) {
    EXPECT_FALSE(ParseRect(text).ok()) << text;
  }
}

TEST(Positions, NameAFloorWhereTheMapHasSeveral) {
  v1::Layout layout;
  EXPECT_EQ(Positions(layout).ToJson(*Positions(layout).Parse("1,2@0")).text(), "[1,2]");
  layout.set_floors(2);
  EXPECT_EQ(Positions(layout).ToJson(Cell{1, 2}).text(), "[1,2,0]");
  const Positions world(layout, Positions::Unit::kWorld);
  EXPECT_EQ(world.ToText(*world.Parse("1.2,2.9@1")), "1.5,2.5@1");
}

TEST(Positions, TellCellsApartFarFromTheOrigin) {
  v1::Layout layout;
  layout.mutable_placement()->set_cell_size(0.05);
  layout.mutable_placement()->set_origin_x(7e11);
  EXPECT_EQ(Positions(layout, Positions::Unit::kWorld).ToText(Cell{1, 1}).substr(0, 15),
            "700000000000.07");
}

TEST(QueryLines, TakeEveryWayToWriteATrip) {
  const QuerySyntax syntax{"START GOAL...", 2, QuerySyntax::kMany};
  for (const char* line : {"1,2 3,4", "1,2@0 3,4 # home", "1,2,3,4", "1, 2\t3, 4", "(1, 2) (3, 4)",
                           "1;2;3;4 # home", "0 a.map 9 9 1 2 3 4 2.8"}) {
    EXPECT_EQ(ParseQueryLine(line, syntax, {}).value().value().cells,
              (std::vector<Cell>{{1, 2}, {3, 4}}))
        << line;
  }
  EXPECT_FALSE(ParseQueryLine("version 1", syntax, {}).value().has_value());
  for (const char* line : {"1,2", "1,2 3,x", "#N/A 3,4", "1,2 link:a 3,4"}) {
    EXPECT_FALSE(ParseQueryLine(line, syntax, {}).ok()) << line;
  }
}

TEST(QueryLines, ALinkStandsBetweenItsEnds) {
  const QuerySyntax syntax{"POINT...", 1, QuerySyntax::kMany, true};
  const QueryLine line = ParseQueryLine("0,0 1,0 link:up 1,0@1", syntax, {}).value().value();
  ASSERT_EQ(line.links.size(), 1U);
  EXPECT_EQ(line.links[0].name(), "up");
  EXPECT_EQ(line.links[0].index(), 1U);
  for (const char* bad : {"link:a 0,0", "0,0 link:a", "0,0 link:a link:b 1,1"}) {
    EXPECT_FALSE(ParseQueryLine(bad, syntax, {}).ok()) << bad;
  }
}

TEST(Json, KeepsAnyTextAndNumberWellFormed) {
  const Json row = Json::Object()
                       .Set("a\"", "\\\n≈\xff")
                       .Set("b", Json::Pair(0.1 + 0.2, std::numeric_limits<double>::infinity()))
                       .Set("c", Json::ArrayOf(std::vector<int>{}));
  EXPECT_EQ(row.text(), R"({"a\"":"\\\n≈�","b":[0.30000000000000004,null],"c":[]})");
}

TEST(Json, WritesWholeNumbersWithoutAFraction) {
  EXPECT_EQ(Json::Array().PushNumbers({5, -2, 0.5, 1e15, 1e300}).text(),
            "[[5,-2,0.5,1000000000000000,1e+300]]");
  EXPECT_EQ(Json(std::numeric_limits<std::uint64_t>::max()).text(), "18446744073709551615");
}

}  // namespace
}  // namespace wayline::cli
