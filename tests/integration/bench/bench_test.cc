#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "tests/support/server_process.h"

namespace wayline::test {
namespace {

using nlohmann::json;

class Bench : public testing::Test {
 protected:
  Bench() { server_.PutMap("m", {"........#.", "..###...#.", "........#."}); }

  static std::vector<std::string> Command(const std::string& flags) {
    std::vector<std::string> command = {"wayline-bench", "--json"};
    std::istringstream words(flags);
    for (std::string word; words >> word;) command.push_back(word);
    return command;
  }

  static json ReportOf(const ProgramResult& result, int exit_status) {
    EXPECT_EQ(result.exit_status, exit_status) << result.err;
    json report = json::parse(result.out);
    EXPECT_EQ(report["sent"], report["answered"].get<int>() + report["errors"].get<int>());
    return report;
  }

  json Report(const std::string& flags, int exit_status = 0) const {
    return ReportOf(RunProgram(Command(flags), "", server_.environment()), exit_status);
  }

  // Returns once the load is under way.
  void AwaitLoad() const {
    const Client client = server_.Connect();
    for (int i = 0; i < 6000 && client.GetStatus().value().queries_answered() < 20; ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }

  ServerProcess server_;
};

TEST_F(Bench, AnOpenLoopSendsItsScheduleAndLeavesOutTheWarmUp) {
  const json report = Report(
      "m --seconds 0.3 --warmup 0.1 --rate 1000 --batch 10 --connections 2 --streams 2 "
      "--algorithm jps=3 --algorithm astar --out " +
      server_.folder().PathOf("run.svg"));
  EXPECT_EQ(report["answered"], 300);
  EXPECT_EQ(report["not_found"], 0);
  EXPECT_GT(report["p50_us"], report["compute_p50_us"]);
  EXPECT_LE(report["p50_us"], report["p99_us"]);
  EXPECT_LE(report["p99_us"], report["max_us"]);
  EXPECT_NE(server_.folder().Read("run.svg").find("Latency over time"), std::string::npos);
}

TEST_F(Bench, AClosedLoopSendsSlowSearchesInSmallerBatches) {
  server_.PutMap("wide", std::vector(300, std::string(300, '.')));
  const json slow = Report("wide --seconds 0.3 --algorithm dijkstra --timeout 30");
  EXPECT_LT(slow["batch"], 256);
  EXPECT_EQ(Report("m --seconds 0.1 --batch 300")["answered"].get<int>() % 300, 0);
}

TEST_F(Bench, AScenariosWrongCostFailsTheRun) {
  const std::string file =
      server_.folder().Write("m.scen", "version 1\n0 m 10 3 0 0 7 0 7\n0 m 10 3 0 0 0 2 2.5\n");
  const json report = Report("m --seconds 0.1 --rate 100 --scenario " + file, 1);
  EXPECT_EQ(report["answered"], 5);
  EXPECT_EQ(report["errors_by_reason"], R"({"wrong_cost":5})"_json);
}

TEST_F(Bench, AScenarioForAnotherMapIsRefused) {
  const std::string file = server_.folder().Write("o.scen", "0 o 3 10 0 0 2 0 2\n");
  const ProgramResult result =
      ChildProcess({"wayline-bench", "m", "--scenario", file}, server_.environment()).Wait();
  EXPECT_EQ(result.exit_status, 1);
  EXPECT_NE(result.err.find("o.scen:1: this scenario was made for"), std::string::npos)
      << result.err;
}

TEST_F(Bench, EveryPairIsConnectedOnFloorsOfHexes) {
  const std::string floor = server_.folder().Write("floor.txt", "..#.\n.#..\n##.#\n");
  ASSERT_EQ(server_.Cli({"map", "put", "h", floor, floor, floor, "--topology", "hex-even-q"}).err,
            "");
  ASSERT_EQ(
      server_
          .Cli({"map", "edit", "h", "--two-way-link", "up=0,0:0,0@1", "--link", "drop=0,0@2:0,0"})
          .err,
      "");
  for (const std::string workload : {"pairs", "chase"}) {
    const json report = Report("h --seconds 0.1 --rate 1000 --workload " + workload);
    EXPECT_GT(report["answered"], 0);
    EXPECT_EQ(report["not_found"], 0);
  }
}

TEST_F(Bench, EditsAndSeekersLeaveNothingBehind) {
  EXPECT_GT(Report("m --seconds 0.3 --edits 100 --durable-edits --workload trips")["edits"], 0);
  EXPECT_GT(Report("m --seconds 0.1 --workload chase --seekers 5 --batch 5")["answered"], 0);
  const Client client = server_.Connect();
  EXPECT_EQ(client.ListMaps().value().size(), 1U);
  EXPECT_EQ(client.GetMap("m").value().version(), 1U);
  EXPECT_TRUE(client.ListSeekers("m").value().empty());
}

TEST_F(Bench, AMissedTargetFailsTheRun) {
  EXPECT_EQ(Report("m --seconds 0.1 --target-p99 1ns --target-rate 1e9", 1)["missed"].size(), 2U);
  const json ramp = Report("m --seconds 0.6 --ramp --steps 3 --target-p99 1ns", 1);
  EXPECT_EQ(ramp["highest_rate"], 0);
  EXPECT_EQ(ramp["steps"][0]["rate"], 0);
}

TEST_F(Bench, SaysWhenItCannotKeepUp) {
  const json report = Report("m --seconds 0.05 --rate 1e9 --max-errors 1", 1);
  EXPECT_EQ(report["client_kept_up"], false);
  EXPECT_GT(report["unsent"], 0);
}

TEST_F(Bench, AStallShowsInEveryQueryThatItDelays) {
  ChildProcess bench(Command("m --seconds 1.5 --rate 1000 --timeout 30"), server_.environment());
  AwaitLoad();
  server_.Signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(600));
  server_.Signal(SIGCONT);
  EXPECT_GT(ReportOf(bench.Wait(), 0)["p90_us"], 200'000);
}

TEST_F(Bench, EndsWithAReportWhenTheServerFreezes) {
  ChildProcess bench(Command("m --seconds 1 --rate 1000 --timeout 600"), server_.environment());
  AwaitLoad();
  server_.Signal(SIGSTOP);
  EXPECT_GT(ReportOf(bench.Wait(), 1)["errors_by_reason"]["unanswered"], 0);
}

TEST_F(Bench, AMistakeIsRefusedBeforeAnyLoad) {
  const std::pair<std::string, int> cases[] = {{"other", 1},
                                               {"m --algorithm magic", 1},
                                               {"m --size 4", 1},
                                               {"m --ramp", 2},
                                               {"m --seekers 9", 2},
                                               {"m --rate 0", 2},
                                               {"m --target-p99 2", 2},
                                               {"m --out run.png", 2}};
  for (const auto& [flags, exit_status] : cases) {
    const ProgramResult result = RunProgram(Command(flags), "", server_.environment());
    EXPECT_EQ(result.exit_status, exit_status) << flags;
    EXPECT_EQ(result.out, "") << flags;
    EXPECT_NE(result.err, "") << flags;
  }
}

}  // namespace
}  // namespace wayline::test
