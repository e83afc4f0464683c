#include <gmock/gmock.h>

#include <random>

#include "tests/integration/server/raw_client.h"
#include "wayline/explanations.h"

namespace wayline::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using ::testing::UnorderedElementsAreArray;

class Explain : public testing::Test {
 protected:
  Explain() {
    group.set_map("m");
    edit.set_name("m");
  }

  void Put(const std::vector<std::string>& rows) {
    server.PutMap("m", rows);
    if (!edit.changes().empty()) client.EditMap(edit).value();
    edit.clear_changes();
  }
  v1::ExplainAnswer Why(Cell start, Cell goal) const {
    v1::Group asked = group;
    AddExplain(asked, start, {&goal, 1});
    const v1::Result result = client.Answer(asked)[0];
    EXPECT_EQ(result.error().message(), "");
    return result.explain();
  }

  const ServerProcess server;
  const Client client = server.Connect().WithFeatures(GridFeatures());
  v1::Group group;
  v1::EditMapRequest edit;
};

TEST_F(Explain, NamesTheDoorsOnTheEasiestWayAndShadesTheRoom) {
  AddObstacle(edit, "gate", {2, 0, 3, 1});
  AddObstacle(edit, "barrel", {0, 1});
  for (int x = 2; x < 5; ++x) AddObstacle(edit, "crate" + std::to_string(x), {x, 2});
  Put({".......", "..###..", "......."});
  const v1::ExplainAnswer why = Why({1, 2}, {5, 2});
  EXPECT_EQ(why.reason(), v1::REASON_UNREACHABLE);
  EXPECT_EQ(why.cause(), v1::CAUSE_OBSTACLES);
  EXPECT_THAT(why.obstacles(), ElementsAre("gate"));
  EXPECT_EQ(why.summary(),
            "No way leads to the goal. Removing the obstacle 'gate' would open a way.");
  EXPECT_THAT(RegionOf(why),
              UnorderedElementsAre(Cell{0, 0}, Cell{1, 0}, Cell{1, 1}, Cell{0, 2}, Cell{1, 2}));
  EXPECT_EQ(why.region_cells(), 5);

  EXPECT_THAT(Why({0, 1}, {0, 0}).obstacles(), ElementsAre("barrel"));
  EXPECT_EQ(Why({0, 0}, {0, 2}).cause(), v1::CAUSE_UNSPECIFIED);
  EXPECT_EQ(Why({0, 0}, {0, 3}).cause(), v1::CAUSE_OFF_THE_MAP);
  EXPECT_EQ(Why({0, 0}, {3, 1}).cause(), v1::CAUSE_WALLS);
}

TEST_F(Explain, LeavesABridgeInPlace) {
  AddObstacle(edit, "bridge", {1, 0}).mutable_terrain()->set_symbol(".");
  AddObstacle(edit, "troll", {2, 0});
  Put({".#.."});
  EXPECT_THAT(Why({0, 0}, {3, 0}).obstacles(), ElementsAre("troll"));
}

TEST_F(Explain, TellsWhatAboutTheUnitIsInTheWay) {
  Put({"...#...", "...~...", "...~..."});
  group.mutable_profile()->set_size_cells(3);
  EXPECT_EQ(Why({0, 0}, {4, 0}).cause(), v1::CAUSE_UNIT_SIZE);
  EXPECT_EQ(Why({0, 0}, {4, 0}).size_cells(), 2);

  group.clear_profile();
  BlockTerrain(*group.mutable_profile(), "~");
  EXPECT_EQ(Why({0, 0}, {4, 0}).cause(), v1::CAUSE_BLOCKED_TERRAIN);

  group.clear_profile();
  ShareAvoidedCells(group, std::vector<Cell>{{2, 1}, {2, 2}});
  EXPECT_EQ(Why({0, 0}, {4, 0}).cause(), v1::CAUSE_AVOIDED_CELLS);
  EXPECT_EQ(Why({0, 0}, {4, 0}).region_cells(), 7);

  group.clear_avoid_xy();
  Put({".#", "#."});
  EXPECT_EQ(Why({0, 0}, {1, 1}).cause(), v1::CAUSE_DIAGONAL_RULE);
}

