#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "server/search/cell_tree.h"
#include "server/search/heuristic.h"
#include "server/search/ruler.h"
#include "server/search/side.h"

namespace wayline::server {

// Estimates the cost between a position and the nearest of some targets, links included. It is
// consistent if its heuristic is, however cheap the links are.
//
// The estimate is the exact cost in an easier world, which has no walls, only the cheapest terrain,
// and in place of links the bundles of shortcuts.h. On several floors it is the greater of two
// such costs. With the floors apart it knows that the way leads by the stairs, which helps while
// there are few. With the floors overlaid stairs are no shortcuts, which helps when there are many.
class LowerBound {
 public:
  // Reaching a target means coming within `range` of it, as `ruler` measures. A backward bound is
  // on the way from the targets to a position. The view must outlive this.
  LowerBound(const MapView& view, Heuristic heuristic, std::span<const Cell> targets,
             const Ruler& ruler, double range = 0, Side side = Side::kForward);

  double operator()(Cell position) const {
    const double estimate = Estimate(apart_, position);
    return overlaid_ ? std::max(estimate, Estimate(*overlaid_, position)) : estimate;
  }

  const Metric& metric() const { return metric_; }
  // The targets, on the ruler's chart.
  const CellTree& targets() const { return apart_.targets; }

 private:
  // Where a bundle is entered, and the estimate from there by way of it.
  struct Gate {
    Box entrance;
    double onward = 0;
  };
  struct World {
    World(const Chart& laid_out, std::span<const Cell> cells)
        : chart(laid_out), targets(laid_out, cells) {}

    Chart chart;
    CellTree targets;
    std::vector<Gate> gates;  // The lowest `onward` first.
  };

  void AddGates(const MapView& view, Chart::Stacking stacking, Side side, World& world) const;

  double OnFoot(const World& world, const Box& from) const {
    return std::max(0.0, world.targets.Least(ruler_.Widened(from), metric_) - within_range_);
  }
  double Estimate(const World& world, Cell position) const {
    const Box here = Box::Of(world.chart.PointOf(position));
    double least = OnFoot(world, here);
    for (const Gate& gate : world.gates) {
      if (gate.onward >= least) break;
      least = std::min(least, MeasureGap(here, gate.entrance, metric_) + gate.onward);
    }
    return least;
  }

  Ruler ruler_;
  Metric metric_;
  double within_range_ = 0;  // The most that the metric gives for a position that has arrived.
  World apart_;
  std::optional<World> overlaid_;
};

}  // namespace wayline::server
