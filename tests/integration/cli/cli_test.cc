#include <gtest/gtest.h>

#include "tests/integration/cli/cli_fixture.h"

namespace wayline::test {
namespace {

TEST_F(Cli, APathIsDrawnForPeople) {
  const std::string text = Text("path m 0,0 4,2 --out " + folder().PathOf("p.png"));
  EXPECT_TRUE(text.starts_with("found, cost 10.000, optimal\npath: 0,0 0,1 2,1 2,0 4,0 4,2\n"))
      << text;
  EXPECT_TRUE(text.ends_with("\nS#***\n***#*\n####G\n")) << text;
  EXPECT_TRUE(folder().Read("p.png").starts_with("\x89PNG"));
}

TEST_F(Cli, EachPathOptionReachesTheServer) {
  const std::tuple<std::string, std::string, json> cases[] = {
      {"0,0 4,2 --cost ~=0.5", "cost", 7.5},
      {"0,0 4,2 --cost ~=blocked", "reason", "unreachable"},
      {"0,0 1,1 --diagonal one-side", "path", "[[0,0],[1,1]]"_json},
      {"0,0 4,2 --size 2", "reason", "start_blocked"},
      {"0,0 4,2 --avoid 1,1 --partial", "path", "[[0,0],[0,1]]"_json},
      {"0,0 4,2 0,1", "goal_index", 1},
      {"0,1 4,1 --range 3", "cost", 1},
      {"0,0 2,0 --range 2 --sight", "cost", 5},
      {"4,0 3,2 --snap 1", "cost", 2},
      {"0,0 4,2 --max-steps 2 --encoding cells", "path", "[[0,0],[0,1],[1,1]]"_json},
      {"0,0 4,2 --encoding none", "path", json::array()},
      {"0,0 4,2 --algorithm dijkstra --max-expansions 2", "reason", "budget"},
      {"0,0 4,2 --algorithm astar --param heuristic=manhattan", "optimal", false},
      {"0,0 4,2 --smooth", "any_angle", true},
      {"-1,0 4,2", "reason", "out_of_bounds"},
  };
  for (const auto& [words, key, expected] : cases) {
    EXPECT_EQ(Row("path m " + words)[key], expected) << words;
  }
  EXPECT_EQ(Row("path m 0,0 4,2 --algorithm astar --trace 3")["trace"]["cells"].size(), 3U);
}

TEST_F(Cli, AFileIsAnsweredInOrderAroundItsBadLines) {
  const std::string file = folder().Write(
      "q.txt",
      "\xEF\xBB\xBF"
      "version 1\r\n0 m.map 5 3 0 0 0 1 1\r\n\r\n# note\r\n0,0 oops\r\n4,0 4,2\r\n0,0\r\n0,0 0,0");
  const std::vector<json> rows = Rows("path m --batch 2 --queries " + file, 1);
  ASSERT_EQ(rows.size(), 5U);
  EXPECT_EQ(rows[0]["cost"], 1);
  EXPECT_EQ(rows[1]["outcome"], "error");
  EXPECT_NE(rows[1]["message"].get<std::string>().find("q.txt:5: 'oops'"), std::string::npos);
  EXPECT_EQ(Keys(rows[1]), Keys(rows[0]));
  EXPECT_EQ(rows[2]["cost"], 2);
  EXPECT_EQ(rows[3]["reason"], "invalid");
  EXPECT_EQ(rows[4]["path"], "[[0,0]]"_json);
}

TEST_F(Cli, AScenarioForAnotherMapIsRefused) {
  const std::string file = folder().Write("o.scen", "version 1\n0 o.map 3 5 0 0 0 1 1\n");
  ExpectRefusal("path m --queries " + file, 1,
                "o.scen:2: this scenario was made for a map of 3 x 5");
}

TEST_F(Cli, ALineMayEndInAComment) {
  EXPECT_EQ(Rows("path m --queries -", 0, "0,0 4,2 # not to 0,1\n").at(0)["cost"], 10);
}

TEST_F(Cli, Utf16OnStdinIsRefusedByName) {
  const ProgramResult result =
      server_.Cli({"path", "m", "--queries", "-"}, "\xFF\xFE" + std::string("0\0", 2));
  EXPECT_EQ(result.exit_status, 1);
  EXPECT_NE(result.err.find("UTF-16"), std::string::npos) << result.err;
}

TEST_F(Cli, StdinIsAnsweredLineByLine) {
  ChildProcess cli({"wayline", "--json", "path", "m", "--queries", "-"}, server_.environment());
  cli.Write("0,0 4,2\n");
  EXPECT_EQ(json::parse(cli.ReadLine())["outcome"], "found");
  Text("map edit m --block 3,0");
  cli.Write("0,0 4,2\n");
  EXPECT_EQ(json::parse(cli.ReadLine())["outcome"], "none");
  EXPECT_EQ(cli.Wait().exit_status, 0);
}

TEST_F(Cli, RefusalsNameTheCauseAndTheChoices) {
  server_.PutMap("castle", {"."});
  ExpectRefusal("path nowhere 0,0 1,1", 1, "castle");
  ExpectRefusal("path m 0,0 1,1 --algorithm magic", 1, "dijkstra");
  ExpectRefusal("path m 0,0 1,1 --algorithm astar --param speed=1", 1, "heuristic");
  ExpectRefusal("path m 0,0 1,1 --cost ~=-1", 1, "0.01");
  ExpectRefusal("path m 0,0 1,1 --cost ~=nan", 2, "0.01");
  ExpectRefusal("path m --queries " + folder().PathOf("absent"), 1, "absent");
  ExpectRefusal("path m 0,0", 2, "START GOAL");
  ExpectRefusal("path m 0,0 1.5,1", 2, "--world");
  ExpectRefusal("path m 0,0 1,1 --queries -", 2, "either");
  ExpectRefusal("path m 0,0 1,1 --diagonal maybe", 2, "one-side");
  ExpectRefusal("path m 0,0 1,1 --out p.jpg", 2, ".png");
  ExpectRefusal("path m 0,0 1,1 --out p.png --encoding none", 2, "--encoding");
  ExpectRefusal("path nowhere --queries " + folder().Write("empty", ""), 1, "castle");
  for (const std::string flag : {"--map-uid", "--max-expansions", "--max-steps"}) {
    ExpectRefusal("path m 0,0 1,1 " + flag + " 0", 2, flag);
  }
  ExpectRefusal("path m 0,0 1,1 --read-only", 2, "--seeker");
  ExpectRefusal("steer --read-only", 2, "--seeker");
  ExpectRefusal("field m 0,0 --max-cost 0", 2, "--max-cost");
  ExpectRefusal("map rm m --if-uid 0", 2, "--if-uid");
  ExpectRefusal("map edit m", 2, "--block");
  ExpectRefusal("map edit m --block 0,0 --if-version 0", 2, "--if-version");
  ExpectRefusal("map edit m --block 0,0 --size 2", 2, "--keep-connected");
  ExpectRefusal("map get m --out m.xyz", 2, ".json");
  ExpectRefusal("map info \xff", 1, "is every name UTF-8");
  ExpectRefusal("map move", 2, "fork");
  ExpectRefusal("algorithms magic", 1, "jps");
  server_.Kill();
  ExpectRefusal("status --connect-timeout 0", 1, server_.address());
}

TEST_F(Cli, EveryCommandHasHelpWithAnExample) {
  for (const std::string& command :
       Split("map,map put,map list,map info,map get,map rm,map edit,map fork,map obstacles,"
             "map links,map watch,map "
             "generate,path,flee,sight,reachable,area,random,validate,field,steer,"
             "nearest,height,raycast,plan,squad,crowd,"
             "seeker,seeker list,seeker show,seeker release,watch,replay,algorithms,status",
             ',')) {
    const std::string help = Text(command + " --help");
    EXPECT_NE(help.find("wayline " + command, help.find("Examples:")), std::string::npos) << help;
  }
  EXPECT_TRUE(Text("path --version").starts_with("wayline 1."));
}

TEST_F(Cli, AMapFileMakesTheRoundTripWithItsPlaceInTheWorld) {
  const std::string put = "map put w " + folder().Write("w.txt", "..~\n.#.\n") +
                          " --cost ~=2 --cell-size 0.5 --origin -1,10 --y-up";
  EXPECT_EQ(Row(put)["blocked"], 1);
  ExpectRefusal(put, 1, "--replace");
  EXPECT_EQ(Row(put + " --replace")["version"], 2);
  Text("map get w --out " + folder().PathOf("w.json"));
  Text("map put copy " + folder().PathOf("w.json"));
  EXPECT_EQ(Text("map get copy"), "..~\n.#.\n");
  const json path = Row("path copy -0.9,10.1 0.4,10.6 --world");
  EXPECT_EQ(path["path"], "[[-0.75,10.25],[-0.75,10.75],[0.25,10.75]]"_json);
  EXPECT_EQ(path["cost"], 4);
  Text("map rm w");
  EXPECT_EQ(Rows("map list").size(), 2U);
}

TEST_F(Cli, AGeneratedMapIsTheSameOnStdoutAndOnTheServer) {
  const std::string generate = "map generate maze --size 11x7 --seed 3";
  EXPECT_EQ(Row(generate + " --put g --ephemeral --lease 99")["lease_seconds"], 99);
  EXPECT_EQ(Text("map get g"), Text(generate));
}

TEST_F(Cli, EditsApplyInOrderAndObstaclesComeOffAgain) {
  Text("map fork m f");
  const std::string edit =
      "map edit f --open 0,0,5x3 --set 0,0,2x1=~ --open 1,0 --obstacle gate=2,0,1x2+4,2 "
      "--keep-connected 0,0:4,0 --if-version 1 --request-id once";
  EXPECT_EQ(Row(edit)["repeated"], false);
  EXPECT_EQ(Row(edit)["version"], 2);
  EXPECT_EQ(Text("map get f"), "~.#..\n..#..\n....#\n");
  EXPECT_EQ(Row("map obstacles f")["rects"].size(), 2U);
  ExpectRefusal("map edit f --block 2,2 --keep-connected 0,0:4,0", 1, "4");
  Text("map edit f --remove-obstacle gate");
  EXPECT_EQ(Row("map info f")["blocked"], 0);
  EXPECT_EQ(Row("map info m")["version"], 1);
}

TEST_F(Cli, AHazardOpensNoWallAndItsRemovalMayBeRepeated) {
  Text("map edit m --open 0,0,5x3 --block 1,0 --hazard flood=0,0,3x1=~");
  EXPECT_EQ(Text("map get m"), "~#~..\n.....\n.....\n");
  EXPECT_EQ(Row("map obstacles m")["hazard"], true);
  ExpectRefusal("map edit m --hazard flood=0,0", 2, "NAME=CELLS=SYMBOL");
  Text("map edit m --remove-obstacle flood");
  ExpectRefusal("map edit m --remove-obstacle flood --block 4,2", 1, "'flood'");
  Text("map edit m --remove-obstacle flood --remove-link ghost --block 4,2 --ignore-missing");
  EXPECT_EQ(Text("map get m"), ".#...\n.....\n....#\n");
}

TEST_F(Cli, AWatchPrintsEachVersionAsItComes) {
  ChildProcess cli({"wayline", "map", "watch", "m", "--count", "2", "--json"},
                   server_.environment());
  EXPECT_EQ(json::parse(cli.ReadLine())["patches"][0]["rows"][1], "..~#.");
  Text("map edit m --block 3,0");
  EXPECT_EQ(json::parse(cli.ReadLine())["version"], 2);
  EXPECT_EQ(cli.Wait().exit_status, 0);
  EXPECT_EQ(Text("map watch m --after 1 --count 1"), "version 2: 3,0=#\n");
}

TEST_F(Cli, TheOtherQueries) {
  EXPECT_EQ(Row("sight m 0,0 4,0")["blocker"], "[1,0]"_json);
  EXPECT_EQ(Text("sight m 2,0 4,0"), "clear\n");
  EXPECT_EQ(Row("reachable m 0,0 4,2 --avoid 3,0")["reachable"], false);
  EXPECT_EQ(Row("area m 0,0 --max-cost 2")["costs"], "[0,1,2]"_json);
  EXPECT_EQ(Row("random m 4,2 --radius 1")["cell"][0], 4);
  EXPECT_EQ(Row("flee m 4,0 3,0 --distance 2")["path"], "[[4,0],[4,2]]"_json);
  EXPECT_EQ(Text("validate m 0,0 0,1 4,1"), "invalid: leg 1 cannot enter 3,1\n");
  const json field = Row("field m 4,2 --max-cost 3");
  EXPECT_EQ(field["costs"][0], "[null,null,null,3,2]"_json);
  EXPECT_EQ(field["directions"][0][3], "[1,0]"_json);
  const std::vector<json> rows = Rows("sight m --queries -", 1, "2,0 4,0\n2,0\n");
  EXPECT_EQ(rows.at(0)["clear"], true);
  EXPECT_EQ(rows.at(1)["clear"], nullptr);
}

TEST_F(Cli, SteerAnswersGoodLinesAndNamesTheFaultOfBadOnes) {
  const std::vector<json> rows = Rows("steer --seeker car", 1, R"(
      {"position":[0,0],"radius":0.4,"goal":[0,9]}
      {"position":[0,0],"radius":0.4,"gaol":[0,9]}
      {"position":[0,0],"radius":0.4,"goal":[0,9],"obstacles":[{"position":[1]}]}
      [1,2)");
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_NEAR(rows[0]["heading"][1].get<double>(), 1, 1e-6);
  EXPECT_NE(rows[1].dump().find("gaol"), std::string::npos);
  EXPECT_NE(rows[2].dump().find("stdin:4: obstacle 1"), std::string::npos);
  EXPECT_EQ(Keys(rows[3]), Keys(rows[0]));
  EXPECT_EQ(Row("seeker list -")["id"], "car");
}

TEST_F(Cli, AReplayLeavesTheSeekerAsItWas) {
  EXPECT_EQ(Row("path m 0,0 4,2 --algorithm aco --seeker wolf")["resumed"], false);
  const std::vector<json> rows = Rows(
      "replay -", 1,
      R"({"request":{"map":"m","mapUid":"5","algorithm":"aco","queries":[{"seeker":"wolf","path":)"
      R"({"start":{"y":1},"goals":[{"x":4,"y":2}]}}]},"result":{"computeNs":"7000","path":{}}})"
      "\nnot a record\n{}\n");
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_EQ(rows[0]["resumed"], true);
  EXPECT_EQ(rows[0]["recorded"]["compute_us"], 7);
  EXPECT_EQ(rows[1]["outcome"], "error");
  EXPECT_EQ(rows[2]["outcome"], "error");
  EXPECT_EQ(Row("seeker show m wolf")["queries"], 1);
  EXPECT_EQ(Row("seeker release m --all")["released"], 1);
}

TEST_F(Cli, StatusAndAlgorithmsComeFromTheServer) {
  EXPECT_EQ(Row("status")["maps_loaded"], 1);
  EXPECT_EQ(Row("algorithms weighted-astar")["optimal"], false);
  EXPECT_NE(Text("algorithms").find("--param weight=2.5"), std::string::npos);
}

}  // namespace
}  // namespace wayline::test
