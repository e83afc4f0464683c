// Threads edit, query and watch one map at random and note what they saw. The acknowledged edits
// are then replayed on a plain model, which must explain every observation.

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <thread>

#include "tests/support/path_matchers.h"
#include "tests/unit/catalog/fixtures.h"

namespace wayline::server {
namespace {

using Rows = std::vector<std::string>;

constexpr int kModelSide = 40;  // Four tiles, three of them partial.
constexpr int kEditors = 3;
constexpr int kEditsEach = 60;

struct ModelMap {
  static void Fill(Rows& rows, const std::vector<FloorRect>& rects, const TerrainRef& terrain) {
    for (const FloorRect& rect : rects) {
      for (int y = rect.y; y < rect.y + rect.height; ++y) {
        rows[y].replace(rect.x, rect.width, rect.width, std::get<std::string>(terrain)[0]);
      }
    }
  }

  void Apply(const Change& change) {
    if (const auto* paint = std::get_if<Paint>(&change)) {
      Fill(ground, paint->rects, paint->terrain);
      return;
    }
    const auto* placed = std::get_if<Obstacle>(&change);
    const std::string& name = placed ? placed->name : std::get<RemoveObstacle>(change).name;
    const auto lifted =
        std::erase_if(obstacles, [&](const auto& each) { return each.name == name; });
    EXPECT_TRUE(placed || lifted == 1) << "the removal of a missing obstacle was accepted";
    if (placed) obstacles.push_back(*placed);
  }

  Rows Shown() const {
    Rows rows = ground;
    for (const Obstacle& obstacle : obstacles) Fill(rows, obstacle.rects, obstacle.terrain);
    return rows;
  }

  Rows ground;
  std::vector<Obstacle> obstacles;
};

Cell RandomModelCell(std::mt19937& random) {
  return {static_cast<int>(random() % kModelSide), static_cast<int>(random() % kModelSide)};
}

Change RandomChange(std::mt19937& random, const std::string& symbols) {
  const Cell corner = RandomModelCell(random);
  const FloorRect rect{corner.x, corner.y, std::min<int>(1 + random() % 9, kModelSide - corner.x),
                       std::min<int>(1 + random() % 4, kModelSide - corner.y)};
  const std::string terrain(1, PickFrom(symbols, random));
  const std::string name = std::to_string(random() % 8);
  switch (random() % 5) {
    case 0:
      return RemoveObstacle{name};
    case 1:
    case 2:
      return Obstacle{name, {rect}, terrain};
    default:
      return Paint{terrain, {rect}};
  }
}

struct Scenario {
  const char* name;
  const char* store;
  int replicas;
  bool ephemeral;
  const char* symbols;
};

class Model : public testing::TestWithParam<Scenario> {
 protected:
  struct SeenPath {
    std::uint64_t version;
    Cell start;
    Cell goal;
    SearchResult result;
  };

  Model() {
    for (int i = 0; i < GetParam().replicas; ++i) {
      replicas.push_back(std::make_unique<TestCatalog>(
          store, Catalog::Options{.watch_history_bytes = 4000, .checkpoint_edits = 25},
          IndexBuilder::Options{.busy_queries = 1, .settle_time = {}}));
    }
  }

  TestCatalog& AnyReplica(std::mt19937& random) { return *replicas[random() % replicas.size()]; }

  void EditRandomly(unsigned seed) {
    std::mt19937 random(seed);
    for (int i = 0; i < kEditsEach; ++i) {
      Edit edit{.request_id = std::to_string(seed) + "/" + std::to_string(i)};
      edit.changes.resize(1 + random() % 3);
      for (Change& change : edit.changes) change = RandomChange(random, GetParam().symbols);
      if (random() % 4 == 0) edit.if_version = acknowledged;
      if (random() % 4 == 0)
        edit.keep_connected = {{{RandomModelCell(random)}, {RandomModelCell(random)}}};
      const absl::StatusOr<EditResult> result = AnyReplica(random)->Apply("m", edit);
      if (absl::IsAborted(result.status()) || absl::IsInvalidArgument(result.status())) continue;
      ASSERT_THAT(result.status(), Succeeds());
      EXPECT_EQ(AnyReplica(random)->Apply("m", edit).value().version, result->version);
      {
        const std::lock_guard lock(mutex);
        EXPECT_TRUE(edits.emplace(result->version, edit).second) << "a version was given twice";
        acknowledged = edits.rbegin()->first;
      }
      Query(random, result->version);
    }
  }

  void Query(std::mt19937& random, std::uint64_t at_least) {
    TestCatalog& replica = AnyReplica(random);
    // On one server, an acknowledged edit is seen without being asked for.
    const SnapshotPtr snapshot = replica.Get("m", replicas.size() > 1 ? at_least : 0).value();
    EXPECT_GE(snapshot->version, at_least);
    const MapView view = MapView::Create(snapshot, {}).value();
    const auto indexes = replica.indexes().Use(view, 1);
    SeenPath seen{snapshot->version, RandomModelCell(random), RandomModelCell(random)};
    SearchContext context{SharedWorkspace(), Budget(0, nullptr), nullptr, indexes.get()};
    ASSERT_THAT(FindPath(view, Plan::Create("auto", {}, {}).value(), {seen.start, {seen.goal}}, {},
                         context, seen.result),
                Succeeds());
    const std::lock_guard lock(mutex);
    paths.push_back(std::move(seen));
  }

