// The command line on navigation meshes.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "tests/integration/cli/cli_fixture.h"

namespace wayline::test {
namespace {

using testing::HasSubstr;

// A floor from -5,-5 to 5,5, and one of mud 4 above it.
constexpr char kStoreys[] = R"(
v -5 0 -5
v 5 0 -5
v 5 0 5
v -5 0 5
v -5 4 -5
v 5 4 -5
v 5 4 5
v -5 4 5
usemtl stone
f 4 3 2 1
usemtl mud
f 8 7 6 5
)";

class CliMeshes : public Cli {
 protected:
  CliMeshes() { Text("map put s " + file_ + " --walkable --materials --cost mud=2"); }

  const std::string file_ = folder().Write("s.obj", kStoreys);
};

TEST_F(CliMeshes, APathTakesEachOptionAndNamesItsLinks) {
  Text("map edit s --link drop=-4,4,0:-4,0,0=3=jump");
  const json path = Row("path s -1,4,0 4,0,0 --out " + folder().PathOf("p.png"));
  EXPECT_EQ(path["path"], "[[-1,4,0],[-4,4,0],[-4,0,0],[4,0,0]]"_json);
  EXPECT_EQ(path["links"], R"([{"name":"drop","index":1}])"_json);
  EXPECT_EQ(path["cost"], 17);
  EXPECT_TRUE(std::filesystem::exists(folder().PathOf("p.png")));
  EXPECT_THAT(Text("path s -1,4,0 4,0,0"), HasSubstr("path: -1,4,0 -4,4,0 link:drop -4,0,0 4,0,0"));
  EXPECT_EQ(Row("validate s -1,4,0 -4,4,0 link:drop -4,0,0 4,0,0")["cost"], 17);
  const std::vector<std::tuple<std::string, std::string, json>> cases = {
      {"-1,4,0 4,0,0 --cost mud=1", "cost", 14},
      {"-1,4,0 4,0,0 --without-link jump", "reason", "unreachable"},
      {"-1,4,0 4,0,0 --no-links --partial", "outcome", "partial"},
      {"0,0,0 4,0,0 --range 1", "cost", 3},
      {"0,0,0 4,0,0 --max-cost 2", "reason", "max_cost"},
      {"0,0,0 --to 4,0,0 --to 0,0,1", "goal_index", 1},
      {"0,0,0 9,0,0 --snap 4.5", "cost", 5},
      {"0,0,0 6,0,0 --snap 0", "reason", "goal_blocked"},
      {"0,0,0 4,0,0 --algorithm polyanya --follow-ground --encoding none", "path", json::array()},
  };
  for (const auto& [words, key, expected] : cases) {
    EXPECT_EQ(Row("path s " + words)[key], expected) << words;
  }
}

TEST_F(CliMeshes, EveryOtherQueryIsAnswered) {
  Text("map edit s --box wall=2,1,6:1,-1,-6");
  EXPECT_EQ(Row("nearest s -9,0,0 --snap 5")["point"], "[-5,0,0]"_json);
  EXPECT_EQ(Row("height s 0,30,0")["point"], "[0,4,0]"_json);
  EXPECT_EQ(Row("height s 9,0,0")["point"], nullptr);
  const json ray = Row("raycast s 0,0,0 4,0,0");
  EXPECT_EQ(ray["clear"], false);
  EXPECT_NEAR(ray["fraction"].get<double>(), 0.25, 1e-6);
  EXPECT_EQ(Row("reachable s 0,0,0 4,0,0")["reachable"], false);
  EXPECT_GE(Row("random s 4,0,0 --radius 0")["point"][0].get<double>(), 2);
  EXPECT_EQ(Row("validate s -1,0,0 0,0,0 4,0,0")["leg_index"], 1);
  const json matrix = Row("matrix s --from 0,0,0 --from 0,4,0 --to 4,4,0 --to -3,0,0 --assign");
  EXPECT_EQ(matrix["costs"], "[[null,3],[8,null]]"_json);
  EXPECT_EQ(matrix["assignment"], "[1,0]"_json);
  EXPECT_EQ(Row("path s 0,0,0 4,0,0 --explain")["explanation"]["obstacles"], R"(["wall"])"_json);
  const json crowd = Rows("crowd s --seeker a", 0,
                          R"({"seconds":0.1,"units":[{"id":1,"position":[0,4,0],"radius":0.4,)"
                          R"("velocity":[0,0,2],"max_speed":2,"goal":[0,4,4]}]})")[0];
  EXPECT_NEAR(crowd["velocities"][0][1].get<double>(), 0, 1e-6);
  EXPECT_NEAR(crowd["velocities"][0][2].get<double>(), 2, 0.1);
}

TEST_F(CliMeshes, JsonKeepsObstaclesAndLinksAndObjThePolygons) {
  Text("map edit s --cylinder vat=0.1,0,0.7:0.3,2 --two-way-link lift=4,0,4:4,4,4=2=rope");
  EXPECT_EQ(Text("map watch s --after 1 --count 1"),
            "version 2: +cylinder vat=0.1,0,0.7:0.3,2 +link lift=4,0,4:4,4,4\n");
  Text("map get s --out " + folder().PathOf("s.json"));
  EXPECT_EQ(Row("map put copy " + folder().PathOf("s.json"))["bounds"], "[[-5,0,-5],[5,4,5]]"_json);
  EXPECT_EQ(Text("map obstacles copy"), Text("map obstacles s"));
  EXPECT_EQ(Row("map links copy"), R"({"name":"lift","from":[4,0,4],"to":[4,4,4],"cost":2,
                                       "two_way":true,"kind":"rope"})"_json);
  const std::string printed = folder().Write("printed.obj", Text("map get s"));
  EXPECT_EQ(Row("map put again " + printed + " --walkable")["polygons"], 2);
  EXPECT_EQ(Row("map get s")["faces"][1]["corners"].size(), 4U);
  EXPECT_THAT(Text("map list"), HasSubstr("Polygons"));
}

