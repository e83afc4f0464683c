// A real server's whole CPU time for a path, gRPC and upkeep included, against Boost.Graph's A* in
// process on the same trips. Prints a Markdown table. See docs/performance.md.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <thread>

#include "absl/container/flat_hash_set.h"
#include "absl/flags/flag.h"
#include "absl/synchronization/mutex.h"
#include "tests/benchmarks/search/workload.h"
#include "tests/benchmarks/served_map.h"
#include "tests/support/generated_map.h"

ABSL_FLAG(std::string, algorithm, "auto", "To ask for.");
ABSL_FLAG(unsigned, trips, 0, "In a round. By default 256, or 40 from 2,000 x 2,000.");
ABSL_FLAG(int, rounds, 10, "Of the same trips, with as many others between, which are not timed.");
ABSL_FLAG(int, crates, 0,
          "Obstacles of 3 x 3, one of which moves before each round, on the clock.");

namespace wayline::server {
namespace {

constexpr std::size_t kBatch = 256;
constexpr std::size_t kOtherTrips = 8;  // For each that is timed.
constexpr int kCrateSide = 3;

// A query that fails costs -1.
Timing Ask(const Client& client, std::span<const PathQuery> trips) {
  Timing timing;
  std::map<std::string, int> answers;
  while (!trips.empty()) {
    v1::Batch batch;
    v1::Group& group = AddGroup(batch, "m", absl::GetFlag(FLAGS_algorithm));
    const std::size_t count = std::min(kBatch, trips.size());
    for (const PathQuery& trip : trips.first(count)) {
      AddPath(group, {trip.start.x, trip.start.y}, {trip.goals[0].x, trip.goals[0].y});
    }
    trips = trips.subspan(count);
    for (const v1::Result& result : client.Answer(std::move(batch))) {
      timing.costs.push_back(result.has_path() ? result.path().cost() : -1);
      ++answers[result.path().algorithm()];
    }
  }
  timing.method =
      std::ranges::max_element(answers, {}, [](const auto& each) { return each.second; })->first;
  return timing;
}

// Places crates on open ground, clear of the trips' ends.
class Crates {
 public:
  Crates(const MapView& view, std::span<const PathQuery> trips) : view_(view) {
    for (const PathQuery& trip : trips) ends_.insert({trip.start, trip.goals[0]});
  }

  absl::Status Move(const Client& client, int first, int count) {
    v1::EditMapRequest edit;
    edit.set_name("m");
    for (int draws = 0; count > 0; ++draws) {
      if (draws > 1'000'000) return absl::InvalidArgumentError("the map has no room for crates");
      const Cell at = {static_cast<int>(random_() % view_.width()),
                       static_cast<int>(random_() % view_.height())};
      if (!Fits(at)) continue;
      AddObstacle(edit, fmt::format("crate{}", first + --count),
                  {at.x, at.y, kCrateSide, kCrateSide});
    }
    return client.EditMap(edit).status();
  }

 private:
  bool Fits(Cell corner) const {
    for (int y = -1; y <= kCrateSide; ++y) {
      for (int x = -1; x <= kCrateSide; ++x) {
        const Cell cell = corner + Cell{x, y};
        if (!view_.open().TestAnywhere(cell) || ends_.contains(cell)) return false;
      }
    }
    return true;
  }

  const MapView& view_;
  absl::flat_hash_set<Cell> ends_;
  std::mt19937 random_{3};
};

absl::Status PrintRow(const std::string& name) {
  const absl::StatusOr<maps::GridMap> map = LoadMap(name);
  if (!map.ok()) return map.status();
  const MapView view = MapView::Create(SnapshotOf(*map), {}).value();
  const std::size_t count =
      absl::GetFlag(FLAGS_trips) > 0 ? absl::GetFlag(FLAGS_trips) : UsualTripCount(view);
  const std::vector<PathQuery> drawn = DrawTrips(view, (1 + kOtherTrips) * count);
  if (drawn.empty()) return absl::InvalidArgumentError("the map has too few trips to make");
  const auto trips = std::span(drawn).first(count);
  const Timing boost = MeasureBoost(view, trips);

  const test::ServedMap served(*map, Ephemeral());
  const int crate_count = absl::GetFlag(FLAGS_crates);
  Crates crates(view, trips);
  if (crate_count > 0) {
    if (absl::Status status = crates.Move(served.client, 0, crate_count); !status.ok())
      return status;
  }
  served.AwaitIndex();
  const int rounds = std::max(absl::GetFlag(FLAGS_rounds), 1);
  double seconds = 0;
  Timing ours;
  for (int round = 0; round < rounds; ++round) {
    // Few, where a pause would let the map go quiet.
    Ask(served.client,
        std::span(drawn).subspan(count, count * (crate_count > 0 ? 1 : kOtherTrips)));
    seconds -= served.CpuSeconds();
    if (crate_count > 0) {
      if (absl::Status status = crates.Move(served.client, round % crate_count, 1); !status.ok())
        return status;
    }
    ours = Ask(served.client, trips);
    // Keeps the edit's background repair on the clock.
    if (crate_count > 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    seconds += served.CpuSeconds();
  }
  if (std::ranges::count(ours.costs, -1) > 0) return absl::InternalError("a query failed");
  if (crate_count == 0 && !Agree(boost, ours)) return absl::InternalError("a cost is not Boost's");
  const double micros = seconds * 1e6 / rounds / count;
  fmt::print("| {} | {} | {} | {} | `{}` | {:.0f} |\n", ShortName(name), Figure(boost.micros),
             Figure(micros), Figure(boost.micros / micros), ours.method,
             served.PeakResidentMegabytes());
  std::fflush(stdout);
  return absl::OkStatus();
}

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As the server does.
  setenv("WAYLINE_BIN", WAYLINE_BIN, /*replace=*/0);
  return wayline::server::PrintTable(argc, argv,
                                     "| Map | Boost, µs | Server, µs | × | Method | Peak, MB |",
                                     wayline::server::PrintRow);
}
