// Squads, plans and crowds as the wire carries them.
#include "wayline/units.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "tests/integration/server/raw_client.h"

namespace wayline::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

using Faults = google::protobuf::RepeatedPtrField<v1::UnitFault>;

std::vector<std::pair<int, v1::UnitReason>> Listed(const Faults& faults) {
  std::vector<std::pair<int, v1::UnitReason>> listed;
  for (const v1::UnitFault& fault : faults) listed.emplace_back(fault.unit(), fault.reason());
  return listed;
}

class Units : public testing::Test {
 protected:
  Units() { server.PutMap("m", {"......", "......", "####.#", "..#..."}); }

  static v1::Group On(const std::string& map) {
    v1::Group group;
    group.set_map(map);
    return group;
  }
  static v1::Group Squad(const std::vector<SquadUnit>& units, const std::string& map = "m") {
    v1::Group group = On(map);
    AddSquad(group, "red", units);
    return group;
  }
  static v1::Group Plan(const std::vector<PlanUnit>& units, const std::string& map = "m") {
    v1::Group group = On(map);
    AddPlan(group, units);
    return group;
  }
  static v1::Group Crowd(const std::vector<CrowdUnit>& units) {
    v1::Group group = On("m");
    AddCrowd(group, "mob", 0.1, units);
    return group;
  }
  v1::Result Ask(const v1::Group& group) const { return client.Answer(group)[0]; }

  const ServerProcess server;
  const Client client = server.Connect().WithFeatures(GridFeatures());
  const SquadUnit walker = {1, {0, 0}, Cell{5, 0}};
  const CrowdUnit disc = {1, {0.5, 0.5}, {}, 0.4, 3, Vector2{5.5, 0.5}};
};

TEST_F(Units, ASquadNamesEachBadUnitAndMovesTheRest) {
  const v1::SquadAnswer squad = Ask(Squad({walker,
                                           {2, {3, 3}, Cell{0, 3}},
                                           {3, {0, 2}},
                                           {4, {-7, 9}},
                                           {2, {3, 1}},
                                           {6, {3, 1}},
                                           {7, {0, 3}, Cell{9, 9}}}))
                                    .squad();
  EXPECT_THAT(
      Listed(squad.faults()),
      ElementsAre(Pair(1, v1::UNIT_REASON_UNREACHABLE), Pair(2, v1::UNIT_REASON_START_BLOCKED),
                  Pair(3, v1::UNIT_REASON_OUT_OF_BOUNDS), Pair(4, v1::UNIT_REASON_REPEATED_ID),
                  Pair(5, v1::UNIT_REASON_OVERLAPS), Pair(6, v1::UNIT_REASON_GOAL_OUT_OF_BOUNDS)));
  ASSERT_EQ(CellsOf(squad).size(), 7);
  EXPECT_EQ(CellsOf(squad)[0], (Cell{1, 0}));
  EXPECT_EQ(CellsOf(squad)[3], (Cell{-7, 9}));
}

TEST_F(Units, EachUnitHasItsOwnProfileAndSize) {
  v1::Profile ghost;
  OverrideCost(ghost, "#", 1);
  v1::Group group = On("m");
  AddSquad(group, "red",
           std::vector<SquadUnit>{{.id = 1, .cell = {0, 3}, .goal = Cell{0, 1}, .profile = 1},
                                  {.id = 2, .cell = {4, 0}, .goal = Cell{4, 2}, .size_cells = 2}},
           {&ghost, 1});
  const v1::SquadAnswer squad = Ask(group).squad();
  EXPECT_THAT(Listed(squad.faults()), ElementsAre(Pair(1, v1::UNIT_REASON_GOAL_BLOCKED)));
  EXPECT_EQ(CellsOf(squad).at(0), (Cell{0, 2}));
}

TEST_F(Units, SquadsAndPlansChangeFloorsByLinks) {
  const std::string row = server.folder().Write("row.txt", "...\n");
  server.Cli({"map", "put", "tower", row, row});
  server.Cli({"map", "edit", "tower", "--link", "stairs=2,0:2,0@1"});

  const v1::SquadAnswer squad =
      Ask(Squad({{1, {2, 0}, Cell{0, 0, 1}}, {2, {0, -3, 1}}}, "tower")).squad();
  EXPECT_THAT(CellsOf(squad), ElementsAre(Cell{2, 0, 1}, Cell{0, -3, 1}));
  ASSERT_EQ(squad.links_size(), 1);
  EXPECT_EQ(squad.links(0).name(), "stairs");

  const v1::PlanAnswer plan = Ask(Plan({{{1, 0}, Cell{1, 0, 1}}}, "tower")).plan();
  EXPECT_THAT(RoutesOf(plan),
              ElementsAre(ElementsAre(Cell{1, 0}, Cell{2, 0}, Cell{2, 0, 1}, Cell{1, 0, 1})));
  ASSERT_EQ(plan.links_size(), 1);
  EXPECT_EQ(plan.links(0).tick(), 1);

  EXPECT_EQ(server.Connect().Answer(Squad({walker}, "tower"))[0].error().reason(), "unsupported");
}

