#include "server/index/mesh_labels/mesh_labels.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "server/index/indexes.h"

namespace wayline::server {
namespace {

// A zone that holds one of a query's ends.
struct HoldingZone {
  const MeshEnd* end;
  double distance;
  std::uint32_t first_entry;
  std::uint32_t end_entry;
};

struct HubLength {
  std::uint32_t hub;
  double length;
};

struct MeshLookupScratch {
  std::size_t bytes() const {
    return BytesOf(by_hub, near_starts, near_goals, cones, stops, merged);
  }
  void Trim() {
    TrimList(near_goals);
    TrimList(merged);
  }

  std::vector<double> by_hub;  // Infinite between queries.
  std::vector<HoldingZone> near_starts;
  std::vector<HoldingZone> near_goals;
  std::vector<Cone> cones;
  std::vector<StopId> stops;
  std::vector<HubLength> merged;
};

// Follows only the cones that hold one point.
struct LineOfSight {
  void SeeWhole(PolygonId /*polygon*/) {}
  void SeeCorner(EdgeId /*wedge*/) {}
  void SeeCone(const Cone& cone) {
    if (eye.Holds(plan, cone.sides, target)) cones.push_back(cone);
  }

  const Floorplan& plan;
  Eye eye;
  Point2 target;
  std::vector<Cone>& cones;
};

IndexPtr BuildMeshLabels(const MeshView& view, BuildBudget& budget) {
  std::shared_ptr<const Floorplan> plan = Floorplan::Of(view);
  StopGraph graph;
  std::optional<SightTable> sights = SightTable::Build(view, *plan, budget, graph);
  if (!sights) return nullptr;
  std::optional<ZoneLabelling> labelling = ZoneLabelling::Build(graph, sights->bytes(), budget);
  if (!labelling) return nullptr;
  auto labels = std::make_shared<const MeshLabels>(view, std::move(plan), *std::move(sights),
                                                   *std::move(labelling));
  return budget.Fits(labels->bytes()) ? labels : nullptr;
}

}  // namespace

class MeshLabels::Lookup {
 public:
  Lookup(const MeshLabels& labels, SearchContext& context)
      : labels_(labels),
        to_hubs_(labels.labelling_.to_hubs()),
        from_hubs_(labels.labelling_.from_hubs()),
        budget_(context.budget),
        scratch_(context.workspace.Get<MeshLookupScratch>()) {
    if (scratch_.by_hub.size() < labels.stops_) scratch_.by_hub.resize(labels.stops_, HUGE_VAL);
  }

  const MeshEnd* FindShortest(const MeshView& view, std::span<const MeshEnd> starts,
                              std::span<const MeshEnd> goals, MeshRoute& route) {
    double shortest = HUGE_VAL;
    const MeshEnd* from = nullptr;
    const MeshEnd* to = nullptr;
    bool any_hidden = false;
    for (const MeshEnd& start : starts) {
      for (const MeshEnd& goal : goals) {
        const double length = Distance(start.inside, goal.inside);
        if (length >= shortest) continue;
        if (!Sees(start, goal)) {
          any_hidden = true;
          continue;
        }
        shortest = length;
        from = &start;
        to = &goal;
      }
    }
    scratch_.stops.clear();
    if (any_hidden || view.has_links()) {
      if (!FindZones(starts, to_hubs_, scratch_.near_starts) ||
          !FindZones(goals, from_hubs_, scratch_.near_goals)) {
        return nullptr;
      }
      MeetAtHub(shortest, from, to);
    }
    if (to == nullptr) return nullptr;
    route.WalkTo(from->spot);
    for (const StopId stop : scratch_.stops) {
      if (stop < labels_.corners_.size()) {
        route.WalkTo(labels_.corners_[stop]);
      } else {
        route.Take(view.hops()[stop - labels_.corners_.size()]);
      }
    }
    route.WalkTo(to->spot);
    return to;
  }

