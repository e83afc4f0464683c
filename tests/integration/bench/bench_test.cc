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

TEST_F(Bench, SendsEveryKindOfQueryAndReportsTheServersCpu) {
  std::string flags = "m --seconds 0.3 --rate 1000 --fields 20 --cores-for 1e6 --timeout 30";
  for (const char* kind : {"path", "sight", "reachable", "random", "validate", "matrix", "assign",
                           "explain", "area", "flee", "intercept", "steer"}) {
    flags += std::string(" --query ") + kind;
  }
  const json report = Report(flags);
  EXPECT_GE(report["by_kind"].size(), 9U) << report["by_kind"];
  EXPECT_GT(report["by_kind"]["matrix"]["compute_mean_us"], 0);
  EXPECT_GT(report["fields"], 0);
  EXPECT_GT(report["server_cpu_us_per_query"], 0);
  EXPECT_NEAR(report["cores_needed"], report["server_cpu_us_per_query"], 1e-3);
}

TEST_F(Bench, OptionsReachTheServer) {
  const std::string load = "m --seconds 0.1 --rate 1000 ";
  EXPECT_GT(Report(load + "--max-cost 1")["not_found"], 50);
  EXPECT_EQ(Report(load + "--max-cost 1 --range 20")["not_found"], 0);
  EXPECT_GT(Report(load + "--avoid-cells 200")["not_found"], 50);
  EXPECT_EQ(Report(load + "--shared-goals --goals 3 --smooth --wall-cost 2")["not_found"], 0);
}

TEST_F(Bench, MovesSquadsPlansAndCrowds) {
  for (const std::string workload : {"squad", "plan", "crowd"}) {
    const json report = Report("m --seconds 0.3 --units 6 --timeout 30 --workload " + workload);
    EXPECT_GT(report["by_kind"][workload]["answered"], 0) << workload;
    EXPECT_EQ(report["batch"], 1);
  }
  EXPECT_TRUE(server_.Connect().ListSeekers("m").value().empty());
}

TEST_F(Bench, LoadsTheLargestPartOfAMesh) {
  const std::string level =
      server_.folder().Write("level.obj",
                             "v 0 0 0\nv 20 0 0\nv 20 0 20\nv 0 0 20\nf 1 2 3 4\n"
                             "v 30 0 0\nv 38 0 0\nv 38 0 8\nv 30 0 8\nf 5 6 7 8\n");
  ASSERT_EQ(server_.Cli({"map", "put", "level", level, "--walkable"}).exit_status, 0);
  const std::string load = "level --seconds 0.2 --timeout 30 ";
  EXPECT_EQ(Report(load + "--rate 1000 --follow-ground")["not_found"], 0);
  EXPECT_GT(Report(load + "--rate 500 --workload trips --edits 20")["edits"], 0);
  EXPECT_GT(Report(load + "--workload crowd --units 10")["by_kind"]["crowd"]["answered"], 0);
  const json mix = Report(load +
                          "--rate 1000 --query sight --query nearest --query height --query random "
                          "--query reachable --query validate --query assign --query explain");
  EXPECT_GE(mix["by_kind"].size(), 8U) << mix["by_kind"];
  for (const char* for_grids : {"--query flee", "--smooth", "--workload squad"}) {
    EXPECT_EQ(RunProgram(Command(load + for_grids), "", server_.environment()).exit_status, 2);
  }
}

TEST_F(Bench, ReplaysRecordedQueriesAtAnyPace) {
  const std::string file = server_.folder().Write(
      "traffic.jsonl",
      R"({"request":{"map":"m","mapUid":"99","queries":[{"seeker":"orc","path":{"start":{},"goals":[{"x":9}]}}]},"answeredUnixUs":"1000000"}
{"request":{"map":"m","queries":[{"sight":{"from":{},"to":{"x":3}}}]},"answeredUnixUs":"1500000"}
)");
  const json faster = Report("--seconds 0.2 --speed 50 --replay " + file);
  EXPECT_EQ(faster["by_kind"]["path"]["answered"], 10);
  EXPECT_EQ(faster["by_kind"]["sight"]["answered"], 10);
  EXPECT_EQ(faster["not_found"], 10);
  server_.PutMap("open", {".........."});
  const json elsewhere = Report("open --seconds 0.1 --rate 1000 --replay " + file);
  EXPECT_EQ(elsewhere["answered"], 100);
  EXPECT_EQ(elsewhere["not_found"], 0);
  EXPECT_TRUE(server_.Connect().ListSeekers("m").value().empty());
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
                                               {"--seconds 1", 2},
                                               {"m --speed 2", 2},
                                               {"m --query nearest", 2},
                                               {"m --query magic", 2},
                                               {"m --workload crowd --smooth", 2},
                                               {"m --workload squad --units 50", 1},
                                               {"m --replay missing.jsonl", 1},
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
