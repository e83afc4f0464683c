// The registry, parameters, scratch, and what sets single algorithms apart.

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>

#include "server/algorithms/registry.h"
#include "server/search/open_cells.h"
#include "server/search/wave.h"
#include "tests/support/path_matchers.h"

namespace wayline::server {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string Complaint(std::string_view algorithm,
                      const std::map<std::string, std::string>& params) {
  const absl::Status status = Plan::Create(algorithm, params, {}).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
  return status.ToString();
}

AsciiMap EmptyRoom(int side) { return AsciiMap(std::vector(side, std::string(side, '.'))); }

TEST(Registry, NamesAreUniqueAndDefaultsAreValid) {
  std::set<std::string_view> names;
  for (const AlgorithmSpec& spec : AllAlgorithms()) {
    EXPECT_TRUE(names.insert(spec.name).second) << spec.name;
    EXPECT_TRUE(Plan::Create(spec.name, {}, {}).ok()) << spec.name;
  }
}

TEST(Registry, EveryAlgorithmAndParameterIsInTheManual) {
  const char* root = std::getenv("WAYLINE_SOURCE_DIR");
  std::ifstream file(std::string(root != nullptr ? root : ".") + "/docs/algorithms.md");
  const std::string manual(std::istreambuf_iterator<char>(file), {});
  for (const AlgorithmSpec& spec : AllAlgorithms()) {
    const std::size_t row = manual.find("\n| `" + std::string(spec.name) + "` |");
    ASSERT_NE(row, std::string::npos) << spec.name;
    for (const ParamSpec& param : spec.params) {
      EXPECT_THAT(manual.substr(row, manual.find('\n', row + 1) - row),
                  HasSubstr("`" + std::string(param.name) + "`"));
    }
  }
}

TEST(Plan, ErrorsListWhatIsAllowed) {
  EXPECT_THAT(Complaint("a*\n", {}), AllOf(HasSubstr(R"("a*\n")"), HasSubstr("astar, dijkstra")));
  EXPECT_THAT(Complaint("dijkstra", {{"weight", "2"}}), HasSubstr("it takes none"));
  EXPECT_THAT(Complaint("weighted-astar", {{"w", "2"}}), HasSubstr("weight (a number from 1"));
  EXPECT_THAT(Complaint("astar", {{"heuristic", "taxi"}}), HasSubstr("manhattan, euclidean"));
  for (const char* weight : {"nan", "inf", "-1", "0.5", "1001", "", "2x", "1e999", "\xff"}) {
    EXPECT_THAT(Complaint("weighted-astar", {{"weight", weight}}), HasSubstr("from 1 to 1000"));
  }
  EXPECT_THAT(Complaint("aco", {{"ants", "2.5"}}), HasSubstr("a whole number"));
}

TEST(AStar, WalksStraightAcrossOpenGround) {
  EXPECT_EQ(Find(EmptyRoom(100), {{0, 0}, {{99, 40}}}, {"astar"}).expanded, 99);
  EXPECT_LT(Find(EmptyRoom(100), {{0, 0}, {{99, 40}}}, {"bidirectional-astar"}).expanded, 250);
}

TEST(AStar, ClaimsOptimalityOnlyWithAnAdmissibleHeuristic) {
  const auto optimal = [](const char* algorithm, const std::map<std::string, std::string>& params,
                          Diagonal rule) {
    return Find(EmptyRoom(4), {{0, 0}, {{3, 0}}}, {algorithm, params, {rule}}).optimal;
  };
  for (const char* algorithm : {"astar", "bidirectional-astar"}) {
    EXPECT_FALSE(optimal(algorithm, {{"heuristic", "manhattan"}}, Diagonal::kStrict));
    EXPECT_TRUE(optimal(algorithm, {{"heuristic", "manhattan"}}, Diagonal::kNone));
  }
  EXPECT_FALSE(optimal("weighted-astar", {}, Diagonal::kStrict));
  EXPECT_TRUE(optimal("weighted-astar", {{"weight", "1"}}, Diagonal::kStrict));
  EXPECT_FALSE(optimal("bfs", {}, Diagonal::kStrict));
  EXPECT_TRUE(optimal("bfs", {}, Diagonal::kNone));
}

TEST(AStar, ALooserHeuristicExpandsMore) {
  std::uint64_t fewer = 0;
  for (const char* heuristic : {"octile", "euclidean", "chebyshev"}) {
    const Asking asking = {"astar", {{"heuristic", heuristic}}};
    const std::uint64_t expanded = Find(EmptyRoom(40), {{0, 0}, {{39, 20}}}, asking).expanded;
    EXPECT_GT(expanded, fewer) << heuristic;
    fewer = expanded;
  }
}

TEST(NearlyOptimal, StaysWithinItsBound) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 100; ++trial) {
    const bool uniform = trial % 2 == 0;
    const AsciiMap map(RandomRows(random, uniform ? "." : "..r~"));
    const Cell goal = PickFrom(Oracle(map).OpenPositions(), random);
    const double cheapest = Oracle(map).CostsFrom({0, 0})[goal];
    EXPECT_LE(Find(map, {{0, 0}, {goal}}, {"weighted-astar", {{"weight", "1.2"}}}).cost,
              1.2 * cheapest);
    if (uniform) {
      EXPECT_LE(Find(map, {{0, 0}, {goal}}, {"theta-star"}).cost, cheapest + 1e-9);
    }
  }
}