  void FindLengths(std::span<const MeshEnd> starts, std::span<const MeshEnd> goals,
                   std::size_t columns, std::span<double> lengths) {
    // Each goal's labels are merged once, so that a pair takes one pass over a short list.
    std::vector<std::size_t> first_merged = {0};
    scratch_.merged.clear();
    for (const MeshEnd& goal : goals) {
      if (!FindZones({&goal, 1}, from_hubs_, scratch_.near_goals)) return;
      Merge(scratch_.near_goals);
      first_merged.push_back(scratch_.merged.size());
    }
    for (const MeshEnd& start : starts) {
      if (!FindZones({&start, 1}, to_hubs_, scratch_.near_starts)) return;
      const auto length_to = [&](std::size_t goal) -> double& {
        return lengths[start.index * columns + goals[goal].index];
      };
      Spread(to_hubs_, scratch_.near_starts);
      for (std::size_t goal = 0; goal < goals.size(); ++goal) {
        double length = length_to(goal);
        for (std::size_t i = first_merged[goal]; i < first_merged[goal + 1]; ++i) {
          const HubLength& entry = scratch_.merged[i];
          length = std::min(length, scratch_.by_hub[entry.hub] + entry.length);
        }
        length_to(goal) = length;
      }
      Wipe(to_hubs_, scratch_.near_starts);
      for (std::size_t goal = 0; goal < goals.size(); ++goal) {
        const double straight = Distance(start.inside, goals[goal].inside);
        if (straight < length_to(goal) && Sees(start, goals[goal])) length_to(goal) = straight;
      }
      if (!budget_.Work(goals.size())) return;
    }
  }

 private:
  bool Sees(const MeshEnd& start, const MeshEnd& goal) {
    if (start.spot.polygon == goal.spot.polygon) return true;
    const Floorplan& plan = labels_.plan();
    LineOfSight line = {plan, {start.inside}, goal.inside, scratch_.cones};
    line.cones.clear();
    line.eye.LookAround(plan, start.spot.polygon, line);
    while (!line.cones.empty() && budget_.Work()) {
      const Cone cone = line.cones.back();
      line.cones.pop_back();
      if (plan.edge(cone.edge).polygon == goal.spot.polygon) return true;
      line.eye.LookThrough(plan, cone, line);
    }
    return false;
  }

  bool FindZones(std::span<const MeshEnd> ends, const ZoneLabels& labels,
                 std::vector<HoldingZone>& zones) {
    zones.clear();
    for (const MeshEnd& end : ends) {
      const std::size_t before = zones.size();
      labels_.sights_.ForEachZoneAt(
          end.spot.polygon, end.inside, [&](ZoneId zone, double distance) {
            const std::uint32_t first = labels.first_entry[zone];
            __builtin_prefetch(labels.hubs.data() + first);
            __builtin_prefetch(labels.lengths.data() + first);
            zones.push_back({&end, distance, first, labels.first_entry[zone + 1]});
          });
      if (!budget_.Work(1 + zones.size() - before)) return false;
    }
    return true;
  }

  // Between these two nothing may fail or return, since `by_hub` must be left clean.
  void Spread(const ZoneLabels& labels, std::span<const HoldingZone> zones) {
    double* const by_hub = scratch_.by_hub.data();
    for (const HoldingZone zone : zones) {
      for (std::uint32_t i = zone.first_entry; i < zone.end_entry; ++i) {
        double& length = by_hub[labels.hubs[i]];
        length = std::min(length, zone.distance + labels.lengths[i]);
      }
    }
  }
  void Wipe(const ZoneLabels& labels, std::span<const HoldingZone> zones) {
    double* const by_hub = scratch_.by_hub.data();
    constexpr std::size_t kHubsFilledInTheTimeOfAZone = 100;
    if (labels_.stops_ < kHubsFilledInTheTimeOfAZone * zones.size()) {
      return std::fill(by_hub, by_hub + labels_.stops_, HUGE_VAL);
    }
    for (const HoldingZone zone : zones) {
      for (std::uint32_t i = zone.first_entry; i < zone.end_entry; ++i) {
        by_hub[labels.hubs[i]] = HUGE_VAL;
      }
    }
  }

  void Merge(std::span<const HoldingZone> zones) {
    std::vector<HubLength>& merged = scratch_.merged;
    // Room is made first, so that nothing can fail while `by_hub` is in use.
    if (merged.capacity() < merged.size() + labels_.stops_) {
      merged.reserve(2 * merged.size() + labels_.stops_);
    }
    Spread(from_hubs_, zones);
    for (const HoldingZone& zone : zones) {
      for (std::uint32_t i = zone.first_entry; i < zone.end_entry; ++i) {
        const double length = std::exchange(scratch_.by_hub[from_hubs_.hubs[i]], HUGE_VAL);
        if (length != HUGE_VAL) merged.push_back({from_hubs_.hubs[i], length});
      }
    }
  }

