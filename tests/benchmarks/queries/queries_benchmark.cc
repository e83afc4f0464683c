// What each option and kind of query costs in process, with no index: queries_benchmark MAP_FILE

#include <fmt/core.h>

#include <ctime>
#include <functional>
#include <string_view>
#include <vector>

#include "maps/formats/read.h"
#include "server/algorithms/queries/queries.h"
#include "server/search/split_mix.h"
#include "tests/support/generated_map.h"

namespace wayline::server {
namespace {

constexpr int kTrips = 2000;
constexpr double kSecondsForARow = 0.4;

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Two connected positions, and other cells that may be anywhere on the map.
struct Trip {
  Cell start;
  Cell goal;
  Cell wall;
  std::vector<Cell> others;
  std::vector<Cell> path;
};

class Benchmark {
 public:
  explicit Benchmark(MapView view) : view_(std::move(view)) {}

  absl::Status Run() {
    DrawTrips();
    if (trips_.empty()) return absl::InvalidArgumentError("the map needs open cells and walls");
    const auto to_goal = [](const Trip& trip) { return PathQuery{trip.start, {trip.goal}}; };
    const auto to_wall = [](const Trip& trip) { return PathQuery{trip.start, {trip.wall}}; };
    TimePaths("path", {}, to_goal);
    TimePaths("path, smoothed", {.smooth = true}, to_goal);
    TimePaths("path, avoiding 16 cells", {}, to_goal, /*avoid_others=*/true);
    TimePaths("path to the nearest of 16 goals", {}, [](const Trip& trip) {
      return PathQuery{trip.start, Goals(trip.others.begin(), trip.others.end())};
    });
    TimePaths("path to within 8, in sight", {}, [](const Trip& trip) {
      return PathQuery{trip.start, {trip.goal}, 8, true};
    });
    TimePaths("path to a wall, partial", {.partial = true}, to_wall);
    TimePaths("path to a wall, snapped", {.snap_radius = 64}, to_wall);

    const Plan plan = Plan::Create("auto", {}, {}).value();
    Time("flee to 20 cells away", [&](const Trip& trip, SearchContext& context) {
      return Flee(view_, plan, {trip.start, {trip.start}, 20}, {}, context, result_);
    });
    TimeAnswers("sight", [](const Trip& trip) { return SightQuery{trip.start, trip.goal}; });
    TimeAnswers("reachable", [](const Trip& trip) {
      return ReachableQuery{trip.start, trip.goal};
    });
    TimeAnswers("area within 10", [](const Trip& trip) { return AreaQuery{trip.start, 10}; });
    TimeAnswers("random cell within 20", [seed = 0U](const Trip& trip) mutable {
      return RandomCellQuery{trip.start, 20, ++seed};
    });
    TimeAnswers("validate", [](const Trip& trip) { return ValidateQuery{trip.path}; });
    TimeAnswers("flow field", [](const Trip& trip) { return FlowFieldQuery{{trip.goal}}; });
    return status_;
  }

 private:
  void DrawTrips() {
    SplitMix random(1);
    const auto draw = [&] {
      return Cell{static_cast<int>(random.Below(view_.width())),
                  static_cast<int>(random.Below(view_.height()))};
    };
    const Plan plan = Plan::Create("auto", {}, {}).value();
    for (int tries = 0; tries < 1000 * kTrips && trips_.size() < kTrips; ++tries) {
      Trip trip = {draw(), draw(), draw()};
      if (!view_.open().Test(trip.start) || !view_.open().Test(trip.goal) ||
          view_.open().Test(trip.wall) || !view_.Reaches(trip.start, trip.goal)) {
        continue;
      }
      for (int i = 0; i < 16; ++i) trip.others.push_back(draw());
      SearchContext context = {workspace_, Budget()};
      status_.Update(FindPath(view_, plan, {trip.start, {trip.goal}}, {}, context, result_));
      trip.path = result_.path;
      trips_.push_back(std::move(trip));
    }
  }

  void Time(std::string_view name,
            const std::function<absl::Status(const Trip&, SearchContext&)>& ask) {
    const double began = CpuSeconds();
    std::size_t asked = 0;
    // The clock is a system call, so it is read ever more rarely.
    for (std::size_t until = 8; CpuSeconds() - began < kSecondsForARow; until += until / 2) {
      for (; asked < until; ++asked) {
        SearchContext context = {workspace_, Budget()};
        status_.Update(ask(trips_[asked % trips_.size()], context));
      }
    }
    fmt::print("{:32} {:10.2f} µs\n", name, (CpuSeconds() - began) * 1e6 / asked);
  }

  void TimePaths(std::string_view name, const PathOptions& options, auto query_for,
                 bool avoid_others = false) {
    const Plan plan = Plan::Create("auto", {}, options).value();
    Time(name, [&](const Trip& trip, SearchContext& context) {
      const Avoid avoid = avoid_others ? Avoid(trip.others) : Avoid();
      return FindPath(view_, plan, query_for(trip), avoid, context, result_);
    });
  }

  void TimeAnswers(std::string_view name, auto query_for) {
    Time(name, [&](const Trip& trip, SearchContext& context) {
      return Answer(view_, query_for(trip), {}, context).status();
    });
  }

  MapView view_;
  std::vector<Trip> trips_;
  Workspace workspace_;
  SearchResult result_;
  absl::Status status_;
};

absl::Status BenchmarkFile(const char* file) {
  const absl::StatusOr<maps::ImportedMap> imported = maps::ReadMapFile(file);
  if (!imported.ok()) return imported.status();
  return Benchmark(MapView::Create(SnapshotOf(imported->map), {}).value()).Run();
}

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const absl::Status status = argc == 2 ? wayline::server::BenchmarkFile(argv[1])
                                        : absl::InvalidArgumentError("give one map file");
  if (!status.ok()) fmt::print(stderr, "queries_benchmark: {}\n", status.ToString());
  return status.ok() ? 0 : 1;
}
