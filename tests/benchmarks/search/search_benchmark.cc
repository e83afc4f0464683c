// CPU time for a path, in process, against Boost.Graph's A* on the same trips. Prints a Markdown
// table, and fails if two methods disagree on a cost. See docs/performance.md.

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/strings/numbers.h"
#include "maps/formats/read.h"
#include "server/algorithms/paths/auto/auto.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/index/index_builder.h"
#include "server/index/indexes.h"
#include "tests/benchmarks/search/boost_astar.h"
#include "tests/support/generated_map.h"

ABSL_FLAG(bool, four_way, false, "No diagonal steps.");
ABSL_FLAG(bool, flat, false, "Every passable terrain costs 1.");
ABSL_FLAG(std::vector<std::string>, sizes, {"1"},
          "Unit sizes, a row each. All make the same trips, which the largest can.");
ABSL_FLAG(int, within, 0, "Short trips: each goal is at most this many cells away on each axis.");
ABSL_FLAG(int, edits, 0, "Edits a second, each followed by 200 queries. Their cost is counted.");
ABSL_FLAG(unsigned, queries, 20000, "The most trips on a map. None is made twice.");
ABSL_FLAG(double, seconds, 1, "The most CPU time for one method on one map.");
ABSL_FLAG(unsigned, index_mib, 128, "The cap on an index.");
ABSL_FLAG(bool, boost, true, "Run the yardstick.");

