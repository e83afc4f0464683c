#include "server/index/corner_labels/corner_tier.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "server/index/corner_labels/hub_labels.h"
#include "server/search/tracer.h"
#include "server/world/memory_budget.h"

namespace wayline::server {
namespace {

class CornerIndex final : public Index {
 public:
  explicit CornerIndex(std::unique_ptr<const HubLabels> labels)
      : labels_(std::move(labels)), charge_(MemoryUse::kDerived, labels_->bytes()) {}

  std::size_t bytes() const override { return charge_.bytes(); }

  bool FindRoute(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                 SearchResult& result) const override {
    if (!labels_->FindPath(problem.view.passability(), problem.start, arrivals,
                           context.workspace.Get<HubLabels::Scratch>(), result.path)) {
      return false;
    }
    if (problem.options.max_trace_events > 0) Trace(problem.options, result);
    return true;
  }

  void FindCosts(const MapView& view, Budget& budget, CostTable& table) const override {
    labels_->FindCosts(view, budget, table);
  }

  void Prefetch(const MapView& view, Cell start, Cell goal) const override {
    // A shorter trip is likely to be direct, and then it needs no labels.
    constexpr double kShortTrip = 32;
    if (SquaredDistance(start, goal) < kShortTrip * kShortTrip) return;
    for (const Cell end : {start, goal}) {
      __builtin_prefetch(view.open().Row(end.y) + end.x / 64);
      __builtin_prefetch(view.passability().columns().Row(end.x) + end.y / 64);
      labels_->Prefetch(end);
    }
  }

 private:
  // Labels make no search, so their trace shows the corners that each end looked up.
  void Trace(const PathOptions& options, SearchResult& result) const {
    const RecordingTracer tracer(result, options.max_trace_events);
    const auto record = [&](Cell end, TraceEvent opened, TraceEvent closed) {
      tracer.Record(end, opened);
      tracer.Record(end, closed);
      for (const Cell corner : labels_->CornersSeenFrom(end)) {
        if (corner != end) tracer.Record(corner, opened);
      }
    };
    record(result.path.front(), TraceEvent::kOpened, TraceEvent::kClosed);
    record(result.path.back(), TraceEvent::kOpenedBackward, TraceEvent::kClosedBackward);
  }

  std::unique_ptr<const HubLabels> labels_;
  MemoryCharge charge_;
};

std::string_view ObjectToCornerLabels(const MapView& view, const Indexes& /*below*/) {
  if (IsPlainGround(view)) return {};
  return view.uniform() ? "only for squares, with strict diagonals or none, and no links"
                        : "the terrains differ in cost";
}

IndexPtr BuildCornerLabels(const MapView& view, const Indexes& /*below*/, BuildBudget& budget) {
  auto labels = HubLabels::Build(view.open(), view.diagonal() != Diagonal::kNone, budget);
  return labels ? std::make_shared<CornerIndex>(std::move(labels)) : nullptr;
}

}  // namespace

bool SuitsJumpPoints(const MapView& view) {
  if (!IsPlainGround(view)) return false;
  constexpr int kRowsSampled = 61;  // A prime, so as not to keep step with a pattern of rooms.
  constexpr int kLeastCellsPerCorner = 16;
  const BitGrid& open = view.open();
  const int rows = std::min(kRowsSampled, open.height() - 1);
  std::int64_t cells = 0;
  std::int64_t corners = 0;
  for (int row = 0; row < rows; ++row) {
    const int y = row * (open.height() - 1) / rows;
    for (int word = 0; word < open.stride() - 1; ++word) {
      const std::uint64_t a = open.Row(y)[word];
      const std::uint64_t b = open.Row(y + 1)[word];
      const std::uint64_t c = a >> 1 | open.Row(y)[word + 1] << 63;
      const std::uint64_t d = b >> 1 | open.Row(y + 1)[word + 1] << 63;
      cells += std::popcount(a);
      // A corner is a square of four cells with just one wall.
      corners += std::popcount((a & b & (c ^ d)) | (c & d & (a ^ b)));
    }
  }
  return corners * kLeastCellsPerCorner <= cells;
}

Accelerator HubLabelsAccelerator() {
  return {.name = "hub-labels",
          .cpu_time = std::chrono::milliseconds(1800),
          .objection = ObjectToCornerLabels,
          .build = BuildCornerLabels,
          .turns_seldom = true};
}

}  // namespace wayline::server
