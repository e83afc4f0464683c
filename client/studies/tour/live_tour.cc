#include "client/studies/tour/live_tour.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wayline::studies {
namespace {

constexpr std::uint32_t kMostTraceEvents = 50'000;

absl::StatusOr<bool> CanTrace(const Client& client, const std::string& name) {
  const absl::StatusOr<std::vector<v1::Algorithm>> algorithms = client.ListAlgorithms();
  if (!algorithms.ok()) return algorithms.status();
  const auto algorithm = std::ranges::find(*algorithms, name, &v1::Algorithm::name);
  return algorithm != algorithms->end() && std::ranges::count(algorithm->supports(), "trace") > 0;
}

}  // namespace

absl::StatusOr<LiveTour> LiveTour::Create(const Client& client, const Options& options) {
  const absl::StatusOr<BoardPtr> board = ReadBoard(client, options.map);
  if (!board.ok()) return board.status();
  absl::StatusOr<RegionSplit> coins = FindCoins(**board, options.coins);
  if (!coins.ok()) return coins.status();
  const Cell start = options.start.value_or(coins->inside.front());
  Flood flood(**board);
  if (std::ranges::count(flood.Region(coins->inside.front()), start) == 0) {
    return absl::InvalidArgumentError(
        fmt::format("the coins cannot be reached from {},{}", start.x, start.y));
  }
  const absl::StatusOr<bool> can_trace = CanTrace(client, options.variant.algorithm);
  if (!can_trace.ok()) return can_trace.status();
  v1::Group group = TourGroup(**board, options.variant);
  if (*can_trace) group.mutable_options()->set_max_trace_events(kMostTraceEvents);
  return LiveTour(client, *board, std::move(group), *std::move(coins), start);
}

LiveTour::LiveTour(Client client, BoardPtr board, v1::Group group, RegionSplit coins, Cell start)
    : client_(std::move(client)),
      board_(std::move(board)),
      group_(std::move(group)),
      flood_(*board_),
      tour_(Pickups(*board_, std::move(coins.inside)), start),
      unreachable_(std::move(coins.outside)),
      target_(start),
      leg_{start} {}

absl::Status LiveTour::Step() {
  if (pending_) {
    if (!pending_->Ready()) return absl::OkStatus();
    const Results results = pending_->Take();
    pending_.reset();
    return TakeLeg(results.front());
  }
  if (path().size() > 1) {
    tour_.StepTo(leg_[++walked_]);
  } else if (!tour_.done()) {
    target_ = tour_.NearestCoin(flood_);
    v1::Batch batch;
    AddPath(*batch.add_groups() = group_, tour_.position(), target_);
    pending_ = client_.Submit(std::move(batch));
  }
  return absl::OkStatus();
}

absl::Status LiveTour::TakeLeg(const v1::Result& result) {
  absl::StatusOr<std::vector<Cell>> leg = LegCells(*board_, result);
  if (!leg.ok()) return leg.status();
  leg_ = *std::move(leg);
  walked_ = 0;
  explored_.clear();
  const v1::Trace& trace = result.path().trace();
  const std::vector<Cell> cells = UnpackCells(trace.xy());
  for (int i = 0; i < std::min<int>(trace.events_size(), std::ssize(cells)); ++i) {
    const v1::TraceEvent event = trace.events(i);
    if (event == v1::TRACE_EVENT_CLOSED || event == v1::TRACE_EVENT_CLOSED_BACKWARD) {
      explored_.push_back(cells[i]);
    }
  }
  return absl::OkStatus();
}

}  // namespace wayline::studies
