// Seekers through a real server, and the two studies that are made of them.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "client/studies/chase/chase_simulation.h"
#include "client/studies/steer/steer_simulation.h"
#include "tests/support/server_process.h"

namespace wayline::studies {
namespace {

using test::ServerProcess;
using testing::HasSubstr;

std::vector<std::string> Courtyards() {
  std::vector<std::string> rows(48, std::string(64, '.'));
  for (int y = 0; y < 48; ++y) {
    for (int x = 0; x < 64; ++x) {
      const bool back = x % 16 == 12 && y % 16 >= 3 && y % 16 <= 12;
      const bool side = (y % 16 == 3 || y % 16 == 12) && x % 16 >= 4 && x % 16 <= 12;
      if (back || side) rows[y][x] = '#';
    }
  }
  return rows;
}

template <typename Simulation>
void RunToEnd(Simulation& simulation) {
  while (!simulation.done()) ASSERT_EQ(simulation.Step(), absl::OkStatus());
}

// The routes of the first `runs` chases of each method.
std::vector<std::vector<Cell>> ChaseRoutes(const ServerProcess& server, int runs, int crowd) {
  server.PutMap("yards", Courtyards());
  const Client client = server.Connect();
  const BoardPtr board = ReadBoard(client, "yards").value();
  ChaseSimulation simulation(client, board, {{"aco"}, {"pso"}, {"potential-field"}},
                             PlanCourses(client, *board, {.runs = runs + crowd}).value());
  RunToEnd(simulation);
  std::vector<std::vector<Cell>> routes;
  for (const Chase& chase : simulation.chases()) {
    EXPECT_TRUE(chase.caught);
    if (std::cmp_less(chase.course, runs)) routes.push_back(chase.route);
  }
  return routes;
}

std::unique_ptr<SteerSimulation> Driven(const ServerProcess& server, const SteerOptions& options) {
  auto simulation = SteerSimulation::Create(server.Connect(), options).value();
  RunToEnd(*simulation);
  return simulation;
}

TEST(ServedSeekers, ChaseAlikeOnOneThreadAndInACrowdOnEight) {
  EXPECT_EQ(ChaseRoutes(ServerProcess({"--threads", "1"}), 20, 0),
            ChaseRoutes(ServerProcess({"--threads", "8"}), 20, 80));
}

TEST(ServedSeekers, SteerAlikeOnOneThreadAndOnEight) {
  const auto distances = [](const std::string& threads) {
    const ServerProcess server({"--threads", threads});
    const auto simulation = Driven(server, {.runs = 12, .time_limit_seconds = 15});
    std::vector<double> metres;
    for (const Drive& drive : simulation->drives()) metres.push_back(drive.distance);
    return metres;
  };
  EXPECT_EQ(distances("1"), distances("8"));
}

TEST(ChaseSimulation, MovesAtThePapersSpeedsAndReleasesItsSeekers) {
  const ServerProcess server;
  server.PutMap("lane", {std::string(200, '.')});
  const Client client = server.Connect();
  const BoardPtr board = ReadBoard(client, "lane").value();
  {
    const CourseOptions fleeing = {
        .runs = 1, .start = Cell{0, 0}, .waypoints = {{60, 0}, {199, 0}}};
    ChaseSimulation simulation(client, board, {{"aco"}},
                               PlanCourses(client, *board, fleeing).value());
    RunToEnd(simulation);
    const Chase& chase = simulation.chases()[0];
    EXPECT_TRUE(chase.caught);
    EXPECT_NEAR(chase.seconds, 60.0 / (30 - 15), 0.1);
    EXPECT_NEAR(chase.walked, 120, 2);
    EXPECT_GT(client.GetSeeker("lane", chase.seeker_id)->pheromones().values_size(), 0);
  }
  EXPECT_TRUE(client.ListSeekers("lane")->empty());
}

TEST(ChaseSimulation, KnowingTheRouteBeatsLeadingWhichBeatsTrailing) {
  const ServerProcess server;
  server.PutMap("field", std::vector<std::string>(128, std::string(200, '.')));
  const Client client = server.Connect();
  const BoardPtr board = ReadBoard(client, "field").value();
  const CourseOptions crossing = {
      .runs = 1, .start = Cell{60, 127}, .waypoints = {{0, 0}, {199, 0}}};
  ChaseSimulation simulation(client, board, {{"intercept"}, {"auto", {{"lead", "1"}}}, {"auto"}},
                             PlanCourses(client, *board, crossing).value());
  RunToEnd(simulation);
  const std::vector<Chase>& chases = simulation.chases();
  EXPECT_LE(chases[0].seconds, chases[1].seconds);
  EXPECT_LT(chases[1].seconds, chases[2].seconds);
}

TEST(ServedColony, IsKeptAsASeekerAndOnlyReadByAReadOnlyGroup) {
  const ServerProcess server;
  server.PutMap("lane", {std::string(200, '.')});
  const Client client = server.Connect();
  const auto hunt = [&](const std::string& algorithm, bool read_only) {
    v1::Batch batch;
    v1::Group& group = AddGroup(batch, "lane", algorithm);
    group.set_colony("pack");
    group.set_read_only(read_only);
    AddPath(group, {0, 0}, {read_only ? 199 : 99, 0});
    return client.Answer(std::move(batch))[0];
  };
  EXPECT_THAT(hunt("pso", false).error().message(), HasSubstr("use aco"));
  EXPECT_TRUE(hunt("aco", true).has_path());
  EXPECT_TRUE(client.ListSeekers("lane")->empty());
  hunt("aco", false);
  hunt("aco", true);
  const v1::GetSeekerResponse pack = client.GetSeeker("lane", "pack").value();
  EXPECT_THAT(pack.seeker().algorithms(), testing::ElementsAre("colony"));
  EXPECT_EQ(pack.pheromones().values_size(), 100);
  EXPECT_GT(pack.seeker().state_bytes(), 2 * 100 * 8);
  EXPECT_EQ(client.ReleaseAllSeekers("lane").value(), 1);
}

TEST(SeekerCommands, InterceptAndShowNameFloors) {
  const ServerProcess server;
  const std::string floor = server.folder().Write("floor.txt", ".........\n");
  ASSERT_EQ(server.Cli({"map", "put", "house", floor, floor}).exit_status, 0);
  ASSERT_EQ(server.Cli({"map", "edit", "house", "--link", "stairs=8,0@1:8,0"}).exit_status, 0);
  EXPECT_THAT(server
                  .Cli({"intercept", "house", "0,0", "--via", "7,0@1", "--via", "8,0@1", "--via",
                        "8,0", "--via", "0,0", "--speed", "2", "--target-speed", "2", "--json"})
                  .out,
              HasSubstr(R"("meet_seconds":2.5,"meet_cell":[5,0,0])"));
  server.Cli(
      {"path", "house", "0,0@1", "1,0@1", "--algorithm", "aco", "--seeker", "wolf", "--no-links"});
  EXPECT_THAT(server.Cli({"seeker", "show", "house", "wolf", "--json"}).out,
              HasSubstr(R"("trail":[[0,0,1],[1,0,1]])"));
  EXPECT_TRUE(absl::IsUnimplemented(server.Connect().GetSeeker("house", "wolf").status()));
}

TEST(ChaseSimulation, DearTerrainIsSlow) {
  const ServerProcess server;
  server.PutMap("bog", {std::string(31, '~')}, {{'~', 3}});
  const Client client = server.Connect();
  ChaseSimulation simulation(client, ReadBoard(client, "bog").value(), {{"pso"}},
                             {{.seeker_start = {0, 0}, .patrol = {{30, 0}}}});
  RunToEnd(simulation);
  EXPECT_EQ(simulation.chases()[0].walked, 30);
  EXPECT_NEAR(simulation.chases()[0].seconds, 3, 0.05);
}

TEST(SteerSimulation, FinishesBothArenasUntouched) {
  const ServerProcess server;
  for (const std::string arena : {"dining", "traps"}) {
    const auto simulation = Driven(server, {.arena = arena, .runs = 2});
    for (const Drive& drive : simulation->drives()) {
      EXPECT_TRUE(drive.finished && drive.goals.empty()) << arena;
      EXPECT_EQ(drive.collisions, 0) << arena;
      EXPECT_TRUE(arena == "dining" || drive.local_minima > 0);
    }
  }
  EXPECT_TRUE(server.Connect().ListMaps()->empty());
}

TEST(SteerSimulation, CountsTheCollisionsOfACarThatIsBadlyAdvised) {
  const ServerProcess server;
  const auto simulation =
      Driven(server, {.runs = 1,
                      .time_limit_seconds = 10,
                      .params = {{"repulsion", "0"}, {"lookahead", "0.01"}, {"clearance", "0"}}});
  EXPECT_GT(simulation->drives()[0].collisions, 0);
  EXPECT_FALSE(simulation->drives()[0].finished);
}

TEST(ChaseCommand, SweepsEveryCombinationAndDrawsTheRoutes) {
  const ServerProcess server;
  server.PutMap("yards", Courtyards());
  const test::ProgramResult run =
      server.Cli({"study", "chase", "yards", "--runs", "2", "--sweep", "aco:ants=1,5", "--sweep",
                  "aco:alpha=0,1", "--json", "--out", server.folder().PathOf("chase.svg")});
  ASSERT_EQ(run.exit_status, 0) << run.err;
  EXPECT_EQ(std::ranges::count(run.out, '\n'), 5 + 4);
  EXPECT_THAT(run.out, HasSubstr(R"("params":"alpha=1,ants=5","runs":2,"caught":2)"));
  EXPECT_THAT(server.folder().Read("chase.svg"), HasSubstr("Run 2"));
}

TEST(ChaseCommand, NamesWhatIsWrongWithItsInput) {
  const ServerProcess server;
  server.PutMap("split", {"..#.."});
  const auto error_of = [&](const std::string& flag, const std::string& value) {
    const test::ProgramResult run = server.Cli({"study", "chase", "split", flag, value});
    EXPECT_NE(run.exit_status, 0);
    return run.err;
  };
  const auto waypoints = [&](std::string_view text) {
    return error_of("--waypoints", server.folder().Write("stops.txt", text));
  };
  EXPECT_THAT(error_of("--start", "2,0"), HasSubstr("2,0 is not an open cell"));
  EXPECT_THAT(error_of("--sweep", "ants"), HasSubstr("ALGORITHM:KEY=VALUE"));
  EXPECT_THAT(error_of("--sweep", "bfs:x=1"), HasSubstr("not in the study"));
  EXPECT_THAT(error_of("--sweep", "aco:wasps=1"), HasSubstr("wasps"));
  EXPECT_THAT(waypoints("0,0\n4,0\n"), HasSubstr("no path on split joins 0,0 and 4,0"));
  EXPECT_THAT(waypoints("0,0\nhere\n"), HasSubstr("stops.txt:2"));
  EXPECT_THAT(waypoints("# none\n"), HasSubstr("no waypoints"));
}

}  // namespace
}  // namespace wayline::studies
