#include <gmock/gmock.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/server_process.h"

namespace wayline::studies {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using Rows = std::vector<nlohmann::json>;
using Words = std::vector<std::string>;

class StudyCommand : public ::testing::Test {
 protected:
  test::ProgramResult Study(Words words) const {
    words.insert(words.begin(), "study");
    return server_.Cli(words);
  }

  Rows StudyRows(Words words) const {
    words.emplace_back("--json");
    const test::ProgramResult result = Study(words);
    EXPECT_EQ(result.exit_status, 0) << result.err;
    Rows rows;
    std::istringstream lines(result.out);
    for (std::string line; std::getline(lines, line);) rows.push_back(nlohmann::json::parse(line));
    return rows;
  }

  std::string Failure(const Words& words, int exit_status = 1) const {
    const test::ProgramResult result = Study(words);
    EXPECT_EQ(result.exit_status, exit_status) << result.err;
    return result.err;
  }

  void PutSample(const std::string& name) const {
    const std::string folder = std::getenv("WAYLINE_SOURCE_DIR");
    const auto put = server_.Cli({"map", "put", name, folder + "/maps/samples/" + name + ".txt"});
    ASSERT_EQ(put.exit_status, 0) << put.err;
  }

  const test::ServerProcess& server() const { return server_; }

 private:
  test::ServerProcess server_;
};

int TotalWins(const Rows& rows) {
  int wins = 0;
  for (const auto& row : rows) wins += row["wins"].get<int>();
  return wins;
}

TEST_F(StudyCommand, TourCountsMovesFromEveryStartAndReportsUnreachableCoins) {
  // From the ends it takes 3 moves. From the middle coin it takes 1 left and then 3 right.
  server().PutMap("line", {"oo~o#o"}, {{'~', 9}});
  const Rows rows = StudyRows({"tour", "line", "--coins", "o"});
  ASSERT_EQ(rows.size(), 14);
  for (const auto& row : rows) {
    EXPECT_EQ(row["runs"], 3) << row;
    EXPECT_NEAR(row["moves_mean"].get<double>(), 10.0 / 3, 1e-9) << row;
    EXPECT_NEAR(row["moves_sd"].get<double>(), 0.4714, 1e-4) << row;
    EXPECT_EQ(row["unreachable_coins"], 1);
  }
  EXPECT_THAT(Study({"tour", "line", "--coins", "o"}).out, HasSubstr("left out: 5,0"));
  EXPECT_THAT(Failure({"tour", "line", "--coins", "ox"}), HasSubstr("symbol 'x'"));
  EXPECT_THAT(Failure({"tour", "line", "--coins", "#"}), HasSubstr("symbol '#'"));
}

TEST_F(StudyCommand, TourOfOneCoinTakesNoMoves) {
  server().PutMap("dot", {"o."});
  EXPECT_EQ(StudyRows({"tour", "dot", "--coins", "o"}).at(0)["moves_mean"], 0);
}

TEST_F(StudyCommand, OnTheShippedMazeOnlyDepthFirstSearchWalksFar) {
  PutSample("pacman");
  const Rows rows = StudyRows({"tour", "pacman", "--runs", "4"});
  ASSERT_EQ(rows.size(), 14);
  for (const auto& row : rows) {
    const double ratio = row["moves_mean"].get<double>() / rows[0]["moves_mean"].get<double>();
    EXPECT_EQ(ratio > 1.05, row["algorithm"] == "dfs") << row;
    EXPECT_EQ(row["runs"], 4);
    EXPECT_EQ(row["unreachable_coins"], 0);
  }
}

TEST_F(StudyCommand, CompareMeasuresTheDetourAndRecommendsWithinIt) {
  // Breadth-first search wades through for 10; the way round costs 4.
  server().PutMap("swamp", {"S~G", "..."}, {{'~', 9}});
  const Words words = {
      "compare", "swamp",       "--diagonal", "none",        "--repeats",
      "3",       "--algorithm", "bfs",        "--algorithm", "astar:heuristic=euclidean"};
  const Rows rows = StudyRows(words);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["cost_ratio_mean"], 2.5);
  EXPECT_EQ(rows[0]["recommended"], false);
  EXPECT_EQ(rows[1]["params"], "heuristic=euclidean");
  EXPECT_EQ(rows[1]["cost_ratio_mean"], 1);
  EXPECT_EQ(rows[1]["searches"], 3);
  EXPECT_THAT(Study(words).out, HasSubstr("Recommended: astar:heuristic=euclidean"));
}

TEST_F(StudyCommand, CompareKeepsTheOtherRowsWhenOneAlgorithmCannotRun) {
  server().PutMap("swamp", {"S~G", "..."}, {{'~', 9}});
  const auto result = Study({"compare", "swamp", "--algorithm", "jps", "--algorithm", "astar"});
  EXPECT_EQ(result.exit_status, 1);
  EXPECT_THAT(result.out, HasSubstr("Speed-up is over astar.\nRecommended: astar"));
  EXPECT_THAT(result.err, HasSubstr("jps has no result"));
}

