// CPU time for a path, in process, against Boost.Graph's A* on the same trips. Prints a Markdown
// table, and fails if two methods disagree on a cost. See docs/performance.md.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "server/algorithms/paths/auto/auto.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/index/index_builder.h"
#include "server/index/indexes.h"
#include "tests/benchmarks/search/workload.h"
#include "tests/support/generated_map.h"

ABSL_FLAG(bool, four_way, false, "No diagonal steps.");
ABSL_FLAG(int, size, 1, "Of the unit.");
ABSL_FLAG(int, within, 0, "Short trips: each goal is at most this many cells away on each axis.");
ABSL_FLAG(unsigned, trips, 0, "That every method makes. By default 256, or 40 from 2,000 x 2,000.");
ABSL_FLAG(double, seconds, 0.5, "Our methods repeat the trips for this long, with others between.");
ABSL_FLAG(int, index_mib, -1, "The cap on a map's indexes. By default the server's.");
ABSL_FLAG(bool, boost, true, "Run the yardstick.");

namespace wayline::server {
namespace {

constexpr std::size_t kOtherTrips = 32;  // For each that is timed.

// As a worker does it. Between two rounds of `trips` it makes some `others`, which are not timed,
// so that a round does not find the last one's data in the processor's caches.
Timing MeasureWayline(const MapView& view, const Indexes* indexes, std::span<const PathQuery> trips,
                      std::span<const PathQuery> others) {
  const Plan plan = Plan::Create("auto", {}, {}).value();
  Workspace workspace;
  SearchResult result;
  const auto find = [&](std::span<const PathQuery> batch, std::size_t i) {
    if (indexes != nullptr && i + 1 < batch.size()) PrefetchQuery(view, *indexes, batch[i + 1]);
    SearchContext context = {workspace, Budget(), nullptr, indexes};
    return FindPath(view, plan, batch[i], {}, context, result).ok() ? result.cost : -1;
  };
  Timing timing = {.costs = std::vector<double>(trips.size())};
  std::vector<std::string_view> methods(trips.size());
  const double seconds = absl::GetFlag(FLAGS_seconds);
  const double until = CpuSeconds() + seconds;
  int rounds = 0;
  do {
    const double others_until = CpuSeconds() + seconds / 8;
    for (std::size_t i = 0; i < others.size() && (i % 8 != 0 || CpuSeconds() < others_until); ++i) {
      find(others, i);
    }
    const double began = CpuSeconds();
    for (std::size_t i = 0; i < trips.size(); ++i) {
      timing.costs[i] = find(trips, i);
      methods[i] = result.algorithm;
    }
    timing.micros += (CpuSeconds() - began) * 1e6 / trips.size();
    ++rounds;
  } while (CpuSeconds() < until);
  timing.micros /= rounds;
  timing.method = std::ranges::max(
      methods, {}, [&](std::string_view method) { return std::ranges::count(methods, method); });
  return timing;
}

absl::Status PrintRow(const std::string& name) {
  const absl::StatusOr<maps::GridMap> map = LoadMap(name);
  if (!map.ok()) return map.status();
  const Profile profile = {
      .diagonal = absl::GetFlag(FLAGS_four_way) ? Diagonal::kNone : Diagonal::kStrict,
      .size = absl::GetFlag(FLAGS_size)};
  const absl::StatusOr<MapView> view = MapView::Create(SnapshotOf(*map), profile);
  if (!view.ok()) return view.status();
  const std::size_t count =
      absl::GetFlag(FLAGS_trips) > 0 ? absl::GetFlag(FLAGS_trips) : UsualTripCount(*view);
  const std::vector<PathQuery> drawn =
      DrawTrips(*view, (1 + kOtherTrips) * count, absl::GetFlag(FLAGS_within));
  if (drawn.empty()) return absl::InvalidArgumentError("the unit has too few trips to make");
  const auto trips = std::span(drawn).first(count);
  const auto others = std::span(drawn).subspan(count);

  const Timing boost = absl::GetFlag(FLAGS_boost) ? MeasureBoost(*view, trips) : Timing();
  const Timing online = MeasureWayline(*view, nullptr, trips, others);

  IndexBuilder::Options options;
  if (const int mib = absl::GetFlag(FLAGS_index_mib); mib >= 0) {
    options.max_bytes_per_map = static_cast<std::size_t>(mib) << 20;
    DerivedCache::SetTotalCap(DerivedCache::TotalCap() + *options.max_bytes_per_map);
  }
  IndexBuilder builder(options);
  const double began = CpuSeconds();
  builder.Use(*view, options.busy_queries);
  builder.WaitUntilIdle();
  const double build_seconds = CpuSeconds() - began;
  const IndexesPtr indexes = builder.Use(*view, 0);
  const Timing indexed = MeasureWayline(*view, indexes.get(), trips, others);

  if (!Agree(boost, online) || !Agree(online, indexed)) {
    return absl::InternalError("two methods gave different costs");
  }
  fmt::print("| {} | {} | {} | {} | {} | `{}` | {:.2f} | {:.1f} |\n", ShortName(name),
             Figure(boost.micros), Figure(online.micros), Figure(indexed.micros),
             Figure(boost.micros / indexed.micros), indexed.method, build_seconds,
             indexes ? indexes->bytes() / 1048576.0 : 0);
  std::fflush(stdout);
  return absl::OkStatus();
}

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {
  return wayline::server::PrintTable(
      argc, argv,
      "| Map | Boost, µs | No index, µs | `auto`, µs | × | Method | Build, s | Index, MiB |",
      wayline::server::PrintRow);
}
