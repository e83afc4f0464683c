// What a mesh can be asked, and what it refuses.
#include <cmath>
#include <functional>

#include "tests/integration/server/meshes_fixture.h"
#include "wayline/explanations.h"
#include "wayline/units.h"

namespace wayline::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;

using Points = std::vector<Vector3>;

auto AreNear(const std::vector<double>& numbers) { return Pointwise(DoubleNear(1e-4), numbers); }

std::vector<double> Numbers(const v1::Vector3& point) { return {point.x(), point.y(), point.z()}; }

TEST_F(Meshes, APathHasItsTurnsAndItsLinks) {
  client.EditMap(CrateAndDrop("m")).value();
  AddMeshPath(group, {1, 4, 5}, {1, 0, 9});
  AddMeshPathToNearest(group, {0, 0, 5}, Points{{10, 0, 5}, {0, 0, 9}})
      .mutable_mesh_path()
      ->set_range(1);
  AddMeshPath(group, {1, 0, 9}, {1, 4, 5});
  const Results results = client.Answer(group);
  const v1::PathAnswer& path = results[0].path();
  EXPECT_THAT(path.xyz(), AreNear({1, 4, 5, 1, 4, 1, 1, 0, 2, 1, 0, 9}));
  EXPECT_NEAR(path.cost(), 14, 1e-6);
  EXPECT_TRUE(path.optimal());
  ASSERT_EQ(path.links_size(), 1);
  EXPECT_EQ(path.links(0).index(), 1);
  EXPECT_EQ(results[1].path().goal_index(), 1);
  EXPECT_NEAR(results[1].path().cost(), 3, 1e-4);
  EXPECT_EQ(results[2].path().reason(), v1::REASON_UNREACHABLE);

  const Client on_foot = client.WithFeatures({v1::FEATURE_MESHES});
  EXPECT_EQ(on_foot.Answer(group)[0].path().reason(), v1::REASON_UNREACHABLE);
}

TEST_F(Meshes, APathTakesItsGroupsOptions) {
  AddMeshPath(group, {0, 0, 5}, {11, 0, 5});
  const auto with = [&](const std::function<void(v1::Group&)>& change) {
    v1::Group changed = group;
    change(changed);
    return client.Answer(changed)[0].path();
  };
  EXPECT_EQ(with([](auto& in) { in.set_algorithm("polyanya"); }).cost(), 10);
  EXPECT_EQ(with([](auto& in) { in.mutable_mesh_options()->set_snap_radius(0); }).reason(),
            v1::REASON_GOAL_BLOCKED);
  EXPECT_EQ(with([](auto& in) { in.mutable_options()->set_max_cost(4); }).reason(),
            v1::REASON_MAX_COST);
  EXPECT_NEAR(with([](auto& in) { OverrideCost(*in.mutable_profile(), "~", 3); }).cost(), 20, 1e-4);
  const v1::PathAnswer partial = with([](auto& in) {
    BlockTerrain(*in.mutable_profile(), "~");
    in.mutable_options()->set_partial(true);
  });
  EXPECT_EQ(partial.outcome(), v1::OUTCOME_PARTIAL);
  EXPECT_NEAR(partial.cost(), 5, 1e-4);
  EXPECT_THAT(with([](auto& in) { in.mutable_options()->set_encoding(v1::ENCODING_NONE); }).xyz(),
              IsEmpty());
}

TEST_F(Meshes, AnswersTheOtherQuestions) {
  AddMeshNearest(group, {11, 0.5, 3});
  AddMeshNearest(group, {20, 0, 3});
  AddMeshHeight(group, {2, 30, 3});
  AddMeshRandomPoint(group, {2, 4, 2}, 1, 7);
  AddMeshRaycast(group, {2, 0, 3}, {18, 0, 3});
  AddMeshReachable(group, {1, 0, 1}, {1, 4, 1});
  AddMeshValidate(group, Points{{1, 0, 1}, {4, 0, 5}});
  AddMeshValidate(group, Points{{1, 0, 1}, {4, 0, 5}, {4, 0, 15}});
  AddMeshMatrix(group, Points{{1, 0, 1}}, Points{{4, 0, 5}, {1, 4, 1}});
  const Results results = client.Answer(group);
  EXPECT_THAT(Numbers(results[0].mesh_point().point()), AreNear({10, 0, 3}));
  EXPECT_EQ(results[0].mesh_point().terrain(), 1);
  EXPECT_EQ(results[1].mesh_point().reason(), v1::REASON_START_BLOCKED);
  EXPECT_EQ(results[2].mesh_point().point().y(), 4);
  const v1::Vector3& drawn = results[3].mesh_point().point();
  EXPECT_LE(std::hypot(drawn.x() - 2, drawn.y() - 4, drawn.z() - 2), 1);
  EXPECT_NEAR(results[4].mesh_raycast().fraction(), 0.5, 1e-6);
  EXPECT_THAT(Numbers(results[4].mesh_raycast().normal()), AreNear({-1, 0, 0}));
  EXPECT_EQ(results[5].reachable().reason(), v1::REASON_UNREACHABLE);
  EXPECT_NEAR(results[6].mesh_validate().cost(), 5, 1e-6);
  EXPECT_FALSE(results[7].mesh_validate().valid());
  EXPECT_EQ(results[7].mesh_validate().leg_index(), 1);
  EXPECT_THAT(results[8].matrix().costs(), ElementsAre(DoubleNear(5, 1e-6), INFINITY));
}

