#include "server/algorithms/mesh/portal_search.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/algorithms/mesh/estimate.h"
#include "server/algorithms/mesh/open_list.h"

namespace wayline::server {
namespace {

constexpr std::uint32_t kNoCrossing = UINT32_MAX;

// A start, a point on an edge, or the end of a hop.
struct Crossing {
  Point2 at;
  double cost = HUGE_VAL;
  double estimate = 0;
  std::uint32_t parent = kNoCrossing;
  PolygonId onward = kNoPolygon;
  EdgeId edge = kNoEdge;  // As `onward` has it.
  const MeshHop* hop = nullptr;
};

struct QueuedCrossing {
  double priority;
  std::uint32_t crossing;
};

struct PortalScratch {
  std::size_t bytes() const { return open.bytes() + BytesOf(crossings) + firsts.capacity() * 9; }
  void Trim() {
    open.Trim();
    TrimList(crossings);
    firsts.clear();
  }

  OpenList<QueuedCrossing> open;
  std::vector<Crossing> crossings;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> firsts;  // Crossings, by edge, polygon or hop.
};

class PortalSearch {
 public:
  PortalSearch(const MeshTrip& trip, Crossings crossings, SearchContext& context)
      : trip_(trip),
        plan_(trip.plan),
        estimate_(trip),
        spread_(crossings == Crossings::kSpread),
        estimate_scale_(spread_ ? trip.view.cheapest_cost() : kDetoursEstimateScale),
        budget_(context.budget),
        scratch_(context.workspace.Get<PortalScratch>()),
        crossings_(scratch_.crossings) {
    scratch_.open.Clear();
    scratch_.firsts.clear();
    crossings_.clear();
  }

  std::optional<Corridor> Run() {
    for (const MeshEnd& start : trip_.starts) {
      Add(start.inside);
      Reach(crossings_.size() - 1, 0, kNoCrossing, start.spot.polygon, kNoEdge);
    }
    while (!scratch_.open.empty() && scratch_.open.top().priority < cheapest_) {
      const QueuedCrossing next = scratch_.open.Pop();
      const Crossing from = crossings_[next.crossing];
      if (next.priority != from.cost + from.estimate) continue;
      const std::size_t edges = plan_.EndEdge(from.onward) - plan_.FirstEdge(from.onward);
      if (!budget_.Expand() || !budget_.Work(edges / 2)) return std::nullopt;
      Expand(next.crossing, from);
    }
    if (target_ == nullptr) return std::nullopt;
    return Trace();
  }

 private:
  static constexpr double kDetoursEstimateScale = 0.999;
  static constexpr int kSpreadSteps = 4;
  static constexpr std::uint32_t kFirstHopKey = 1U << 31;

  double PriceOf(PolygonId polygon) const {
    return trip_.view.CostOf(trip_.view.mesh()[polygon].terrain);
  }

  void Add(Point2 at, const MeshHop* hop = nullptr) {
    crossings_.push_back({.at = at, .estimate = estimate_scale_ * estimate_.From(at), .hop = hop});
  }

  void Reach(std::uint32_t id, double cost, std::uint32_t parent, PolygonId onward, EdgeId edge) {
    Crossing& crossing = crossings_[id];
    if (cost >= crossing.cost) return;
    crossing = {crossing.at, cost, crossing.estimate, parent, onward, edge, crossing.hop};
    scratch_.open.Push({cost + crossing.estimate, id});
  }

  // The first crossing under a key. `add` makes them if there is none.
  template <typename AddCrossings>
  std::uint32_t FirstUnder(std::uint32_t key, AddCrossings add) {
    const auto [entry, added] = scratch_.firsts.try_emplace(key, crossings_.size());
    if (added) add();
    return entry->second;
  }

  void Expand(std::uint32_t id, const Crossing& from) {
    const double price = PriceOf(from.onward);
    const auto cost_to = [&](Point2 point) { return from.cost + price * Distance(from.at, point); };
    for (const MeshTarget& target : trip_.TargetsIn(from.onward)) {
      const double cost = cost_to(target.NearestTo(plan_, from.at));
      if (cost >= cheapest_) continue;
      cheapest_ = cost;
      target_ = &target;
      last_ = id;
    }
    for (const MeshHop& hop : trip_.view.HopsFrom(from.onward)) {
      const std::uint32_t key = kFirstHopKey + (&hop - trip_.view.hops().data());
      const std::uint32_t to = FirstUnder(key, [&] { Add(plan_.Inside(hop.to), &hop); });
      Reach(to, cost_to(hop.from.at()) + hop.cost, id, hop.to.polygon, kNoEdge);
    }
    for (EdgeId edge = plan_.FirstEdge(from.onward); edge < plan_.EndEdge(from.onward); ++edge) {
      const EdgeId twin = plan_.edge(edge).twin;
      if (twin == kNoEdge || (!spread_ && edge == from.edge)) continue;
      const PolygonId onward = plan_.edge(twin).polygon;
      // A dead end is worth entering for its cheaper ground.
      if (!estimate_.MayLeadOn(twin) && (!spread_ || PriceOf(onward) >= price)) continue;
      const std::uint32_t first = FirstUnder(spread_ ? std::min(edge, twin) : onward, [&] {
        const Portal portal = {plan_.StartOf(edge), plan_.StartOf(twin)};
        if (!spread_) return Add(portal.PointAt(0.5));
        for (int step = 0; step <= kSpreadSteps; ++step)
          Add(portal.PointAt(1.0 * step / kSpreadSteps));
      });
      for (std::uint32_t to = first; to <= first + (spread_ ? kSpreadSteps : 0); ++to) {
        Reach(to, cost_to(crossings_[to].at), id, onward, twin);
      }
    }
  }

  Corridor Trace() const {
    Corridor corridor = {.target = target_};
    std::vector<Portal>& portals = corridor.portals;
    portals.push_back(
        Portal::At(target_->NearestTo(plan_, crossings_[last_].at), target_->spot.polygon));
    for (std::uint32_t id = last_; id != kNoCrossing; id = crossings_[id].parent) {
      const Crossing& crossing = crossings_[id];
      if (crossing.edge != kNoEdge) {
        const Point2 right = plan_.StartOf(plan_.edge(crossing.edge).twin);
        const Point2 left = plan_.StartOf(crossing.edge);
        portals.push_back({right, left, NearestShare(right, left, crossing.at), crossing.onward});
        continue;
      }
      portals.push_back(Portal::At(crossing.at, crossing.onward));
      if (const MeshHop* hop = crossing.hop) {
        portals.push_back(Portal::At(plan_.Inside(hop->from), hop->from.polygon));
        portals.back().hop = hop;
      } else {
        corridor.start = &trip_.starts[id];
      }
    }
    std::ranges::reverse(portals);
    return corridor;
  }

  const MeshTrip& trip_;
  const Floorplan& plan_;
  const MeshEstimate estimate_;
  const bool spread_;
  const double estimate_scale_;
  Budget& budget_;
  PortalScratch& scratch_;
  std::vector<Crossing>& crossings_;  // The starts come first.

  double cheapest_ = HUGE_VAL;
  const MeshTarget* target_ = nullptr;
  std::uint32_t last_ = kNoCrossing;
};

}  // namespace

std::optional<Corridor> SearchPortals(const MeshTrip& trip, Crossings crossings,
                                      SearchContext& context) {
  return PortalSearch(trip, crossings, context).Run();
}

}  // namespace wayline::server
