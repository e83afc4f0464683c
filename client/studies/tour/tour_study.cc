#include "client/studies/tour/tour_study.h"

#include <algorithm>
#include <span>
#include <utility>

#include "client/studies/common/random.h"

namespace wayline::studies {
namespace {

constexpr std::size_t kMostRunsAtOnce = 1024;

// Touring from every start takes time by the square of the number of coins.
std::size_t DefaultRuns(std::size_t coins) {
  constexpr std::size_t kMostCoinsForEveryStart = 1000;
  constexpr std::size_t kLegsInASample = 100'000;
  return coins <= kMostCoinsForEveryStart ? coins
                                          : std::max<std::size_t>(1, kLegsInASample / coins);
}

// The runs of one row that are under way. Each round, they send their next legs as one batch.
class TourRuns {
 public:
  TourRuns(const Board& board, const Pickups& coins, std::span<const Cell> starts, TourRow& row)
      : board_(&board), row_(&row) {
    if (!row.failure.ok()) return;
    for (const Cell start : starts) runs_.push_back({CoinTour(coins, start)});
    RetireFinished();
  }

  double coins_left() const {
    double left = 0;
    for (const Run& run : runs_) left += run.tour.coins().left();
    return left;
  }

  void AskForLegs(const Client& client, Flood& flood) {
    if (runs_.empty()) return;
    v1::Batch batch;
    v1::Group& group = *batch.add_groups() = TourGroup(*board_, row_->variant);
    for (const Run& run : runs_) AddPath(group, run.tour.position(), run.tour.NearestCoin(flood));
    pending_ = client.Submit(std::move(batch));
  }

  absl::Status WalkLegs() {
    const Results results = pending_.Take();
    for (std::size_t i = 0; i < results.size(); ++i) {
      const absl::StatusOr<std::vector<Cell>> leg = LegCells(*board_, results[i]);
      if (!leg.ok()) {
        *row_ = {.variant = row_->variant, .failure = leg.status()};
        runs_.clear();
        return RulesOutVariant(leg.status()) ? absl::OkStatus() : leg.status();
      }
      for (const Cell cell : std::span(*leg).subspan(1)) runs_[i].tour.StepTo(cell);
      runs_[i].compute_ns += results[i].compute_ns();
      runs_[i].expanded += results[i].path().expanded();
    }
    RetireFinished();
    return absl::OkStatus();
  }

 private:
  struct Run {
    CoinTour tour;
    std::uint64_t compute_ns = 0;
    std::uint64_t expanded = 0;
  };

  void RetireFinished() {
    for (const Run& run : runs_) {
      if (!run.tour.done()) continue;
      row_->moves.Add(static_cast<double>(run.tour.moves()));
      row_->compute_us.Add(static_cast<double>(run.compute_ns) / 1000);
      row_->expanded.Add(static_cast<double>(run.expanded));
    }
    std::erase_if(runs_, [](const Run& run) { return run.tour.done(); });
  }

  const Board* board_;
  TourRow* row_;
  std::vector<Run> runs_;
  PendingBatch pending_;
};

// Every row has a batch in flight, so the server searches for one while the game walks another.
absl::Status TourFrom(const Client& client, std::span<const Cell> starts, TourResult& result,
                      const ProgressCallback& progress) {
  const Pickups coins(*result.board, result.coins.inside);
  Flood flood(*result.board);
  std::vector<TourRuns> rows;
  rows.reserve(result.rows.size());
  for (TourRow& row : result.rows) {
    rows.emplace_back(*result.board, coins, starts, row).AskForLegs(client, flood);
  }
  const double all_coins = static_cast<double>(starts.size() * rows.size()) * coins.total();
  for (double left = all_coins; left > 0; progress(1 - left / all_coins)) {
    left = 0;
    for (TourRuns& runs : rows) {
      if (absl::Status status = runs.WalkLegs(); !status.ok()) return status;
      runs.AskForLegs(client, flood);
      left += runs.coins_left();
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TourResult> RunTourStudy(const Client& client, const TourOptions& options,
                                        const ProgressCallback& progress) {
  const absl::StatusOr<BoardPtr> board = ReadBoard(client, options.map);
  if (!board.ok()) return board.status();
  absl::StatusOr<RegionSplit> coins = FindCoins(**board, options.coins);
  if (!coins.ok()) return coins.status();

  const std::size_t runs = options.runs > 0 ? options.runs : DefaultRuns(coins->inside.size());
  const std::vector<Cell> starts = Random(options.seed).Sample(coins->inside, runs);
  TourResult result = {*board, *std::move(coins), static_cast<int>(starts.size())};
  for (const Variant& variant : options.variants) result.rows.push_back({variant});

  for (std::size_t first = 0; first < starts.size(); first += kMostRunsAtOnce) {
    const std::size_t count = std::min(kMostRunsAtOnce, starts.size() - first);
    const absl::Status status =
        TourFrom(client, std::span(starts).subspan(first, count), result, [&](double fraction) {
          progress((static_cast<double>(first) + fraction * static_cast<double>(count)) /
                   result.runs);
        });
    if (!status.ok()) return status;
  }
  return result;
}

}  // namespace wayline::studies
