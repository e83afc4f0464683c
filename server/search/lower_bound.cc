#include "server/search/lower_bound.h"

#include <cmath>
#include <utility>

#include "server/search/shortcuts.h"

namespace wayline::server {
namespace {

int WholeRoot(double square) { return static_cast<int>(std::sqrt(square)); }

}  // namespace

LowerBound::LowerBound(const MapView& view, Heuristic heuristic, std::span<const Cell> targets,
                       const Ruler& ruler, double range, Side side)
    : ruler_(ruler), metric_(heuristic, view), apart_(ruler.chart(), targets) {
  if (heuristic == Heuristic::kZero) return;
  if (range > 0) {
    const double squared_reach = SquaredReach(range);
    const int reach = WholeRoot(squared_reach);
    within_range_ = metric_.Along(reach + ruler.hex_extent());
    for (int dy = 1; dy <= reach && !view.lattice().hex(); ++dy) {
      within_range_ = std::max(within_range_, metric_(WholeRoot(squared_reach - dy * dy), dy));
    }
  }
  if (!view.has_links()) return;
  AddGates(view, Chart::Stacking::kApart, side, apart_);
  if (view.floors().count() == 1) return;
  overlaid_.emplace(Chart(view, Chart::Stacking::kOverlaid), targets);
  AddGates(view, Chart::Stacking::kOverlaid, side, *overlaid_);
}

// Dijkstra's search over the bundles, outward from the targets.
void LowerBound::AddGates(const MapView& view, Chart::Stacking stacking, Side side,
                          World& world) const {
  struct Candidate {
    Shortcuts::Bundle bundle;
    double onward;
  };
  std::vector<Candidate> waiting;
  const auto shortcuts = Shortcuts::Of(view, stacking);
  for (Shortcuts::Bundle bundle : shortcuts->bundles()) {
    if (side == Side::kBackward) std::swap(bundle.from, bundle.to);
    waiting.push_back({bundle, bundle.price + OnFoot(world, bundle.to)});
  }
  while (!waiting.empty()) {
    std::swap(*std::ranges::min_element(waiting, {}, &Candidate::onward), waiting.back());
    const Gate gate = {waiting.back().bundle.from, waiting.back().onward};
    waiting.pop_back();
    // A gate is of no use if walking is as good from every point of its entrance.
    const double across = metric_.Between(gate.entrance.low, gate.entrance.high);
    if (gate.onward >= OnFoot(world, gate.entrance) + across) continue;
    world.gates.push_back(gate);
    for (auto& [bundle, onward] : waiting) {
      onward = std::min(onward,
                        bundle.price + MeasureGap(bundle.to, gate.entrance, metric_) + gate.onward);
    }
  }
}

}  // namespace wayline::server