  // If a route through a hub beats `shortest`, gives its ends and lists its stops.
  void MeetAtHub(double shortest, const MeshEnd*& from, const MeshEnd*& to) {
    const MeshEnd* goal = nullptr;
    std::uint32_t goal_entry = 0;
    Spread(to_hubs_, scratch_.near_starts);
    const double* const by_hub = scratch_.by_hub.data();
    for (const HoldingZone zone : scratch_.near_goals) {
      for (std::uint32_t i = zone.first_entry; i < zone.end_entry; ++i) {
        const double length = by_hub[from_hubs_.hubs[i]] + from_hubs_.lengths[i] + zone.distance;
        if (length < shortest) [[unlikely]] {
          shortest = length;
          goal = zone.end;
          goal_entry = i;
        }
      }
    }
    Wipe(to_hubs_, scratch_.near_starts);
    if (goal == nullptr) return;

    const std::uint32_t hub = from_hubs_.hubs[goal_entry];
    const auto hubs = to_hubs_.hubs.begin();
    std::uint32_t start_entry = 0;
    double to_hub = HUGE_VAL;
    for (const HoldingZone& zone : scratch_.near_starts) {
      const std::uint32_t i = std::find(hubs + zone.first_entry, hubs + zone.end_entry, hub) - hubs;
      if (i == zone.end_entry || zone.distance + to_hubs_.lengths[i] >= to_hub) continue;
      to_hub = zone.distance + to_hubs_.lengths[i];
      from = zone.end;
      start_entry = i;
    }
    to = goal;
    std::vector<StopId>& stops = scratch_.stops;
    ListStopsToHub(to_hubs_, start_entry);
    stops.pop_back();
    const std::size_t first_half = stops.size();
    ListStopsToHub(from_hubs_, goal_entry);
    std::reverse(stops.begin() + first_half, stops.end());
  }

  void ListStopsToHub(const ZoneLabels& labels, std::uint32_t entry) {
    for (std::uint32_t at = labels.first_waypoints[entry];; at = labels.waypoints[at].next) {
      scratch_.stops.push_back(labels.waypoints[at].stop);
      if (labels.waypoints[at].next == at) return;
    }
  }

  const MeshLabels& labels_;
  const ZoneLabels& to_hubs_;
  const ZoneLabels& from_hubs_;
  Budget& budget_;
  MeshLookupScratch& scratch_;
};

const MeshLabels* MeshLabels::In(const SearchContext& context) {
  const Tier* best = context.indexes != nullptr ? context.indexes->Best() : nullptr;
  return best != nullptr ? dynamic_cast<const MeshLabels*>(best->index.get()) : nullptr;
}

MeshLabels::MeshLabels(const MeshView& view, std::shared_ptr<const Floorplan> plan,
                       SightTable sights, ZoneLabelling labelling)
    : plan_(std::move(plan)),
      sights_(std::move(sights)),
      labelling_(std::move(labelling)),
      stops_(plan_->corners().size() + view.hops().size()) {
  corners_.reserve(plan_->corners().size());
  for (const Floorplan::Corner& corner : plan_->corners()) {
    corners_.push_back(plan_->SpotAt(view, corner.first_wedge));
  }
  std::size_t bytes = sizeof(*this) + sights_.bytes() + BytesOf(corners_);
  for (const ZoneLabels& labels : labelling_.directions) bytes += labels.bytes();
  charge_.Resize(bytes);
}

const MeshEnd* MeshLabels::FindShortest(const MeshView& view, std::span<const MeshEnd> starts,
                                        std::span<const MeshEnd> goals, SearchContext& context,
                                        MeshRoute& route) const {
  return Lookup(*this, context).FindShortest(view, starts, goals, route);
}

void MeshLabels::FindLengths(std::span<const MeshEnd> starts, std::span<const MeshEnd> goals,
                             std::size_t columns, SearchContext& context,
                             std::span<double> lengths) const {
  Lookup(*this, context).FindLengths(starts, goals, columns, lengths);
}

Accelerator MeshLabelsAccelerator() {
  return {.name = MeshLabels::kName,
          .cpu_time = std::chrono::seconds(10),
          .build_for_mesh = BuildMeshLabels};
}

}  // namespace wayline::server