TEST_F(Meshes, ACrowdWalksRoundTheCrate) {
  client.EditMap(CrateAndDrop("m")).value();
  std::vector<MeshCrowdUnit> units = {{1, {1, 0, 5}, {}, 0.4, 3, Vector3{9, 0, 5}}};
  for (int tick = 0; tick < 80; ++tick) {
    group.clear_queries();
    AddMeshCrowd(group, "mob", 0.1, units);
    const v1::Result result = client.Answer(group)[0];
    ASSERT_THAT(result.crowd().heights(), ElementsAre(0)) << result.error().message();
    MoveUnits(units, result.crowd(), 0.1);
  }
  EXPECT_NEAR(units[0].position.x, 9, 0.5);
  EXPECT_THAT(client.GetSeeker("m", "mob").value().seeker().algorithms(), ElementsAre("crowd"));
}

TEST_F(Meshes, AnExplanationNamesTheBoxAndShadesTheGround) {
  v1::EditMapRequest edit = CrateAndDrop("m");
  AddBox(edit, "wall", {7, -1, -1}, {8, 1, 11});
  client.EditMap(edit).value();
  AddMeshExplain(group, {9, 0, 5}, Points{{1, 0, 5}});
  AddMeshExplain(group, {1, 0, 5}, Points{{1, 4, 5}});
  AddMeshExplain(group, {1, 0, 5}, Points{{50, 0, 5}});
  const Results results = client.Answer(group);
  EXPECT_THAT(results[0].explain().obstacles(), ElementsAre("wall"));
  double area = 0;
  for (const Points& corners : MeshRegionOf(results[0].explain())) {
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vector3 next = corners[(i + 1) % corners.size()];
      area += (corners[i].x * next.z - corners[i].z * next.x) / 2;
    }
  }
  EXPECT_NEAR(std::abs(area), 20, 1e-3);
  EXPECT_EQ(results[1].explain().cause(), v1::CAUSE_ONE_WAY_LINKS);
  EXPECT_THAT(results[1].explain().links(), ElementsAre("drop"));
  EXPECT_EQ(results[2].explain().cause(), v1::CAUSE_OFF_THE_MAP);
}

TEST_F(Meshes, EveryKindOfQueryIsAnsweredOrRefusedOnEitherKindOfMap) {
  const Cell cell = {0, 0};
  const Vector3 point = {1, 0, 1};
  AddPath(group, cell, cell);
  AddSight(group, cell, cell);
  AddReachable(group, cell, cell);
  AddArea(group, cell, 1);
  AddRandomCell(group, cell, 1, 0);
  AddFlee(group, cell, {&cell, 1}, 1);
  AddValidate(group, {&cell, 1});
  AddIntercept(group, cell, {&cell, 1}, 1, 1);
  AddMatrix(group, {&cell, 1}, {&cell, 1});
  group.add_queries()->mutable_steer()->mutable_unit()->set_radius_cells(0.25);
  AddSquad(group, "", std::vector<SquadUnit>{{1, cell}});
  AddPlan(group, std::vector<PlanUnit>{{cell}});
  AddCrowd(group, "", 0.1, std::vector<CrowdUnit>{{1, {0.5, 0.5}, {}, 0.4, 1}});
  AddExplain(group, cell, {&cell, 1});
  const int for_grids = group.queries_size();
  AddMeshPath(group, point, point);
  AddMeshNearest(group, point);
  AddMeshHeight(group, point);
  AddMeshRandomPoint(group, point, 1, 0);
  AddMeshRaycast(group, point, point);
  AddMeshReachable(group, point, point);
  AddMeshValidate(group, {&point, 1});
  AddMeshMatrix(group, {&point, 1}, {&point, 1});
  AddMeshCrowd(group, "", 0.1, std::vector<MeshCrowdUnit>{{1, point, {}, 0.4, 1}});
  AddMeshExplain(group, point, {&point, 1});

  const Results on_mesh = client.Answer(group);
  const Results by_old_client = server.Connect().Answer(group);
  group.set_map("grid");
  const Results on_grid = client.Answer(group);
  for (int i = 0; i < group.queries_size(); ++i) {
    EXPECT_EQ((i < for_grids ? on_grid : on_mesh)[i].error().message(), "") << i;
    EXPECT_EQ((i < for_grids ? on_mesh : on_grid)[i].error().reason(), "unsupported") << i;
    EXPECT_EQ(by_old_client[i].error().reason(), "unsupported") << i;
  }
  v1::GetFlowFieldRequest field;
  field.set_map("m");
  field.add_goals();
  EXPECT_TRUE(absl::IsUnimplemented(client.GetFlowField(field).status()));
}

