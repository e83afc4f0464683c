// Threads edit, query and watch one map at random and note what they saw. The acknowledged edits
// are then replayed on a plain model, which must explain every observation. Edits reach all
// floors and the links; queries walk on the first floor, without links.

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

// What a version shows.
struct Shown {
  static Shown Of(const MapInfo& map) {
    Shown shown{RowsOf(*map.snapshot->content)};
    for (const PlacedLink& link : map.body->LinksAfter("", kMaxLinks))
      shown.links[link.name] = link;
    return shown;
  }

  void Follow(const Delta& delta) {
    PaintPatches(delta, rows, kModelSide);
    for (const std::string& name : delta.removed_links) EXPECT_EQ(links.erase(name), 1);
    for (const PlacedLink& link : delta.placed_links) links[link.name] = link;
  }

  AsciiMap FirstFloor() const { return AsciiMap(Rows(rows.begin(), rows.begin() + kModelSide)); }

  bool operator==(const Shown&) const = default;

  Rows rows;  // Of each floor in turn.
  std::map<std::string, PlacedLink> links;
};

struct ModelMap {
  static void Fill(Rows& rows, const std::vector<FloorRect>& rects, const TerrainRef& terrain,
                   bool keep_walls = false) {
    for (const FloorRect& rect : rects) {
      for (int i = 0; i < rect.width * rect.height; ++i) {
        char& cell =
            rows[rect.floor * kModelSide + rect.y + i / rect.width][rect.x + i % rect.width];
        if (!keep_walls || cell != '#') cell = std::get<std::string>(terrain)[0];
      }
    }
  }

  // Each returns false if it names something that is not there.
  bool operator()(const Paint& paint) {
    Fill(bare.rows, paint.rects, paint.terrain);
    return true;
  }
  bool operator()(const Obstacle& obstacle) {
    (*this)(RemoveObstacle{obstacle.name});
    obstacles.push_back(obstacle);
    return true;
  }
  bool operator()(const RemoveObstacle& removal) {
    return std::erase_if(obstacles, [&](const auto& each) { return each.name == removal.name; }) >
           0;
  }
  bool operator()(const PlacedLink& link) {
    bare.links[link.name] = link;
    return true;
  }
  bool operator()(const RemoveLink& removal) { return bare.links.erase(removal.name) > 0; }
  // A grid refuses the changes that are for meshes.
  bool operator()(const MeshObstacle& /*obstacle*/) { return false; }
  bool operator()(const MeshLink& /*link*/) { return false; }

  Shown Show() const {
    Shown shown = bare;
    for (const Obstacle& each : obstacles) Fill(shown.rows, each.rects, each.terrain, each.hazard);
    return shown;
  }

  Shown bare;
  std::vector<Obstacle> obstacles;
};

Cell RandomModelCell(std::mt19937& random) {
  return {static_cast<int>(random() % kModelSide), static_cast<int>(random() % kModelSide)};
}

Change RandomChange(std::mt19937& random, const std::string& symbols, int floors) {
  const auto place = [&] {
    return Place{RandomModelCell(random), static_cast<int>(random() % floors)};
  };
  const auto [corner, floor] = place();
  const FloorRect rect{corner.x, corner.y, std::min<int>(1 + random() % 9, kModelSide - corner.x),
                       std::min<int>(1 + random() % 4, kModelSide - corner.y), floor};
  const std::string terrain(1, PickFrom(symbols, random));
  const std::string name = std::to_string(random() % 8);
  switch (random() % 8) {
    case 0:
      return RemoveObstacle{name};
    case 1:
    case 2:
      return Obstacle{name, {rect}, terrain, random() % 3 == 0};
    case 3:
      return RemoveLink{name};
    case 4:
    case 5:
      return PlacedLink{name, place(), place(), static_cast<double>(random() % 3)};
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
  int floors;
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
      for (Change& change : edit.changes)
        change = RandomChange(random, GetParam().symbols, GetParam().floors);
      edit.ignore_missing = random() % 2 == 0;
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
    Shown shown;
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
        shown = Shown::Of(*step.snapshot);
        watched.emplace_back(version, shown);
      }
      for (const DeltaPtr& delta : step.deltas) {
        ASSERT_EQ(delta->version, ++version);
        shown.Follow(*delta);
        watched.emplace_back(version, shown);
      }
    }
  }

  // By version.
  std::map<std::uint64_t, Shown> ReplayEdits() const {
    ModelMap model{original};
    std::map<std::uint64_t, Shown> history = {{1, original}};
    for (const auto& [version, edit] : edits) {
      EXPECT_EQ(version, history.size() + 1);
      EXPECT_THAT(edit.if_version, testing::AnyOf(0U, version - 1));
      for (const Change& change : edit.changes) {
        EXPECT_TRUE(std::visit(model, change) || edit.ignore_missing)
            << "a missing name was accepted";
      }
      history[version] = model.Show();
      for (const Connection& pair : edit.keep_connected) {
        EXPECT_TRUE(Cheapest(Oracle(history[version].FirstFloor()), pair.from.cell, pair.to.cell));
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
  Shown original;
  std::uint64_t uid = 0;
  std::atomic<bool> editing = true;
  std::atomic<std::uint64_t> acknowledged = 1;

  std::mutex mutex;
  std::map<std::uint64_t, Edit> edits;
  std::vector<SeenPath> paths;
  std::vector<std::pair<std::uint64_t, Shown>> watched;
};
INSTANTIATE_TEST_SUITE_P(, Model,
                         testing::Values(Scenario{"ephemeral", "sqlite", 1, true, "...#", 1},
                                         Scenario{"durable", "sqlite", 1, false, "..#r~", 3},
                                         Scenario{"replicas", "postgresql", 2, false, "...#", 2}),
                         [](const auto& info) { return info.param.name; });

TEST_P(Model, ExplainsConcurrentEditsQueriesAndWatches) {
  const unsigned seed = 1000 * testing::UnitTest::GetInstance()->random_seed();
  SCOPED_TRACE(testing::Message() << "--gtest_random_seed=" << seed / 1000);
  const ContentPtr content = DrawFloors(std::vector(GetParam().floors, NoisyRows(kModelSide)));
  original.rows = RowsOf(*content);
  uid = (*replicas[0])->Put("m", content, {{GetParam().ephemeral}}).value().uid;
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

  const std::map<std::uint64_t, Shown> history = ReplayEdits();
  EXPECT_GT(edits.size(), kEditsEach);
  for (const auto& [version, shown] : watched) ASSERT_TRUE(shown == history.at(version)) << version;
  int found = 0;
  for (const auto& [version, start, goal, result] : paths) {
    const Oracle oracle{history.at(version).FirstFloor()};
    const std::optional<double> best = Cheapest(oracle, start, goal);
    ASSERT_EQ(result.outcome == Outcome::kFound, best.has_value()) << "version " << version;
    if (!best) continue;
    ++found;
    ASSERT_NEAR(oracle.Walk(result.path).value_or(-1), *best, 1e-6) << "version " << version;
  }
  EXPECT_GT(found, 10);
  if (!GetParam().ephemeral) replicas[0]->Restart();
  EXPECT_TRUE(Shown::Of((*replicas[0])->Describe("m").value()) == history.rbegin()->second);
}

}  // namespace
}  // namespace wayline::server