TEST(MaxF, LeavesTheGoalForLast) {
  const AsciiMap map({"....SG"});
  EXPECT_EQ(Find(map, {map['S'], {map['G']}}, {"astar-max-f"}).expanded, 5);
}

TEST(RandomF, FollowsItsSeed) {
  const auto expanded = [](std::uint64_t seed) {
    return Find(EmptyRoom(30), {{0, 0}, {{15, 15}}, 0, false, seed}, {"astar-random-f"}).expanded;
  };
  EXPECT_EQ(expanded(1), expanded(1));
  EXPECT_NE(expanded(1), expanded(2));
}

TEST(Iddfs, EntersEachPositionOnceARound) {
  const Asking asking = {"iddfs", {}, {Diagonal::kNone}};
  EXPECT_LE(Find(EmptyRoom(30), {{0, 0}, {{29, 29}}}, asking).expanded, 58 * 30 * 30);
}

TEST(Trace, TellsTheOrderAndTheSide) {
  using enum TraceEvent;
  const AsciiMap map({"S...G"});
  const auto trace = [&](int cap) {
    return Find(map, {map['S'], {map['G']}},
                {"bidirectional-bfs", {}, {}, {.max_trace_events = cap}});
  };
  std::vector<std::pair<int, TraceEvent>> events;
  for (const TraceEntry& entry : trace(6).trace) events.emplace_back(entry.cell.x, entry.event);
  const std::vector<std::pair<int, TraceEvent>> expected = {
      {0, kOpened}, {4, kOpenedBackward}, {0, kClosed},
      {1, kOpened}, {4, kClosedBackward}, {3, kOpenedBackward}};
  EXPECT_EQ(events, expected);
  EXPECT_TRUE(trace(6).trace_truncated);
  EXPECT_FALSE(trace(100).trace_truncated);
}

TEST(NodeTable, TakesMemoryByTheSearchNotByTheMap) {
  NodeTable<SearchNode> nodes;
  for (int search = 0; search < 100; ++search) {
    nodes.Reset({8192, 4096 + search});
    const Cell cell = {search * 80, search * 40};
    EXPECT_EQ(nodes.Find(cell), nullptr);
    EXPECT_EQ(nodes[cell].cost, kUnreached);
    nodes[cell].cost = search;
    EXPECT_EQ(nodes.Find(cell)->cost, search);
  }
  EXPECT_EQ(nodes.bytes(), kTileCells * sizeof(SearchNode));
}

TEST(NodeTable, IsTrimmedAfterALargeSearch) {
  Workspace workspace;
  SearchContext context = {workspace, Budget()};
  SearchResult result;
  const Plan plan = Plan::Create("bfs", {}, {}).value();
  const AsciiMap map = EmptyRoom(1100);
  ASSERT_TRUE(FindPath(map.View(), plan, {{0, 0}, {{1099, 1099}}}, {}, context, result).ok());
  EXPECT_EQ(workspace.Get<WaveScratch>().nodes.bytes(), NodeTable<SearchNode>::kKeptBytes);
}

TEST(OpenCells, MarksEveryBitmapAndLeavesNothingBehind) {
  std::mt19937 random(3);
  Workspace workspace;
  const AsciiMap map = EmptyRoom(70);
  for (int trial = 0; trial < 30; ++trial) {
    const Profile profile = {.size = PickFrom(std::array{1, 2, 5, 32}, random)};
    const std::vector<Cell> cells = Oracle(map).Cells();
    const std::vector<Cell> avoid = {PickFrom(cells, random), {63 + trial % 3, 65 - trial % 4}};
    const Oracle oracle(map, profile, avoid);
    const MapView view = map.View(profile);
    const OpenCells open(view, avoid, std::nullopt, workspace);
    for (const Cell cell : cells) {
      const bool fits = oracle.Fits(cell);
      ASSERT_EQ(open.rows().Test(cell), fits);
      ASSERT_EQ(open.columns().Test({cell.y, cell.x}), fits);
      ASSERT_EQ(open.passable_cells().Test(cell), oracle.Passable(cell));
    }
  }
}

}  // namespace
}  // namespace wayline::server
