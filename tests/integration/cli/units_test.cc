// The command line's plans, squads and crowds, and what it says of a path that is not found.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <future>
#include <string>

#include "tests/integration/cli/cli_fixture.h"
#include "tests/support/eventually.h"

namespace wayline::test {
namespace {

using testing::HasSubstr;

TEST_F(Cli, APlanStepsAsideOrIsProvedImpossible) {
  server_.PutMap("bay", {"...", "#.#"});
  const std::string units = " --diagonal none --units " + folder().Write("u", "0,0 2,0\n2,0 0,0\n");
  const json plan = Row("plan bay --out " + folder().PathOf("p.png") + units);
  EXPECT_EQ(plan["outcome"], "found");
  EXPECT_EQ(plan["sum_of_ticks"], 7);
  EXPECT_EQ(plan["lower_bound"], 4);
  EXPECT_EQ(plan["paths"][1].back(), "[0,0]"_json);
  EXPECT_TRUE(std::filesystem::exists(folder().PathOf("p.png")));
  EXPECT_THAT(Text("plan bay --count 1" + units), HasSubstr("\nunit 0: 0,0 1,0 2,0\n"));
  ExpectRefusal("plan bay --count 3" + units, 1, "holds 2 units");

  Text("map edit bay --block 1,1");
  const json none = Row("plan bay" + units);
  EXPECT_EQ(none["outcome"], "none");
  EXPECT_EQ(none["reason"], "impossible");
  EXPECT_EQ(Keys(none), Keys(plan));
}

TEST_F(Cli, APlanTakesAScenarioOrJson) {
  const std::string scenario = folder().Write("s.scen", "version 1\n0 m 5 3 0 0 0 1 1\n");
  EXPECT_EQ(Row("plan m --units " + scenario)["paths"], "[[[0,0],[0,1]]]"_json);
  const json plan = Rows("plan m --units -", 0, R"({
      "profiles": {"ghost": {"costs": {"#": 1}}},
      "units": [{"cell": [0,0], "goal": [2,0], "profile": "ghost"}, {"cell": [3,1]}]})")[0];
  EXPECT_EQ(plan["paths"][0].size(), 3U);
  EXPECT_EQ(plan["faults"], R"([{"unit":1,"reason":"start_blocked"}])"_json);
  ExpectRefusal("plan m --units " + folder().Write("bad", "0,0 0,1\n0,0 up\n"), 1, "bad:2: 'up'");
}

TEST_F(Cli, ASquadNamesEachBadUnitAndLineAndMovesTheRest) {
  const std::vector<json> rows = Rows(
      "squad m --seeker red", 1,
      R"({"units":[{"id":1,"cell":[2,0],"goal":[4,0]},{"id":1,"cell":[0,0]},{"id":3,"cell":[1,0]}]}
      {"units":[{"id":1,"cell":[3,0],"goal":[4,0],"fixed":true}]}
      {"units":[{"id":1,"cell":[3,0]},{"id":2,"cell":[0,0],"gaol":[4,0]}]}
      {"units":[{"id":1,"cell":[3.5,0]}]}
      {"units":[{"id":1,"cell":[3,0],"profile":"boat"}]}
      {"units":[{"cell":[3,0]}]})");
  ASSERT_EQ(rows.size(), 6U);
  EXPECT_EQ(rows[0]["cells"], "[[3,0],[0,0],[1,0]]"_json);
  EXPECT_EQ(rows[0]["faults"],
            R"([{"unit":1,"reason":"repeated_id"},{"unit":2,"reason":"start_blocked"}])"_json);
  EXPECT_EQ(rows[1]["cells"], "[[3,0]]"_json);
  EXPECT_EQ(rows[1]["resumed"], true);
  EXPECT_THAT(rows[2]["message"], HasSubstr(R"(stdin:3: unit 1: the key "gaol" is unknown)"));
  EXPECT_THAT(rows[3]["message"], HasSubstr("--world"));
  EXPECT_THAT(rows[4]["message"], HasSubstr("boat"));
  EXPECT_THAT(rows[5]["message"], HasSubstr(R"("id")"));
  EXPECT_EQ(rows[5]["cells"], nullptr);
  EXPECT_EQ(Keys(rows[5]), Keys(rows[0]));
}

TEST_F(Cli, ACrowdKeepsToTheWorldsUnitsAndAxes) {
  const std::string file = folder().Write("w.txt", "...\n...\n...\n...\n...\n...\n");
  Text("map put w " + file + " --cell-size 10 --origin 100,200 --y-up");
  const json row = Rows("crowd w --seeker a --world", 0,
                        R"({"seconds":0.1,"units":[{"id":1,"position":[115,215],"velocity":[0,20],)"
                        R"("radius":4,"max_speed":20,"goal":[115,255]}]})")[0];
  EXPECT_EQ(row["faults"], json::array());
  EXPECT_EQ(row["states"], R"(["moving"])"_json);
  EXPECT_NEAR(row["velocities"][0][0].get<double>(), 0, 1);
  EXPECT_NEAR(row["velocities"][0][1].get<double>(), 20, 1);
}

TEST_F(Cli, ExplainNamesTheObstacleInTheWay) {
  Text("map edit m --obstacle gate=3,0 --obstacle statue=0,0");
  EXPECT_THAT(Text("path m 0,1 4,2 --explain"),
              HasSubstr("obstacle 'gate' would open a way. The unit can reach 4 cells."));
  const std::vector<json> rows =
      Rows("path m --explain --queries " + folder().Write("q", "0,1 4,2\n0,1 2,0\n"));
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0]["explanation"]["cause"], "obstacles");
  EXPECT_EQ(rows[0]["explanation"]["obstacles"], R"(["gate"])"_json);
  EXPECT_EQ(rows[1]["cost"], 5);
  EXPECT_EQ(rows[1]["explanation"], nullptr);
  EXPECT_THAT(Text("path m 0,1 2,0 --max-cost 2 --explain"), HasSubstr("maximum cost"));
}

TEST_F(Cli, AWatchedSquadCanBeReplayed) {
  ChildProcess watch({"wayline", "--json", "watch", "m", "--count", "1"}, server_.environment());
  std::future<std::string> line = std::async([&] { return watch.ReadLine(); });
  ASSERT_TRUE(Eventually([&] {
    Rows("squad m --seeker red --diagonal none", 0,
         R"({"units":[{"id":1,"cell":[2,0],"goal":[4,0]}]})");
    return line.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
  }));
  const std::string record = line.get();
  EXPECT_THAT(record, HasSubstr("DIAGONAL_NONE"));
  EXPECT_THAT(record, HasSubstr("answeredUnixUs"));
  const json replayed = Rows("replay -", 0, record)[0];
  EXPECT_EQ(replayed["cells"], "[[3,0]]"_json);
  EXPECT_EQ(replayed["recorded"]["cells"], "[[3,0]]"_json);
}

TEST_F(Cli, ATerrainKeepsItsColourThroughEditsAndFiles) {
  const std::string file = folder().Write("c.txt", ".~#\n") + " --cost ~=4";
  Text("map put c " + file + " --terrain-color ~=8B5A2B");
  Text("map edit c --set 0,0=~");
  Text("map get c --out " + folder().PathOf("c.json"));
  EXPECT_THAT(Text("map put copy " + folder().PathOf("c.json")), HasSubstr("cost 4 #8b5a2b\n"));
  ExpectRefusal("map put d " + file + " --terrain-color mud=8b5a2b", 1, "mud");
  ExpectRefusal("map put d " + file + " --terrain-color ~=brown", 2, "RRGGBB");
}

}  // namespace
}  // namespace wayline::test
