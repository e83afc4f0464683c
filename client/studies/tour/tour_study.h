#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/common/served_board.h"
#include "client/studies/report/output.h"
#include "client/studies/report/progress.h"
#include "client/studies/tour/coin_tour.h"

namespace wayline::studies {

struct TourOptions {
  std::string map;
  std::string coins = ".";
  std::vector<Variant> variants = TourVariants();
  // How many coins to start from, drawn by the seed. 0 is all, or a sample if there are over 1,000.
  int runs = 0;
  std::uint64_t seed = 1;
};

struct TourRow {
  Variant variant;
  absl::Status failure;  // Why it could not tour this map; then it has no samples.
  // A sample for each run.
  Summary moves;
  Summary compute_us;
  Summary expanded;
};

struct TourResult {
  BoardPtr board;
  RegionSplit coins;
  int runs = 0;
  std::vector<TourRow> rows;
};

// Plays the coin tour from each start with each variant. All runs advance together, a leg a round.
absl::StatusOr<TourResult> RunTourStudy(const Client& client, const TourOptions& options,
                                        const ProgressCallback& progress);

Report ReportTour(const TourResult& result);

}  // namespace wayline::studies