TEST_F(Units, APlanIsFoundOrProvedImpossible) {
  server.PutMap("bay", {"...", "#.#"});
  server.PutMap("pipe", {"..."});
  const std::vector<PlanUnit> swap = {{{0, 0}, Cell{2, 0}}, {{2, 0}, Cell{0, 0}}};
  const v1::PlanAnswer plan = Ask(Plan(swap, "bay")).plan();
  EXPECT_EQ(plan.outcome(), v1::PLAN_OUTCOME_FOUND);
  EXPECT_EQ(plan.sum_of_ticks(), 7);
  EXPECT_EQ(plan.lower_bound(), 4);
  EXPECT_EQ(Ask(Plan(swap, "pipe")).plan().outcome(), v1::PLAN_OUTCOME_IMPOSSIBLE);
}

// Two of them must swap in a dead end, which cannot be done; the others make it too long to prove.
TEST_F(Units, AHopelessPlanRunsOutOfBudgetOrIsCancelled) {
  std::vector<std::string> rows(30, std::string(30, '.'));
  rows.emplace_back(30, '#');
  rows.push_back("....." + std::string(25, '#'));
  server.PutMap("hall", rows);
  std::vector<PlanUnit> units = {{{0, 31}, Cell{4, 31}}, {{4, 31}, Cell{0, 31}}};
  for (int x = 0; x < 30; ++x) units.push_back({{x, 0}, Cell{29 - x, 29}});
  v1::Batch batch;
  v1::PlanQuery& plan = *AddPlan(AddGroup(batch, "hall"), units).mutable_plan();
  plan.set_budget_ms(20);
  EXPECT_THAT(client.Answer(batch)[0].plan().outcome(),
              testing::AnyOf(v1::PLAN_OUTCOME_OUT_OF_BUDGET, v1::PLAN_OUTCOME_IMPOSSIBLE));

  // Without those two there is a plan, and ever more time to improve it.
  units.erase(units.begin(), units.begin() + 2);
  for (int x = 0; x < 300; ++x) units.push_back({{x % 30, 1 + x / 30}, Cell{x % 30, 28 - x / 30}});
  batch.Clear();
  AddPlan(AddGroup(batch, "hall"), units, std::chrono::seconds(9));
  PendingBatch pending = client.Submit(batch);
  ASSERT_TRUE(Eventually([&] { return client.GetStatus()->queries_queued() == 1; }));
  pending.Cancel();
  EXPECT_EQ(pending.Take()[0].error().reason(), "cancelled");
  EXPECT_TRUE(Eventually([&] { return client.GetStatus()->queries_failed() == 1; }));
}

TEST_F(Units, ACrowdNamesEachBadDiscAndMovesTheRest) {
  const v1::CrowdAnswer crowd = Ask(Crowd({disc,
                                           {2, {NAN, 0}, {}, 0.4, 3},
                                           {3, {3.5, 3.5}, {}, 0.4, 3, Vector2{0.5, 3.5}},
                                           {4, {5.5, 3.5}, {}, 0.4, 3, Vector2{50, 50}}}))
                                    .crowd();
  EXPECT_THAT(Listed(crowd.faults()),
              ElementsAre(Pair(1, v1::UNIT_REASON_BAD_NUMBER), Pair(2, v1::UNIT_REASON_UNREACHABLE),
                          Pair(3, v1::UNIT_REASON_GOAL_OUT_OF_BOUNDS)));
  ASSERT_EQ(crowd.states_size(), 4);
  EXPECT_EQ(crowd.states(0), v1::DISC_STATE_MOVING);
  EXPECT_GT(VelocitiesOf(crowd)[0].x, 1);
}

TEST_F(Units, TheirStateIsListedChargedAndReleasedAsASeekersIs) {
  EXPECT_FALSE(Ask(Squad({walker})).squad().resumed());
  EXPECT_TRUE(Ask(Squad({walker})).squad().resumed());
  Ask(Crowd({disc}));
  EXPECT_TRUE(Ask(Crowd({disc})).crowd().resumed());

  const std::vector<v1::SeekerInfo> seekers = client.ListSeekers("m").value();
  ASSERT_EQ(seekers.size(), 2);
  EXPECT_THAT(seekers[0].algorithms(), ElementsAre("crowd"));
  EXPECT_THAT(seekers[1].algorithms(), ElementsAre("squad"));
  EXPECT_EQ(client.GetStatus()->seeker_bytes(),
            seekers[0].state_bytes() + seekers[1].state_bytes());
  EXPECT_EQ(client.ReleaseAllSeekers("m").value(), 2);
  EXPECT_FALSE(Ask(Squad({walker})).squad().resumed());
}