namespace wayline::server {
namespace {

constexpr std::size_t kBatch = 200;

struct Timing {
  double micros = 0;  // For a trip; 0 if the method did not run.
  std::vector<double> costs;
  std::string method;
  double expanded = 0;  // For a trip.
};

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// `name` is a file, or KIND:SIDE for a generated map.
absl::StatusOr<maps::GridMap> LoadMap(const std::string& name) {
  const std::size_t colon = name.find(':');
  if (int side = 0; colon != std::string::npos && absl::SimpleAtoi(name.substr(colon + 1), &side)) {
    return maps::GenerateMap({.kind = name.substr(0, colon), .width = side, .height = side});
  }
  absl::StatusOr<maps::ImportedMap> imported = maps::ReadMapFile(name);
  if (!imported.ok()) return imported.status();
  return std::move(imported->map);
}

// Connected pairs of positions, drawn evenly. Empty if there are too few to find.
std::vector<PathQuery> DrawTrips(const MapView& view) {
  std::mt19937 random(1);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const int within = absl::GetFlag(FLAGS_within);
  const std::size_t wanted = absl::GetFlag(FLAGS_queries);
  std::vector<PathQuery> trips;
  for (std::size_t draws = 0; trips.size() < wanted; ++draws) {
    if (draws > 10'000 * wanted) return {};
    const Cell start = {below(view.width()), below(view.height())};
    const Cell goal =
        within == 0 ? Cell{below(view.width()), below(view.height())}
                    : start + Cell{below(2 * within + 1) - within, below(2 * within + 1) - within};
    if (view.open().Test(start) && view.open().TestAnywhere(goal) && view.Reaches(start, goal)) {
      trips.push_back({.start = start, .goals = {goal}});
    }
  }
  return trips;
}

// Calls run(batch, costs) until the trips or the time run out.
template <typename Run>
Timing Measure(std::span<const PathQuery> trips, std::size_t batch, Run run) {
  Timing timing;
  timing.costs.reserve(trips.size());
  const double began = CpuSeconds();
  while (!trips.empty() && CpuSeconds() - began < absl::GetFlag(FLAGS_seconds)) {
    batch = std::min(batch, trips.size());
    run(trips.first(batch), timing.costs);
    trips = trips.subspan(batch);
  }
  timing.micros = (CpuSeconds() - began) * 1e6 / timing.costs.size();
  return timing;
}

Timing MeasureBoost(const MapView& view, std::span<const PathQuery> trips) {
  BoostAStar boost(view);
  return Measure(trips, 1, [&](std::span<const PathQuery> batch, std::vector<double>& costs) {
    costs.push_back(boost.Cost(batch[0].start, batch[0].goals[0]));
  });
}

// The next version. Its one edit is undone at once, so the costs can still be checked.
SnapshotPtr Edited(const SnapshotPtr& snapshot, Cell cell) {
  const CellTiles& cells = snapshot->content->cells();
  CellTiles::Editor editor(cells);
  editor.Set(cell, (cells.At(cell) + 1) % snapshot->content->legend().size());
  editor.Set(cell, cells.At(cell));
  MapSnapshot next = *snapshot;
  ++next.version;
  next.content = snapshot->content->WithCells(std::move(editor).Finish());
  return std::make_shared<const MapSnapshot>(std::move(next));
}

// As a worker does it: one view, and one call of the builder if there is one, for each batch.
Timing MeasureWayline(std::string_view algorithm, SnapshotPtr snapshot, const Profile& profile,
                      IndexBuilder* builder, std::span<const PathQuery> trips) {
  const Plan plan = Plan::Create(algorithm, {}, {}).value();
  const int edits = absl::GetFlag(FLAGS_edits);
  auto next_edit = std::chrono::steady_clock::now();
  Workspace workspace;
  SearchResult result;
  std::string_view method;
  double expanded = 0;
  Timing timing =
      Measure(trips, kBatch, [&](std::span<const PathQuery> batch, std::vector<double>& costs) {
        if (edits > 0) {
          std::this_thread::sleep_until(next_edit += std::chrono::microseconds(1'000'000 / edits));
          snapshot = Edited(snapshot, batch[0].start);
          if (builder != nullptr) builder->NoteEdit(snapshot);
        }
        const MapView view = MapView::Create(snapshot, profile).value();
        const auto indexes = builder != nullptr ? builder->Use(view, batch.size()) : nullptr;
        for (const PathQuery& trip : batch) {
          if (indexes && &trip != &batch.back()) PrefetchQuery(view, *indexes, *(&trip + 1));
          SearchContext context = {workspace, Budget(), nullptr, indexes.get()};
          costs.push_back(FindPath(view, plan, trip, {}, context, result).ok() ? result.cost : -1);
          expanded += result.expanded;
          if (result.algorithm != "lookup") method = result.algorithm;
        }
      });
  timing.method = method;
  timing.expanded = expanded / timing.costs.size();
  return timing;
}

bool Agree(const Timing& a, const Timing& b) {
  for (std::size_t i = 0; i < std::min(a.costs.size(), b.costs.size()); ++i) {
    if (std::abs(a.costs[i] - b.costs[i]) > 1e-7 * a.costs[i]) return false;
  }
  return true;
}

std::string Figure(double number) {
  if (number == 0 || !std::isfinite(number)) return "-";
  return fmt::format("{:.{}f}", number, number < 9.995 ? 2 : number < 99.95 ? 1 : 0);
}

absl::Status PrintRow(const std::string& name, const SnapshotPtr& snapshot, const Profile& profile,
                      std::span<const PathQuery> trips) {
  const MapView view = MapView::Create(snapshot, profile).value();
  const Timing boost = absl::GetFlag(FLAGS_boost) ? MeasureBoost(view, trips) : Timing();
  const Timing online =
      MeasureWayline(view.uniform() ? "jps" : "auto", snapshot, profile, nullptr, trips);

  const std::size_t index_mib = absl::GetFlag(FLAGS_index_mib);
  IndexBuilder builder({.max_bytes_per_map = index_mib << 20});
  const double began = CpuSeconds();
  builder.Use(view, IndexBuilder::Options().busy_queries);
  builder.WaitUntilIdle();
  const double build_seconds = CpuSeconds() - began;
  const auto indexes = builder.Use(view, 0);
  const Timing indexed = MeasureWayline("auto", snapshot, profile, &builder, trips);

  if (!Agree(boost, online) || !Agree(online, indexed)) {
    return absl::InternalError("two methods gave different costs");
  }
  fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} | {:.0f} | {:.2f} | {:.1f} |\n", name,
             profile.size, Figure(boost.micros), Figure(online.micros),
             Figure(boost.micros / online.micros), Figure(indexed.micros),
             Figure(boost.micros / indexed.micros), indexed.method, indexed.expanded, build_seconds,
             indexes ? indexes->bytes() / 1048576.0 : 0);
  std::fflush(stdout);
  return absl::OkStatus();
}

absl::Status PrintRows(const std::string& name) {
  absl::StatusOr<maps::GridMap> map = LoadMap(name);
  if (!map.ok()) return map.status();
  if (absl::GetFlag(FLAGS_flat)) {
    for (maps::Terrain& terrain : map->legend) terrain.cost = 1;
  }
  const SnapshotPtr snapshot = SnapshotOf(*map);
  std::vector<Profile> profiles;
  for (const std::string& size : absl::GetFlag(FLAGS_sizes)) {
    Profile& profile = profiles.emplace_back();
    if (absl::GetFlag(FLAGS_four_way)) profile.diagonal = Diagonal::kNone;
    if (!absl::SimpleAtoi(size, &profile.size) || profile.size < 1 || profile.size > kMaxUnitSize) {
      return absl::InvalidArgumentError(fmt::format("--sizes must be 1 to {}", kMaxUnitSize));
    }
  }
  if (profiles.empty()) return absl::InvalidArgumentError("--sizes is empty");
  const std::vector<PathQuery> trips =
      DrawTrips(MapView::Create(snapshot, std::ranges::max(profiles, {}, &Profile::size)).value());
  if (trips.empty()) return absl::InvalidArgumentError("the unit has too few trips to make");
  for (const Profile& profile : profiles) {
    // A content of its own, since the profiles of one share its cap.
    absl::Status status =
        PrintRow(std::filesystem::path(name).stem().string(), SnapshotOf(*map), profile, trips);
    if (!status.ok()) return status;
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {
  constexpr const char* kUsage =
      "[FLAG]... MAP...\nA MAP is a file, or KIND:SIDE such as maze:512.";
  absl::SetProgramUsageMessage(kUsage);
  const std::vector<char*> arguments = absl::ParseCommandLine(argc, argv);
  if (arguments.size() < 2) {
    std::fprintf(stderr, "usage: search_benchmark %s\n--help lists the flags.\n", kUsage);
    return 2;
  }
  std::puts(
      "| Map | Size | Boost, µs | Online, µs | × | `auto`, µs | × | Method | Expanded | Build, s | "
      "MiB |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|");
  for (const char* name : std::span(arguments).subspan(1)) {
    if (const absl::Status status = wayline::server::PrintRows(name); !status.ok()) {
      const std::string cause(status.message());
      fmt::print(stderr, "{}: {}\n", name, cause);
      return 1;
    }
  }
}
