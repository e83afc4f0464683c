#include "client/studies/compare/compare_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "client/studies/common/flood.h"
#include "client/studies/common/random.h"

namespace wayline::studies {
namespace {

constexpr int kDefaultPairs = 100;
constexpr int kDefaultSearches = 300;

v1::Group UnitGroup(const Board& board, const v1::Profile& profile) {
  v1::Group group;
  group.set_map(board.name());
  group.set_map_uid(board.map().info.uid());
  *group.mutable_profile() = profile;
  return group;
}

// Draws pairs from the map's main region, and keeps those that this kind of unit can travel.
absl::StatusOr<std::vector<Trip>> DrawTrips(const Client& client, const Board& board,
                                            const CompareOptions& options) {
  constexpr int kDrawsABatch = 2048;
  const std::size_t wanted = options.pairs > 0 ? options.pairs : kDefaultPairs;
  const std::vector<Cell> region = SplitByMainRegion(board, board.OpenCells()).inside;
  Random random(options.seed);
  std::vector<Trip> trips;
  for (bool lucky = region.size() > 1; lucky && trips.size() < wanted;) {
    std::vector<Trip> drawn(kDrawsABatch);
    v1::Group group = UnitGroup(board, options.profile);
    for (Trip& trip : drawn) {
      const std::size_t start = random.Below(region.size());
      trip = {region[start], region[(start + 1 + random.Below(region.size() - 1)) % region.size()]};
      AddReachable(group, trip.start, trip.goal);
    }
    const Results results = client.Answer(std::move(group));
    const std::size_t had = trips.size();
    for (int i = 0; i < kDrawsABatch && trips.size() < wanted; ++i) {
      if (absl::Status status = CheckAnswer(board, results[i]); !status.ok()) return status;
      if (results[i].reachable().reachable()) trips.push_back(drawn[i]);
    }
    lucky = trips.size() > had;
  }
  if (!trips.empty()) return trips;
  return absl::FailedPreconditionError(fmt::format(
      "found no two connected cells for this unit on map '{}'; name a trip with --from and --to",
      board.name()));
}

absl::StatusOr<std::vector<Trip>> ChooseTrips(const Client& client, const Board& board,
                                              const CompareOptions& options) {
  if (!options.trips.empty()) return options.trips;
  if (options.pairs == 0) {
    const std::vector<Cell> starts = board.Find("S");
    const std::vector<Cell> goals = board.Find("G");
    if (starts.size() == 1 && goals.size() == 1) return std::vector<Trip>{{starts[0], goals[0]}};
  }
  return DrawTrips(client, board, options);
}

// Makes the trips a few at a time with every variant in turn, so that a drift in the machine's
// speed touches all variants alike, and so that it can stop at any round with a fair table.
class Comparison {
 public:
  Comparison(const Client& client, const CompareOptions& options, const ProgressCallback& progress,
             BoardPtr board)
      : client_(client), options_(options), progress_(progress), result_{std::move(board)} {
    for (const Variant& variant : options.variants) result_.rows.push_back({variant});
  }

  absl::StatusOr<CompareResult> Run(std::span<const Trip> trips) {
    const int count = std::ssize(trips);
    repeats_ = options_.repeats > 0 ? options_.repeats : std::max(3, kDefaultSearches / count);
    all_searches_ = static_cast<double>(count) * repeats_;
    while (!trips.empty() && !result_.out_of_time) {
      const std::span<const Trip> some = trips.first(std::min(BatchSize(), trips.size()));
      if (absl::Status status = MakeTrips(some); !status.ok()) return status;
      result_.trips.insert(result_.trips.end(), some.begin(), some.end());
      trips = trips.subspan(some.size());
    }
    return std::move(result_);
  }

 private:
  using Times = std::vector<std::vector<double>>;  // In µs, for each trip and repeat.

  // About a million cells' worth of searching.
  std::size_t BatchSize() const {
    return std::clamp<std::size_t>((1 << 20) / result_.board->size(), 1, 50);
  }

  // The results are those of `trips`, `repeats` times over.
  Results Search(const Variant& variant, std::span<const Trip> trips, int repeats,
                 bool want_paths) {
    v1::Group group = UnitGroup(*result_.board, options_.profile);
    group.mutable_options()->set_encoding(want_paths ? v1::ENCODING_TURNS : v1::ENCODING_NONE);
    variant.ApplyTo(group);
    for (int repeat = 0; repeat < repeats; ++repeat) {
      for (const auto [start, goal] : trips) {
        AddPath(group, start, goal).mutable_path()->set_seed(seeds_.Next());
      }
    }
    return client_.Answer(std::move(group));
  }