TEST_F(StudyCommand, CompareDrawsOnlyTripsThatTheUnitCanMake) {
  server().PutMap("rooms", {"...#...", "......."});
  const Rows rows = StudyRows({"compare", "rooms", "--size", "2", "--pairs", "20", "--repeats", "2",
                               "--algorithm", "astar"});
  EXPECT_EQ(rows.at(0)["found"], 40);
}

TEST_F(StudyCommand, CompareRunsOnEveryShippedTestMap) {
  for (const char* name : {"corridors-1", "corridors-2", "corridors-3", "corridors-4",
                           "corridors-5", "empty-room", "lattice", "dotted-wall"}) {
    PutSample(name);
    const Rows rows = StudyRows({"compare", name, "--repeats", "1"});
    EXPECT_EQ(rows.size(), 10);
    for (const auto& row : rows) {
      EXPECT_EQ(row["found"], 1) << name << row;
      EXPECT_GT(row["cost_ratio_mean"], 1 - 1e-9) << name << row;
    }
  }
}

TEST_F(StudyCommand, CompareRefusesWhatItCannotMeasure) {
  server().PutMap("split", {"..#."});
  server().PutMap("solid", {"#.#"});
  EXPECT_THAT(Failure({"compare", "split", "--from", "0,0", "--to", "3,0"}),
              HasSubstr("unreachable"));
  EXPECT_THAT(Failure({"compare", "solid"}), HasSubstr("no two connected"));
  EXPECT_THAT(Failure({"compare", "split", "--algorithm", "a-star"}), HasSubstr("dijkstra"));
  EXPECT_THAT(Failure({"compare", "split", "--from", "0,0"}, 2), HasSubstr("--to"));
  EXPECT_THAT(Failure({"compare", "split", "--out", "plot.png"}, 2), HasSubstr(".svg"));
}

TEST_F(StudyCommand, ArcadeIsFixedByItsSeedAndLeavesNoMapBehind) {
  const Rows rows = StudyRows({"arcade", "--games", "3", "--seed", "7"});
  EXPECT_EQ(rows.size(), 16);
  EXPECT_EQ(rows, StudyRows({"arcade", "--games", "3", "--seed", "7"}));
  EXPECT_NE(rows, StudyRows({"arcade", "--games", "3", "--seed", "8"}));
  EXPECT_THAT(server().Connect().ListMaps().value(), IsEmpty());
}

TEST_F(StudyCommand, FasterOrSmarterGhostsWinMore) {
  const auto wins = [this](const char* ghost, const char* period) {
    return TotalWins(StudyRows({"arcade", "--games", "15", "--ghost", ghost, "--period", period}));
  };
  const int baseline = wins("ghost", "0.3");
  EXPECT_LT(wins("ghost", "0.1"), baseline);
  EXPECT_LT(wins("ambusher", "0.3"), baseline);
}

TEST_F(StudyCommand, ArcadePlaysADesignersChartOnTheirMapAndWritesFiles) {
  server().PutMap("hall", {"P.........G"});
  const test::ScratchFolder folder;
  const std::string statue = folder.Write("statue.scxml", "<scxml><state/></scxml>");
  const Rows rows = StudyRows({"arcade", "hall", "--ghost", statue, "--games", "1", "--out",
                               folder.PathOf("a.csv"), "--out", folder.PathOf("a.svg")});
  // A player keeps clear of a ghost that never moves, so the last two apples stay.
  for (const auto& row : rows) {
    EXPECT_EQ(row["timeouts"], 1);
    EXPECT_EQ(row["score_mean"], 70);
  }
  EXPECT_THAT(folder.Read("a.csv"), StartsWith("player,ghost_period_s,games,wins,"));
  EXPECT_THAT(folder.Read("a.svg"), HasSubstr("very-fast"));
}

TEST_F(StudyCommand, ArcadeNamesTheLineOfAFaultyChart) {
  const test::ScratchFolder folder;
  std::string chart = Study({"chart", "ghost"}).out;
  chart.replace(chart.find("not pacman_within"), 3, "");
  EXPECT_THAT(Failure({"arcade", "--ghost", folder.Write("loop.scxml", chart)}),
              ::testing::ContainsRegex("loop.scxml:[0-9]+: an endless chain"));
  EXPECT_THAT(
      Failure({"arcade", "--ghost", folder.Write("bad.scxml", "<scxml>\n<invoke/></scxml>")}),
      HasSubstr("bad.scxml:2: unsupported element <invoke>"));
}

}  // namespace
}  // namespace wayline::studies
