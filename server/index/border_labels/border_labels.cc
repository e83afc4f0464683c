#include "server/index/border_labels/border_labels.h"

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "server/index/border_labels/label_costs.h"
#include "server/index/border_labels/label_lookup.h"
#include "server/index/border_labels/leaf_labelling.h"
#include "server/index/even_runs.h"
#include "server/index/indexes.h"
#include "server/index/overlay/overlay.h"

namespace wayline::server {
namespace overlay {
namespace {

// Labels grow faster than the map. Past this many open cells they would take minutes and gigabytes.
constexpr std::int64_t kMostOpenCells = 1'200'000;

template <typename Cost>
class BorderLabels : public Index {
 public:
  BorderLabels(const MapView& view, LeafLabelling<Cost> labelling)
      : labelling_(std::move(labelling)), charge_(MemoryUse::kDerived, BytesFor(view, labelling_)) {
    if (view.IsFlatSquare()) even_runs_.emplace(view);
  }

  static std::size_t BytesFor(const MapView& view, const LeafLabelling<Cost>& labelling) {
    return TablesOf(labelling.to_hubs) + TablesOf(labelling.from_hubs) +
           (view.IsFlatSquare() ? EvenRuns::BytesFor(view) : 0);
  }

  std::size_t bytes() const override { return charge_.bytes(); }

  bool FindRoute(const Problem& problem, std::span<const Cell> arrivals, SearchContext& context,
                 SearchResult& result) const override {
    return LookUpRoute(labelling_, problem, arrivals, context, result);
  }

  void FindCosts(const MapView& view, Budget& budget, CostTable& table) const override {
    LookUpCosts(labelling_, view, budget, table);
  }

  void Prefetch(const MapView& /*view*/, Cell start, Cell goal) const override {
    PrefetchEnds(labelling_, start, goal);
  }

  const EvenRuns* even_runs() const override { return even_runs_ ? &*even_runs_ : nullptr; }

 private:
  static std::size_t TablesOf(const SideLabels<Cost>& side) {
    return BytesOf(side.ways, side.first_way, side.first_hub, side.hubs, side.gates);
  }

  LeafLabelling<Cost> labelling_;
  std::optional<EvenRuns> even_runs_;
  MemoryCharge charge_;
};

template <typename Cost>
IndexPtr BuildLabelsOn(const MapView& view, const Indexes& below, BuildBudget& budget) {
  const std::shared_ptr<const Overlay<Cost>> overlay = below.Find<Overlay<Cost>>();
  if (!overlay) return nullptr;
  auto labelling = LeafLabelling<Cost>::Build(view, overlay->levels(), budget);
  if (!labelling || !budget.Fits(BorderLabels<Cost>::BytesFor(view, *labelling))) return nullptr;
  return std::make_shared<const BorderLabels<Cost>>(view, *std::move(labelling));
}

IndexPtr BuildBorderLabels(const MapView& view, const Indexes& below, BuildBudget& budget) {
  if (IndexPtr narrow = BuildLabelsOn<NarrowCost>(view, below, budget)) return narrow;
  return BuildLabelsOn<WideCost>(view, below, budget);
}

std::string_view ObjectToBorderLabels(const MapView& view, const Indexes& below) {
  const Tier* corners = below.Named("hub-labels");
  if (corners != nullptr && corners->index) return "hub-labels are quicker here";
  if (!below.Find<Overlay<NarrowCost>>() && !below.Find<Overlay<WideCost>>()) {
    return "there is no overlay to build them on";
  }
  const MapContent& content = *view.snapshot()->content;
  if (content.floors().cells() - content.BlockedCells() > kMostOpenCells) {
    return "the map has too many open cells";
  }
  return {};
}

}  // namespace
}  // namespace overlay

Accelerator BorderLabelsAccelerator() {
  return {.name = "border-labels",
          .follows = Follows::kNothing,
          .cpu_time = std::chrono::seconds(30),
          .objection = overlay::ObjectToBorderLabels,
          .build = overlay::BuildBorderLabels};
}

}  // namespace wayline::server
