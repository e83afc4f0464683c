#include "server/index/overlay/overlay.h"

#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "server/index/corner_labels/corner_tier.h"
#include "server/index/overlay/route_search.h"

namespace wayline::server {
namespace overlay {
namespace {

// A leaf takes about 50 µs to build, and as long again for its landmarks.
constexpr std::size_t kMostLeavesWhileAQueryWaits = 12;
// Past this share of the leaves, a new build costs little more and gets fresh landmarks.
constexpr std::size_t kLeavesForEachRepaired = 4;

}  // namespace

template <typename Cost>
std::shared_ptr<const Overlay<Cost>> Overlay<Cost>::Build(const MapView& view,
                                                          BuildBudget& budget) {
  const std::optional<CostScale<Cost>> scale = CostScale<Cost>::For(view);
  if (!scale) return nullptr;
  std::optional<TileLevels<Cost>> levels = TileLevels<Cost>::Build(view, *scale, budget);
  if (!levels || !budget.Fits(levels->bytes() + Landmarks<Cost>::BytesFor(*levels))) return nullptr;
  std::optional<Landmarks<Cost>> landmarks = Landmarks<Cost>::Build(view, *levels, budget);
  if (!landmarks || !levels->BuildUpperTiles(budget, landmarks->bytes())) return nullptr;
  return std::make_shared<const Overlay>(*std::move(levels), *std::move(landmarks));
}

template <typename Cost>
bool Overlay<Cost>::FindRoute(const Problem& problem, std::span<const Cell> arrivals,
                              SearchContext& context, SearchResult& result) const {
  return SearchRoute(levels_, landmarks_, problem, arrivals, context, result);
}

template <typename Cost>
std::shared_ptr<Overlay<Cost>> Overlay<Cost>::Follow(const MapView& view,
                                                     std::size_t most_leaves) const {
  auto next = std::make_shared<Overlay>(levels_, landmarks_);
  const std::optional<std::vector<Cell>> changed = next->levels_.Update(view, most_leaves);
  if (!changed) return nullptr;
  if (!changed->empty()) next->landmarks_.Follow(view, levels_, next->levels_, *changed);
  return next;
}

template <typename Cost>
IndexPtr Overlay<Cost>::Update(const MapView& view) const {
  return Follow(view, kMostLeavesWhileAQueryWaits);
}

template <typename Cost>
IndexPtr Overlay<Cost>::Repair(const MapView& view, BuildBudget& budget) const {
  const std::shared_ptr<Overlay> next =
      Follow(view, kMostLeavesWhileAQueryWaits + levels_.leaves().size() / kLeavesForEachRepaired);
  if (!next || !next->landmarks_.Settle(view, next->levels_, budget) ||
      !next->levels_.BuildUpperTiles(budget, next->landmarks_.bytes())) {
    return nullptr;
  }
  return next;
}

template class Overlay<NarrowCost>;
template class Overlay<WideCost>;

}  // namespace overlay

Accelerator OverlayAccelerator() {
  return {.name = "overlay",
          .follows = Follows::kEdits,
          .cpu_time = std::chrono::seconds(10),
          .objection = [](const MapView& view, const Indexes&) -> std::string_view {
            return SuitsJumpPoints(view) ? "jps is quicker here" : "";
          },
          .build = [](const MapView& view, const Indexes&, BuildBudget& budget) -> IndexPtr {
            if (IndexPtr narrow = overlay::Overlay<overlay::NarrowCost>::Build(view, budget)) {
              return narrow;
            }
            return overlay::Overlay<overlay::WideCost>::Build(view, budget);
          }};
}

}  // namespace wayline::server