TEST_F(Explain, NamesTheLinksThatTheUnitCannotTake) {
  AddLink(edit, "drop", {2, 0}, {0, 0});
  AddLink(edit, "ladder", {2, 0}, {4, 0}).set_kind("climb");
  AddLink(edit, "rope", {4, 0}, {2, 0}).set_kind("climb");
  AddObstacle(edit, "hatch", {5, 0});
  Put({".#.#..."});
  group.mutable_profile()->add_without_link_kinds("climb");

  const v1::ExplainAnswer uphill = Why({0, 0}, {2, 0});
  EXPECT_EQ(uphill.cause(), v1::CAUSE_ONE_WAY_LINKS);
  EXPECT_THAT(uphill.links(), ElementsAre("drop"));
  EXPECT_THAT(uphill.obstacles(), IsEmpty());

  const v1::ExplainAnswer climbing = Why({2, 0}, {6, 0});
  EXPECT_EQ(climbing.cause(), v1::CAUSE_LINKS_RULED_OUT);
  EXPECT_THAT(climbing.summary(), HasSubstr("take the link 'ladder', and the obstacle 'hatch'"));
  EXPECT_THAT(RegionOf(climbing), UnorderedElementsAre(Cell{0, 0}, Cell{2, 0}));
}

TEST_F(Explain, ALimitOfTheQueryIsNoCause) {
  Put({"....."});
  group.mutable_options()->set_max_cost(2);
  EXPECT_EQ(Why({0, 0}, {4, 0}).reason(), v1::REASON_MAX_COST);
  EXPECT_EQ(Why({0, 0}, {4, 0}).cause(), v1::CAUSE_UNSPECIFIED);
}

// Each claim is put to the test by real edits of a fork.
TEST_F(Explain, TheObstaclesNamedOpenTheWayAndNoneCanBeSpared) {
  constexpr int kWidth = 70;
  constexpr int kHeight = 6;
  std::mt19937 random(20);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  int with_several = 0;
  for (int round = 0; round < 24; ++round) {
    for (int i = 0; i < 40; ++i) {
      AddObstacle(edit, std::to_string(i),
                  {below(kWidth - 2), below(kHeight - 2), 1 + below(3), 1 + below(3)});
    }
    Put(std::vector<std::string>(kHeight, std::string(kWidth, '.')));
    group.mutable_profile()->set_size_cells(1 + round % 2);
    const Cell start = {0, 0};
    v1::Group path = group;
    AddPath(path, start, {kWidth - 2, 0}).mutable_path()->set_range_cells(round % 3 * 2);
    path.mutable_queries(0)->mutable_path()->set_require_sight(round % 3 == 2);
    v1::Group asked = group;
    AddExplainOf(asked, path.queries(0));
    AddArea(asked, start, 1e6);
    const Results results = client.Answer(asked);
    const v1::ExplainAnswer& why = results[0].explain();
    if (why.reason() == v1::REASON_UNSPECIFIED) continue;
    ASSERT_EQ(why.cause(), v1::CAUSE_OBSTACLES) << round;
    EXPECT_THAT(RegionOf(why), UnorderedElementsAreArray(UnpackCells(results[1].area().xy())));

    const auto opens_but_for = [&](const std::string& spared) {
      v1::EditMapRequest removal;
      removal.set_name("trial");
      for (const std::string& name : why.obstacles()) {
        if (name != spared) AddObstacleRemoval(removal, name);
      }
      client.DeleteMap("trial").IgnoreError();
      client.ForkMap("m", "trial", Ephemeral()).value();
      if (!removal.changes().empty()) client.EditMap(removal).value();
      path.set_map("trial");
      return client.Answer(path)[0].path().outcome() == v1::OUTCOME_FOUND;
    };
    EXPECT_TRUE(opens_but_for("")) << round;
    for (const std::string& name : why.obstacles()) EXPECT_FALSE(opens_but_for(name)) << round;
    with_several += why.obstacles_size() > 1 ? 1 : 0;
  }
  EXPECT_GT(with_several, 5);
}

}  // namespace
}  // namespace wayline::test
