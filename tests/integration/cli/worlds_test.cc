// The command line on floors, links and hexes.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/integration/cli/cli_fixture.h"

namespace wayline::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

// Two floors, with stairs at their right ends and a crate upstairs.
class CliWorlds : public Cli {
 protected:
  CliWorlds() {
    Text("map put house " + folder().Write("0.txt", "....\n") + " " +
         folder().Write("1.txt", "....\n"));
    Text("map edit house --two-way-link stairs=3,0:3,0@1=2=steps=1 --obstacle crate=0,0@1");
  }
};

TEST_F(CliWorlds, APathNamesItsFloorsAndLinks) {
  const json path = Row("path house 0,0 1,0@1");
  EXPECT_EQ(path["path"], "[[0,0,0],[3,0,0],[3,0,1],[1,0,1]]"_json);
  EXPECT_EQ(path["links"], R"([{"name":"stairs","index":1}])"_json);
  const std::string text = Text("path house 0,0 1,0@1");
  EXPECT_THAT(text, HasSubstr("path: 0,0@0 3,0@0 link:stairs 3,0@1 1,0@1\n"));
  EXPECT_THAT(text, EndsWith("\nfloor 0\nS**>\n\nfloor 1\n#G*<\n"));
  EXPECT_EQ(Row("validate house 0,0@0 3,0@0 link:stairs 3,0@1 1,0@1")["cost"], 7);
  for (const std::string flag : {"--no-links", "--without-link steps", "--avoid 2,0@1"}) {
    EXPECT_EQ(Row("path house 0,0 1,0@1 " + flag)["reason"], "unreachable") << flag;
  }
}

TEST_F(CliWorlds, AFieldIsPrintedForOneFloor) {
  const json field = Row("field house 0,0 --floor 1");
  EXPECT_EQ(field["costs"], "[[null,7,6,5]]"_json);
  EXPECT_EQ(field["links"], R"([{"name":"stairs","from":[3,0,1],"to":[3,0,0]}])"_json);
  EXPECT_THAT(Text("field house 0,0 --floor 1"), EndsWith("\n →→L\n"));
}

TEST_F(CliWorlds, JsonKeepsFloorsLinksAndWhatLiesUnderObstacles) {
  Text("map get house --out " + folder().PathOf("house.json"));
  EXPECT_EQ(Row("map put copy " + folder().PathOf("house.json"))["floors"], 2);
  EXPECT_EQ(Row("map links copy"), R"({"name":"stairs","from":[3,0,0],"to":[3,0,1],"cost":2,
                                       "two_way":true,"kind":"steps","max_size":1})"_json);
  EXPECT_EQ(Text("map get copy --floor 1"), "#...\n");
  Text("map edit copy --remove-obstacle crate");
  EXPECT_EQ(Text("map get copy --floor 1"), "....\n");
}

TEST_F(CliWorlds, AWatchTellsOfLinksAndFloors) {
  Text("map edit house --block 1,0@1 --remove-link stairs --link rope=0,0:2,0@1");
  EXPECT_EQ(Text("map watch house --after 2 --count 1"),
            "version 3: 1,0@1=# -link stairs +link rope=0,0@0:2,0@1\n");
}

TEST_F(CliWorlds, RefusalsNameTheCause) {
  ExpectRefusal("map get house --floor 2", 1, "no floor 2");
  ExpectRefusal("field house 0,0 --floor 2", 1, "no floor 2");
  ExpectRefusal("study compare house", 1, "a square grid of one floor");
  ExpectRefusal("path house 0,0 0,0@up", 2, "floor");
  ExpectRefusal("map edit house --link 0,0:1,0", 2, "NAME=FROM:TO");
  ExpectRefusal("map edit house --link a=0,0:1,0=cheap", 2, "'cheap'");
  ExpectRefusal("map edit house --link a=0,0:1,0@2", 1, "floor");
  EXPECT_EQ(Row("map info house")["version"], 2);
}

TEST_F(Cli, StdinTakesALinkThatIsAddedMeanwhile) {
  ChildProcess cli({"wayline", "--json", "path", "m", "--queries", "-"}, server_.environment());
  cli.Write("0,0 4,2\n");
  EXPECT_EQ(json::parse(cli.ReadLine())["cost"], 10);
  Text("map edit m --link jump=0,0:4,2");
  cli.Write("0,0 4,2\n");
  EXPECT_EQ(json::parse(cli.ReadLine())["cost"], 1);
  EXPECT_EQ(cli.Wait().exit_status, 0);
}

TEST_F(Cli, HexesAreDrawnWithTheirShift) {
  const std::string file = folder().Write("h.txt", "..#\n...\n#..\n");
  EXPECT_EQ(Row("map put r " + file + " --topology hex-odd-r")["topology"], "hex-odd-r");
  EXPECT_THAT(Text("path r 0,0 1,2"), EndsWith("\nS . #\n * . .\n# G .\n"));
  EXPECT_THAT(Text("field r 1,2 --max-cost 1"), EndsWith("\n ↘ ↙  \n  G ←\n"));
  Text("map put q " + file + " --topology hex-odd-q");
  EXPECT_THAT(Text("path q 0,0 2,1"), EndsWith("\nS   #\n  *  \n.   G\n  .  \n#   .\n  .  \n"));
}

}  // namespace
}  // namespace wayline::test
