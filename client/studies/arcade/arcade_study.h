#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/arcade/player.h"
#include "client/studies/report/output.h"
#include "client/studies/report/progress.h"

namespace wayline::studies {

struct ArcadeOptions {
  int games = 200;  // For each player type and period.
  std::vector<double> ghost_periods_s = {0.1, 0.2, 0.3, 0.4};
  // A game still going after this long is not won. 0 is two seconds an apple, and at least 60.
  double time_limit_s = 0;
  std::uint64_t seed = 1;
};

struct ArcadeRow {
  double win_rate() const { return static_cast<double>(wins) / static_cast<double>(games); }

  PlayerType player;
  double ghost_period_s = 0;
  std::int64_t games = 0;
  std::int64_t wins = 0;
  std::int64_t timeouts = 0;
  Summary seconds;
  Summary score;
};

// A row for each player type, and within it each period in ascending order. Game N has the same
// seed in every row.
absl::StatusOr<std::vector<ArcadeRow>> RunArcadeStudy(const Client& client, const LevelPtr& level,
                                                      const ArcadeOptions& options,
                                                      const ProgressCallback& progress);

// The shortest period at which the win rate is `wanted`, interpolated between those of one player's
// rows. None if the rate is never met in their range.
std::optional<double> PeriodForWinRate(std::span<const ArcadeRow> rows, double wanted);

Report ReportArcade(const Level& level, std::span<const ArcadeRow> rows, double wanted_win_rate);

}  // namespace wayline::studies