TEST_F(Meshes, AnOptionOfGridsIsRefused) {
  AddMeshPath(group, {0, 0, 5}, {10, 0, 5});
  const std::vector<Cell> cells = {{1, 1}};
  for (const std::function<void(v1::Group&)>& spoil : std::vector<std::function<void(v1::Group&)>>{
           [](auto& in) { in.set_algorithm("astar"); },
           [](auto& in) { (*in.mutable_params())["weight"] = "2"; },
           [](auto& in) { in.set_colony("ants"); }, [&](auto& in) { ShareGoals(in, cells); },
           [&](auto& in) { ShareAvoidedCells(in, cells); },
           [&](auto& in) { AddAvoidedCells(*in.mutable_queries(0), cells); },
           [&](auto& in) { AddExtraCost(in, cells, 1); },
           [](auto& in) { in.mutable_options()->set_encoding(v1::ENCODING_CELLS); },
           [](auto& in) { in.mutable_options()->set_smooth(true); },
           [](auto& in) { in.mutable_options()->set_snap_radius_cells(1); },
           [](auto& in) { in.mutable_options()->set_max_steps(1); },
           [](auto& in) { in.mutable_options()->set_max_trace_events(1); },
           [](auto& in) { in.mutable_options()->set_turn_cost(1); },
           [](auto& in) { in.mutable_profile()->set_size_cells(2); },
           [](auto& in) { in.mutable_profile()->set_diagonal(v1::DIAGONAL_NONE); },
           [](auto& in) { in.mutable_profile()->set_wall_cost(1); },
           [](auto& in) { in.mutable_profile()->set_pay_dearest(true); },
           [](auto& in) { in.mutable_profile()->add_see_through()->set_id(0); }}) {
    v1::Group spoilt = group;
    spoil(spoilt);
    EXPECT_EQ(client.Answer(spoilt)[0].error().reason(), "unsupported") << spoilt.DebugString();
  }
  v1::Batch batch;
  v1::Group& on_grid = AddGroup(batch, "grid");
  on_grid.mutable_mesh_options()->set_follow_ground(true);
  AddPath(on_grid, {0, 0}, {1, 0});
  EXPECT_EQ(client.Answer(batch)[0].error().reason(), "unsupported");
}

TEST_F(Meshes, ABadQueryFailsAloneWithItsCause) {
  const Points many(1025);
  AddMeshPath(group, {NAN, 0, 0}, {});
  AddMeshRaycast(group, {}, {0, 0, INFINITY});
  AddMeshPathToNearest(group, {}, {});
  AddMeshPathToNearest(group, {}, many);
  AddMeshRandomPoint(group, {}, -1, 0);
  AddMeshValidate(group, Points(1)).mutable_mesh_validate()->add_xyz(0);
  AddMeshValidate(group, Points(65'537));
  AddMeshMatrix(group, many, Points(1));
  AddMeshPath(group, {}, {});
  std::vector<std::string> errors;
  for (const v1::Result& result : client.Answer(group)) errors.push_back(result.error().message());
  EXPECT_THAT(errors,
              ElementsAre(HasSubstr("the start"), HasSubstr("the end"), HasSubstr("no goals"),
                          HasSubstr("--max-goals"), HasSubstr("radius"), HasSubstr("4 numbers"),
                          HasSubstr("65537 points"), HasSubstr("1025 starts"), ""));
}

TEST_F(Meshes, OnlyAWatcherThatKnowsMeshesSeesTheirTraffic) {
  QueryWatch modern = client.WatchQueries({});
  QueryWatch old = server.Connect().WatchQueries({});
  ASSERT_TRUE(modern.Next().ok() && old.Next().ok());
  group.mutable_mesh_options()->set_snap_radius(5);
  AddMeshPath(group, {0, 0, 5}, {14, 0, 5});
  client.Answer(group);
  client.FindPath("grid", {0, 0}, {2, 0}).value();
  const auto first_record = [](QueryWatch& watch) {
    v1::WatchQueriesResponse seen;
    while (seen.records().empty()) seen = watch.Next().value();
    return seen.records(0);
  };
  EXPECT_EQ(first_record(old).request().map(), "grid");
  const v1::QueryRecord record = first_record(modern);
  EXPECT_THAT(record.result().path().xyz(), AreNear({0, 0, 5, 10, 0, 5}));
  EXPECT_EQ(client.Answer(record.request())[0].path().cost(), record.result().path().cost());
}

}  // namespace
}  // namespace wayline::test