TEST_F(CliMeshes, FlagsChooseTheAxesAndTheBake) {
  EXPECT_EQ(Row("map put z " + folder().Write("z.obj", "v 1 1 3\nv 2 1 3\nv 1 5 3\nf 1 2 3\n") +
                " --walkable --up z --mirror x")["bounds"],
            "[[-2,3,-5],[-1,3,-1]]"_json);
  const json baked = Row("map put baked " + file_ + " --bake --unit-radius 2");
  EXPECT_NEAR(baked["bounds"][1][0].get<double>(), 3, 0.6);
}

TEST_F(CliMeshes, WhatAMapCannotHonourIsRefused) {
  for (const std::string flag :
       {"--size 1", "--diagonal strict", "--avoid 1,1", "--turn-cost 0", "--smooth", "--trace 5",
        "--max-steps 1", "--sight", "--seed 0", "--wall-cost 1", "--extra-cost 1,1=2"}) {
    ExpectRefusal("path s 0,0,0 1,0,1 " + flag, 2, Split(flag, ' ')[0] + " is for grids");
  }
  ExpectRefusal("path m 0,0 0,1 --follow-ground", 2, "is for meshes");
  ExpectRefusal("path m 0,0 0,1 --snap 1.5", 2, "--snap");
  ExpectRefusal("reachable m 0,0 0,1 --snap 1", 2, "is for meshes");
  ExpectRefusal("path s 0,0 1,1", 2, "X,Y,Z");
  ExpectRefusal("path gone 0,0,0 1,0,1", 1, "gone");
  ExpectRefusal("sight s 0,0,0 1,0,1", 1, "wayline raycast");
  ExpectRefusal("field s 0,0,0", 1, "mesh");
  ExpectRefusal("height m 0,0,0", 1, "grid");
  ExpectRefusal("map get s --floor 0", 2, "--floor");
  ExpectRefusal("map get s --out s.txt", 2, ".obj");
  ExpectRefusal("map edit s --block 0,0", 2, "--block");
  ExpectRefusal("map edit s --link a=0,0:1,1", 2, "X,Y,Z");
  ExpectRefusal("map edit s --box a=0,0,0", 2, "NAME=X,Y,Z:X,Y,Z");
  ExpectRefusal("map edit m --box a=0,0,0:1,1,1", 2, "--box");
  ExpectRefusal("map edit s --box a=1,-1,-6:2,1,6 --keep-connected 0,0,0:4,0,0", 1, "connected");
  ExpectRefusal("map put s " + file_ + " --walkable", 1, "--replace");
  ExpectRefusal("map put t " + file_, 1, "--bake");
  EXPECT_EQ(Row("map info s")["version"], 1);
}

}  // namespace
}  // namespace wayline::test