  // Reconnects now and then, from its cursor.
  void WatchToTheEnd(unsigned seed, std::chrono::milliseconds pause) {
    std::mt19937 random(seed);
    std::unique_ptr<MapWatch> watch;
    std::uint64_t version = 0;
    Rows rows;
    while (editing || version < acknowledged) {
      if (!watch || random() % 8 == 0)
        watch = AnyReplica(random)->Watch("m", {uid, version}).value();
      const WatchStep step =
          watch->Next(std::chrono::steady_clock::now() + std::chrono::milliseconds(20)).value();
      std::this_thread::sleep_for(pause);
      const std::lock_guard lock(mutex);
      if (step.snapshot) {
        ASSERT_GT(step.snapshot->version, version);
        version = step.snapshot->version;
        rows = RowsOf(*step.snapshot->snapshot->content);
        watched.emplace_back(version, rows);
      }
      for (const DeltaPtr& delta : step.deltas) {
        ASSERT_EQ(delta->version, ++version);
        PaintPatches(*delta, rows);
        watched.emplace_back(version, rows);
      }
    }
  }

  // The rows by version.
  std::map<std::uint64_t, Rows> ReplayEdits() const {
    ModelMap model{original};
    std::map<std::uint64_t, Rows> history = {{1, original}};
    for (const auto& [version, edit] : edits) {
      EXPECT_EQ(version, history.size() + 1);
      EXPECT_THAT(edit.if_version, testing::AnyOf(0U, version - 1));
      for (const Change& change : edit.changes) model.Apply(change);
      history[version] = model.Shown();
      for (const Connection& pair : edit.keep_connected) {
        EXPECT_TRUE(Cheapest(Oracle(AsciiMap(history[version])), pair.from.cell, pair.to.cell));
      }
    }
    return history;
  }

  static std::optional<double> Cheapest(const Oracle& oracle, Cell start, Cell goal) {
    if (!oracle.Fits(start)) return std::nullopt;
    const Oracle::Distances costs = oracle.CostsFrom(start);
    return costs.Reaches(goal) ? std::optional(costs[goal]) : std::nullopt;
  }

  ScratchStore store{GetParam().store};
  std::vector<std::unique_ptr<TestCatalog>> replicas;
  const Rows original = NoisyRows(kModelSide);
  std::uint64_t uid = 0;
  std::atomic<bool> editing = true;
  std::atomic<std::uint64_t> acknowledged = 1;

  std::mutex mutex;
  std::map<std::uint64_t, Edit> edits;
  std::vector<SeenPath> paths;
  std::vector<std::pair<std::uint64_t, Rows>> watched;
};
INSTANTIATE_TEST_SUITE_P(, Model,
                         testing::Values(Scenario{"ephemeral", "sqlite", 1, true, "...#"},
                                         Scenario{"durable", "sqlite", 1, false, "..#r~"},
                                         Scenario{"replicas", "postgresql", 2, false, "...#"}),
                         [](const auto& info) { return info.param.name; });

TEST_P(Model, ExplainsConcurrentEditsQueriesAndWatches) {
  const unsigned seed = 1000 * testing::UnitTest::GetInstance()->random_seed();
  SCOPED_TRACE(testing::Message() << "--gtest_random_seed=" << seed / 1000);
  uid = replicas[0]->Put("m", original, {{GetParam().ephemeral}}).uid;
  {
    const std::jthread keen([&] { WatchToTheEnd(seed, {}); });
    const std::jthread slow([&] { WatchToTheEnd(seed + 1, std::chrono::milliseconds(60)); });
    const std::jthread reader([&] {
      std::mt19937 random(seed + 2);
      for (int i = 0; i < 200 && editing; ++i) {
        Query(random, acknowledged);
        std::this_thread::sleep_for(std::chrono::microseconds(300));
      }
    });
    std::vector<std::jthread> editors(kEditors);
    for (int i = 0; i < kEditors; ++i)
      editors[i] = std::jthread([&, i] { EditRandomly(seed + 3 + i); });
    editors.clear();
    editing = false;
  }

  const std::map<std::uint64_t, Rows> history = ReplayEdits();
  EXPECT_GT(edits.size(), kEditsEach);
  for (const auto& [version, rows] : watched) ASSERT_EQ(rows, history.at(version)) << version;
  int found = 0;
  for (const auto& [version, start, goal, result] : paths) {
    const Oracle oracle{AsciiMap(history.at(version))};
    const std::optional<double> best = Cheapest(oracle, start, goal);
    ASSERT_EQ(result.outcome == Outcome::kFound, best.has_value()) << "version " << version;
    if (!best) continue;
    ++found;
    ASSERT_NEAR(oracle.Walk(result.path).value_or(-1), *best, 1e-6) << "version " << version;
  }
  EXPECT_GT(found, 10);
  if (!GetParam().ephemeral) replicas[0]->Restart();
  EXPECT_EQ(replicas[0]->Rows("m"), history.rbegin()->second);
}

}  // namespace
}  // namespace wayline::server