  absl::StatusOr<std::vector<double>> OptimalCosts(std::span<const Trip> trips) {
    std::vector<double> costs;
    for (const v1::Result& result : Search({"auto"}, trips, /*repeats=*/1, /*want_paths=*/false)) {
      if (absl::Status status = CheckAnswer(*result_.board, result); !status.ok()) return status;
      if (result.path().outcome() != v1::OUTCOME_FOUND) {
        const auto [start, goal] = trips[costs.size()];
        return absl::FailedPreconditionError(
            fmt::format("there is no path from {},{} to {},{} to compare: {}", start.x, start.y,
                        goal.x, goal.y, NameOf(result.path().reason())));
      }
      costs.push_back(result.path().cost());
    }
    return costs;
  }

  absl::Status MakeTrips(std::span<const Trip> trips) {
    const absl::StatusOr<std::vector<double>> optimal = OptimalCosts(trips);
    if (!optimal.ok()) return optimal.status();
    std::vector<Times> times(result_.rows.size(), Times(trips.size()));
    for (int left = repeats_; left > 0 && !result_.out_of_time;) {
      const int repeats = std::min(left, static_cast<int>(BatchSize() / trips.size()));
      left -= repeats;
      for (std::size_t r = 0; r < times.size(); ++r) {
        absl::Status status = Measure(trips, repeats, *optimal, result_.rows[r], times[r]);
        if (!status.ok()) return status;
      }
      searched_ += static_cast<double>(trips.size()) * repeats;
      const double time_used = (Clock::now() - started_) / options_.time_limit;
      result_.out_of_time = time_used >= 1 && searched_ < all_searches_;
      progress_(std::max(time_used, searched_ / all_searches_));
    }
    for (std::size_t r = 0; r < times.size(); ++r) {
      if (!result_.rows[r].failure.ok()) continue;
      for (const auto& repeats : times[r]) result_.rows[r].compute_us.Add(Quantile(repeats, 0.5));
    }
    return absl::OkStatus();
  }

  absl::Status Measure(std::span<const Trip> trips, int repeats, std::span<const double> optimal,
                       CompareRow& row, Times& times) {
    if (!row.failure.ok()) return absl::OkStatus();
    const Results results = Search(row.variant, trips, repeats, /*want_paths=*/row.searches == 0);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::size_t trip = i % trips.size();
      if (absl::Status status = CheckAnswer(*result_.board, results[i]); !status.ok()) {
        row = {.variant = row.variant, .failure = status};
        return RulesOutVariant(status) ? absl::OkStatus() : status;
      }
      const v1::PathAnswer& path = results[i].path();
      if (row.searches++ == 0) row.first_route = Waypoints(path);
      times[trip].push_back(static_cast<double>(results[i].compute_ns()) / 1000);
      row.expanded.Add(static_cast<double>(path.expanded()));
      if (path.outcome() == v1::OUTCOME_FOUND) {
        row.cost_ratio.Add(optimal[trip] > 0 ? path.cost() / optimal[trip] : 1);
      }
    }
    return absl::OkStatus();
  }

  using Clock = std::chrono::steady_clock;

  const Client& client_;
  const CompareOptions& options_;
  const ProgressCallback& progress_;
  CompareResult result_;
  Random seeds_{options_.seed, /*stream=*/1};
  Clock::time_point started_ = Clock::now();
  int repeats_ = 0;
  double searched_ = 0;  // By each variant.
  double all_searches_ = 0;
};

}  // namespace

std::vector<Variant> CompareVariants() {
  return {{"astar"},
          {"dijkstra"},
          {"bfs"},
          {"greedy"},
          {"weighted-astar", {{"weight", "1.2"}}},
          {"weighted-astar", {{"weight", "2.5"}}},
          {"weighted-astar", {{"weight", "3.5"}}},
          {"astar-max-f"},
          {"astar-random-f"},
          {"auto"}};
}

absl::StatusOr<CompareResult> RunCompareStudy(const Client& client, const CompareOptions& options,
                                              const ProgressCallback& progress) {
  const absl::StatusOr<BoardPtr> board = ReadBoard(client, options.map);
  if (!board.ok()) return board.status();
  const absl::StatusOr<std::vector<Trip>> trips = ChooseTrips(client, **board, options);
  if (!trips.ok()) return trips.status();
  return Comparison(client, options, progress, *board).Run(*trips);
}

const CompareRow* RecommendAlgorithm(const std::vector<CompareRow>& rows, double detour) {
  constexpr double kRounding = 1e-9;
  const CompareRow* best = nullptr;
  for (const CompareRow& row : rows) {
    if (row.searches == 0 || row.cost_ratio.count() < row.searches) continue;
    if (row.cost_ratio.mean() > 1 + detour + kRounding) continue;
    if (best == nullptr || row.compute_us.mean() < best->compute_us.mean()) best = &row;
  }
  return best;
}

}  // namespace wayline::studies