TEST_F(Units, AWatcherSeesEveryUnitWithItsSize) {
  v1::WatchQueriesRequest filters;
  filters.set_seeker("red");
  QueryWatch watch = client.WatchQueries(filters);
  ASSERT_TRUE(watch.Next().ok());
  const std::vector<SquadUnit> units = {walker, {.id = 2, .cell = {3, 0}, .size_cells = 2}};
  const v1::Result result = Ask(Squad(units));
  v1::WatchQueriesResponse seen;
  while (seen.records().empty()) seen = watch.Next().value();
  EXPECT_EQ(UnitsOf(seen.records(0).request().queries(0).squad()), units);
  EXPECT_EQ(CellsOf(seen.records(0).result().squad()), CellsOf(result.squad()));
}

TEST_F(Units, WhatIsMalformedOrPastALimitIsRefusedWithItsCause) {
  const auto refusal = [&](v1::Group group, const std::function<void(v1::Query&)>& spoil) {
    spoil(*group.mutable_queries(0));
    return Ask(group).error().message();
  };
  const auto of_units = [&](const std::function<void(v1::GridUnits&)>& spoil) {
    return refusal(Squad({walker}), [&](auto& in) { spoil(*in.mutable_squad()->mutable_units()); });
  };
  const auto of_crowd = [&](const std::function<void(v1::CrowdQuery&)>& spoil) {
    return refusal(Crowd({disc}), [&](auto& in) { spoil(*in.mutable_crowd()); });
  };
  EXPECT_THAT(of_units([](auto& units) { units.add_xy(1); }), HasSubstr("`xy` has 3"));
  EXPECT_THAT(of_units([](auto& units) { units.add_goals_xy(1); }), HasSubstr("`goals_xy` has 3"));
  EXPECT_THAT(of_units([](auto& units) { units.add_sizes_cells(33); }), HasSubstr("size is 33"));
  EXPECT_THAT(of_units([](auto& units) { units.add_profile_numbers(1); }), HasSubstr("number 1"));
  EXPECT_THAT(of_units([](auto& units) { units.add_floors(1); }), HasSubstr("floor 1"));
  EXPECT_THAT(of_units([](auto& units) { units.mutable_xy()->Resize(20'002, 0); }),
              HasSubstr("10001 units"));
  EXPECT_THAT(refusal(Squad({walker}), [](auto& in) { in.mutable_squad()->clear_ids(); }),
              HasSubstr("`ids` has 0"));
  EXPECT_THAT(
      refusal(Squad({walker}), [](auto& in) { in.mutable_squad()->add_ticks_per_step(-1); }),
      HasSubstr("ticks_per_step"));
  EXPECT_THAT(refusal(Plan({}), [](auto& in) { in.mutable_plan()->set_budget_ms(10'000); }),
              HasSubstr("--max-search-ms"));
  EXPECT_THAT(of_crowd([](auto& crowd) { crowd.clear_radii(); }), HasSubstr("`radii` has 0"));
  EXPECT_THAT(of_crowd([](auto& crowd) { crowd.add_xyz(0); }), HasSubstr("both"));
  EXPECT_THAT(of_crowd([](auto& crowd) { crowd.set_seconds(0); }), HasSubstr("seconds"));
  EXPECT_THAT(of_crowd([](auto& crowd) { crowd.mutable_ids()->Resize(16'385, 0); }),
              HasSubstr("16385 units"));
}

TEST_F(Units, AnOptionThatTheyCannotHonourIsRefused) {
  std::vector<v1::Group> groups = {Squad({walker}), Crowd({disc}), Squad({walker}), Plan({})};
  groups[0].set_algorithm("astar");
  groups[1].mutable_options()->set_partial(true);
  ShareAvoidedCells(groups[2], std::vector<Cell>{{1, 0}});
  AddExtraCost(groups[3], Rect{1, 0}, 5);
  for (const v1::Group& group : groups) EXPECT_EQ(Ask(group).error().reason(), "unsupported");
}

TEST_F(Units, NoUnitsAreNoError) {
  EXPECT_TRUE(Ask(Squad({})).has_squad());
  EXPECT_EQ(Ask(Plan({})).plan().outcome(), v1::PLAN_OUTCOME_FOUND);
  EXPECT_TRUE(Ask(Crowd({})).has_crowd());
}

}  // namespace
}  // namespace wayline::test
