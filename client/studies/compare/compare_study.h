#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/common/served_board.h"
#include "client/studies/common/variant.h"
#include "client/studies/report/output.h"
#include "client/studies/report/progress.h"

namespace wayline::studies {

// The paper's algorithms, and `auto` to set them against.
std::vector<Variant> CompareVariants();

struct Trip {
  Cell start;
  Cell goal;
};

struct CompareOptions {
  std::string map;
  std::vector<Variant> variants = CompareVariants();
  v1::Profile profile;
  // The trips to make. If none are given, `pairs` random connected ones. If that is 0 too, the trip
  // from the map's one S to its one G, or 100 random ones if it has no such marks.
  std::vector<Trip> trips;
  int pairs = 0;
  // Searches of each trip, each with its own seed. 0 is as many as make 300 searches, at least 3.
  int repeats = 0;
  // No further trip or repeat is begun after this long.
  std::chrono::duration<double> time_limit = std::chrono::seconds(40);
  std::uint64_t seed = 1;
};

struct CompareRow {
  Variant variant;
  absl::Status failure;  // Why it cannot run on this map; then it has no samples.
  int searches = 0;
  Summary compute_us;  // A sample for each trip: the median of its repeats.
  Summary expanded;    // A sample for each search.
  Summary cost_ratio;  // A sample for each search that arrived: its cost over the optimum.
  std::vector<Cell> first_route;
};

struct CompareResult {
  BoardPtr board;
  std::vector<Trip> trips;  // Those that were made.
  bool out_of_time = false;
  std::vector<CompareRow> rows;
};

absl::StatusOr<CompareResult> RunCompareStudy(const Client& client, const CompareOptions& options,
                                              const ProgressCallback& progress);

// The fastest row that always arrived, with a mean cost at most 1 + `detour` times the optimum.
// Null if there is none.
const CompareRow* RecommendAlgorithm(const std::vector<CompareRow>& rows, double detour);

Report ReportCompare(const CompareResult& result, double detour);

}  // namespace wayline::studies
