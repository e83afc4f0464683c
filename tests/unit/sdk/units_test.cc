#include "wayline/units.h"

#include <gtest/gtest.h>

#include <vector>

#include "wayline/explanations.h"
#include "wayline/requests.h"
#include "wayline/results.h"

namespace wayline {
namespace {

TEST(Units, ASquadComesBackAsItWasPacked) {
  const std::vector<SquadUnit> units = {
      {.id = 7, .cell = {1, 2}, .goal = Cell{3, 4, 1}, .size_cells = 2, .ticks_per_step = 3},
      {.id = 8, .cell = {5, 6, 2}, .profile = 1, .fixed = true, .priority = -4}};
  v1::Group group;
  const v1::Query& query = AddSquad(group, "red", units, std::vector<v1::Profile>(1));
  EXPECT_EQ(query.seeker(), "red");
  EXPECT_EQ(query.squad().units().profiles_size(), 1);
  EXPECT_EQ(UnitsOf(query.squad()), units);
}

TEST(Units, PlainUnitsSendNoOptionalLists) {
  const std::vector<SquadUnit> units = {{.id = 1, .cell = {1, 2}, .goal = Cell{3, 4}}};
  v1::Group group;
  v1::SquadQuery squad = AddSquad(group, "red", units).squad();
  squad.clear_ids();
  squad.mutable_units()->clear_xy();
  squad.mutable_units()->clear_goals_xy();
  EXPECT_EQ(squad.units().ByteSizeLong(), 0U);
  squad.clear_units();
  EXPECT_EQ(squad.ByteSizeLong(), 0U);
}

TEST(Units, ABudgetThatIsSpentStaysABudget) {
  const std::vector<PlanUnit> units = {{.cell = {1, 2}, .goal = Cell{3, 4}}, {.cell = {0, 0}}};
  v1::Group group;
  EXPECT_EQ(AddPlan(group, units).plan().budget_ms(), 0U);
  EXPECT_EQ(AddPlan(group, units, std::chrono::milliseconds(-5)).plan().budget_ms(), 1U);
  EXPECT_EQ(UnitsOf(group.queries(0).plan()), units);
}

TEST(Units, RoutesAreSplitByArrivalEvenIfCutShort) {
  v1::PlanAnswer plan;
  for (const int arrival : {1, 0, 2, 0}) plan.add_arrival_ticks(arrival);
  AppendCells(plan.mutable_xy(), std::vector<Cell>{{0, 0}, {1, 0}, {5, 5}, {7, 7}});
  EXPECT_EQ(RoutesOf(plan),
            (std::vector<std::vector<Cell>>{{{0, 0}, {1, 0}}, {{5, 5}}, {{7, 7}}, {}}));
}

TEST(Units, ACrowdComesBackAsItWasPackedAndMovesByItsAnswer) {
  std::vector<CrowdUnit> units = {{1, {1, 2}, {0.5, 0}, 0.4, 3, Vector2{9, 9}, 2, 0, 1},
                                  {.id = 2, .position = {4, 4}, .radius = 1, .floor = 1}};
  std::vector<MeshCrowdUnit> on_mesh = {{1, {1, 2, 3}, {0.5, 0}, 0.4, 3, Vector3{9, 8, 7}, 2},
                                        {.id = 2, .position = {4, 5, 6}, .radius = 1}};
  v1::Group group;
  EXPECT_EQ(UnitsOf(AddCrowd(group, "a", 0.5, units).crowd()), units);
  EXPECT_EQ(MeshUnitsOf(AddMeshCrowd(group, "b", 0.5, on_mesh).crowd()), on_mesh);

  v1::CrowdAnswer answer;
  for (const double part : {2, -2, 0, 0}) answer.add_velocities(part);
  for (const double height : {2.5, 5.0}) answer.add_heights(height);
  v1::CrowdLink& link = *answer.add_links();
  link.set_unit(1);
  SetVector(link.mutable_exit(), {8, 8});
  SetVector(link.mutable_mesh_exit(), {8, 0, 8});
  MoveUnits(units, answer, 0.5);
  MoveUnits(on_mesh, answer, 0.5);
  EXPECT_EQ(units[0].position, (Vector2{2, 1}));
  EXPECT_EQ(units[0].velocity, (Vector2{2, -2}));
  EXPECT_EQ(units[1].position, (Vector2{8, 8}));
  EXPECT_EQ(units[1].floor, 0);
  EXPECT_EQ(on_mesh[0].position, (Vector3{2, 2.5, 2}));
  EXPECT_EQ(on_mesh[1].position, (Vector3{8, 0, 8}));
}

TEST(Explanations, ARegionIsReadFromItsBits) {
  v1::ExplainAnswer answer;
  SetRect(answer.add_region()->mutable_rect(), {2, 3, 5, 2, 1});
  answer.mutable_region(0)->set_bits("\x81\x02");
  EXPECT_EQ(RegionOf(answer), (std::vector<Cell>{{2, 3, 1}, {4, 4, 1}, {6, 4, 1}}));
}

// Every value but the first is named as in the protocol, in lower case and without its prefix.
template <typename Enum>
void ExpectNamesOfTheProtocol() {
  const auto* values = google::protobuf::GetEnumDescriptor<Enum>();
  const std::size_t prefix = values->value(0)->name().rfind("UNSPECIFIED");
  for (int i = 1; i < values->value_count(); ++i) {
    std::string name = values->value(i)->name().substr(prefix);
    for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
    EXPECT_EQ(NameOf(static_cast<Enum>(values->value(i)->number())), name);
  }
}

TEST(Names, EveryReasonAndStateHasItsWord) {
  ExpectNamesOfTheProtocol<v1::Reason>();
  ExpectNamesOfTheProtocol<v1::UnitReason>();
  ExpectNamesOfTheProtocol<v1::PlanOutcome>();
  ExpectNamesOfTheProtocol<v1::DiscState>();
  ExpectNamesOfTheProtocol<v1::Cause>();
}

}  // namespace
}  // namespace wayline
