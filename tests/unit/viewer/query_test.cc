#include <gmock/gmock.h>

#include "tests/unit/viewer/fixtures.h"
#include "viewer/model/describe.h"
#include "viewer/model/facts.h"
#include "viewer/model/flow_field.h"
#include "viewer/model/query_form.h"
#include "viewer/model/trace_player.h"

namespace wayline::viewer {
namespace {

TEST(QueryForm, BecomesAReadOnlyGroupWithTheMapsOwnSymbols) {
  const QueryForm form{.start = Cell{1, 2},
                       .goals = {{3, 4}, {5, 6}},
                       .diagonal = v1::DIAGONAL_NONE,
                       .unit_size = 2,
                       .costs = {{"~", QueryForm::kBlocked}, {"#", 9}, {"gone", 2}},
                       .range = 1.5,
                       .partial = true};
  EXPECT_EQ(form.ToGroup(DrawnMap({"."}).info, {"weighted-astar", {{"weight", "3"}}}).DebugString(),
            Proto<v1::Group>(R"(map: "m" min_version: 1 read_only: true
                profile { diagonal: DIAGONAL_NONE size_cells: 2
                          costs { terrain { symbol: "#" } cost: 9 }
                          costs { terrain { symbol: "~" } blocked: true } }
                algorithm: "weighted-astar" params { key: "weight" value: "3" }
                options { partial: true }
                queries { path { start { x: 1 y: 2 } goals { x: 3 y: 4 } goals { x: 5 y: 6 }
                                 range_cells: 1.5 } })")
                .DebugString());
}

TEST(QueryForm, JoinedLegsKeepTheirLinksInPlace) {
  const std::vector legs = {
      Proto<v1::Result>("path { xy: [0, 0, 3, 0] }"),
      Proto<v1::Result>(R"(path { xy: [3, 0, 3, 0] floors: [0, 1] links { name: "up" } })")};
  EXPECT_EQ(JoinLegs(legs).DebugString(),
            Proto<v1::PathAnswer>(R"(xy: [0, 0, 3, 0, 3, 0] floors: [0, 0, 1]
                                     links { name: "up" index: 1 })")
                .DebugString());
}

TEST(Describe, AnArmysQueriesShowWhatTheirGroupShares) {
  auto request = Proto<v1::Group>(R"(goals_xy: [1, 2, 3, 4] goals_floors: [0, 1] avoid_xy: [0, 0]
                                     queries { path { start {} } })");
  EXPECT_THAT(RequestFacts(request), testing::IsSupersetOf({Fact{"Shared goals", "1,2  3,4@1"},
                                                            Fact{"Avoided cells", "1"}}));
  *request.mutable_queries(0) = Proto<v1::Query>("matrix { starts_xy: [5, 6] }");
  EXPECT_THAT(RequestFacts(request),
              testing::IsSupersetOf({Fact{"Starts", "5,6"}, Fact{"Goals", "1,2  3,4@1"}}));
  EXPECT_THAT(ResultFacts(Proto<v1::Result>("matrix { costs: [2, inf] assignment: [0, -1] }")),
              testing::IsSupersetOf({Fact{"Costs", "2.00  -"}, Fact{"With a goal", "1 of 2"}}));
}

v1::Trace ShortSearch() {
  return Proto<v1::Trace>(R"(events: [TRACE_EVENT_OPENED, TRACE_EVENT_CLOSED, TRACE_EVENT_OPENED]
                             xy: [5, 5, 5, 5, 6, 5])");
}

TEST(TracePlayer, ScrubsBothWays) {
  TracePlayer player;
  player.Load(ShortSearch());
  EXPECT_EQ(player.Image().At({5, 5}), kClosedColor);
  EXPECT_EQ(player.Image().At({6, 5}), kOpenColor);
  const std::uint64_t revision = player.Image().revision();

  player.Seek(1);
  EXPECT_EQ(player.Image().At({5, 5}), kOpenColor);
  EXPECT_EQ(player.Image().At({6, 5}), 0U);
  EXPECT_NE(player.Image().revision(), revision);
  player.Seek(-4);
  EXPECT_EQ(player.current(), std::nullopt);
}

TEST(TracePlayer, PlaysFromTheStartAndStopsAtTheEnd) {
  TracePlayer player;
  player.TogglePlay();
  EXPECT_FALSE(player.playing());

  player.Load(ShortSearch());
  player.TogglePlay();
  player.Advance(0.1);
  EXPECT_EQ(player.position(), 1);
  player.Advance(60);
  EXPECT_TRUE(player.at_end());
  EXPECT_FALSE(player.playing());
}

TEST(TracePlayer, KeepsItsPlaceWhenTheSearchIsRunAgain) {
  TracePlayer player;
  player.Load(ShortSearch());
  player.Seek(2);
  player.Load(ShortSearch());
  EXPECT_EQ(player.position(), 2);
  player.Load({});
  EXPECT_EQ(player.position(), 0);
}

TEST(FlowField, HasNothingWhereNoGoalCanBeReached) {
  const auto field = FlowField::From(Proto<v1::GetFlowFieldResponse>(R"(width: 3 height: 1
      costs: [0, 2, inf] directions: [DIRECTION_UNSPECIFIED, DIRECTION_WEST, DIRECTION_UNSPECIFIED])"));
  ASSERT_TRUE(field.ok());
  EXPECT_EQ(field->max_cost(), 2);
  EXPECT_EQ(field->StepAt({1, 0}), (Cell{-1, 0}));
  EXPECT_EQ(field->CostAt({2, 0}), std::nullopt);
  EXPECT_EQ(field->CostAt({0, 1}), std::nullopt);
  EXPECT_EQ(field->image().At({2, 0}), 0U);
  EXPECT_FALSE(FlowField::From(Proto<v1::GetFlowFieldResponse>("width: 3 height: 1")).ok());
}

}  // namespace
}  // namespace wayline::viewer
