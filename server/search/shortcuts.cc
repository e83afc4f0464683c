#include "server/search/shortcuts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "server/search/heuristic.h"

namespace wayline::server {
namespace {

// A hop as a point in four dimensions: x and y of one end on the chart, and then of the other.
struct Shortcut {
  std::array<int, 4> at;
  double price;
};

// Some shortcuts, and the least and the greatest of each of their coordinates.
struct Cluster {
  explicit Cluster(std::span<Shortcut> shortcuts)
      : members(shortcuts), low(shortcuts[0].at), high(low), price(shortcuts[0].price) {
    for (const Shortcut& shortcut : shortcuts) {
      price = std::min(price, shortcut.price);
      for (int axis = 0; axis < 4; ++axis) {
        low[axis] = std::min(low[axis], shortcut.at[axis]);
        high[axis] = std::max(high[axis], shortcut.at[axis]);
      }
    }
    for (int axis = 1; axis < 4; ++axis) {
      if (high[axis] - low[axis] > width()) widest = axis;
    }
  }

  int width() const { return high[widest] - low[widest]; }

  std::span<Shortcut> members;
  std::array<int, 4> low;
  std::array<int, 4> high;
  double price;
  int widest = 0;
};

// Halves the widest cluster, again and again, until there are enough or each is a point.
std::vector<Cluster> Gather(std::span<Shortcut> shortcuts) {
  if (shortcuts.empty()) return {};
  std::vector<Cluster> clusters = {Cluster(shortcuts)};
  while (clusters.size() < Shortcuts::kMaxBundles) {
    Cluster& cluster = *std::ranges::max_element(clusters, {}, &Cluster::width);
    if (cluster.width() == 0) break;
    const int axis = cluster.widest;
    const int middle = cluster.low[axis] + cluster.width() / 2;
    const std::span<Shortcut> members = cluster.members;
    const auto upper = std::partition(members.begin(), members.end(),
                                      [&](const Shortcut& one) { return one.at[axis] <= middle; });
    cluster = Cluster(members.first(upper - members.begin()));
    clusters.emplace_back(members.subspan(upper - members.begin()));
  }
  return clusters;
}

}  // namespace

std::shared_ptr<const Shortcuts> Shortcuts::Of(const MapView& view, Chart::Stacking stacking) {
  const std::string key = fmt::format("s{}:{}:{}", static_cast<int>(stacking), view.cheapest_cost(),
                                      view.movement_key());
  return view.snapshot()->content->derived().GetOrBuild<Shortcuts>(
      key, [&](const Shortcuts* earlier) {
        return earlier != nullptr && earlier->hops_.lock() == view.shared_hops()
                   ? std::make_shared<const Shortcuts>(*earlier)
                   : std::make_shared<const Shortcuts>(view, Chart(view, stacking));
      });
}

Shortcuts::Shortcuts(const MapView& view, const Chart& chart) : hops_(view.shared_hops()) {
  // What the tightest heuristic does not overestimate, no admissible one does.
  const Metric walk(TightestHeuristic(view.diagonal()), view);
  std::vector<Shortcut> shortcuts;
  for (const Hop& hop : view.hops().all()) {
    const Cell from = chart.PointOf(hop.from);
    const Cell to = chart.PointOf(hop.to);
    const double price = ToPrice(hop.cost);
    if (price < walk.Between(from, to)) shortcuts.push_back({{from.x, from.y, to.x, to.y}, price});
  }
  for (const Cluster& cluster : Gather(shortcuts)) {
    const auto box = [&](int x, int y) {
      return Box{{cluster.low[x], cluster.low[y]}, {cluster.high[x], cluster.high[y]}};
    };
    bundles_.push_back({box(0, 1), box(2, 3), cluster.price});
  }
}

}  // namespace wayline::server
