#include "server/index/mesh_labels/sight_table.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "server/search/workspace.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

// Follows every zone's cones to the walls.
class SightTable::Surveyor {
 public:
  Surveyor(const MeshView& view, const Floorplan& plan, BuildBudget& budget, StopGraph& graph)
      : view_(view),
        plan_(plan),
        budget_(budget),
        graph_(graph),
        zones_(2 * (plan.corners().size() + view.hops().size())),
        seen_(plan.corners().size()) {
    table_.marks_.resize(2 * zones_ + view.mesh().vertex_limit());
    for (VertexId vertex = 0; vertex < view.mesh().vertex_limit(); ++vertex) {
      table_.marks_[2 * zones_ + vertex] = plan.point(vertex);
    }
  }

  std::optional<SightTable> Run() && {
    for (const Floorplan::Corner& corner : plan_.corners()) {
      if (!SurveyRound(corner.first_wedge, corner.first_wall, Hand::kLeft) ||
          !SurveyRound(corner.last_wedge, corner.last_wall, Hand::kRight)) {
        return std::nullopt;
      }
    }
    for (const MeshHop& hop : view_.hops()) {
      if (!SurveyAround(hop.from, 0) || !SurveyAround(hop.to, hop.cost / view_.cheapest_cost())) {
        return std::nullopt;
      }
    }
    SortByPolygon();
    if (!JoinCorners() || !JoinHops()) return std::nullopt;
    return std::move(table_);
  }

  void SeeWhole(PolygonId polygon) { found_.push_back({polygon, {zone(), zone(), zone()}}); }
  void SeeCone(const Cone& cone) { cones_.push_back(cone); }
  void SeeCorner(EdgeId wedge) {
    if (zone() / 2 >= seen_.size()) return;
    seen_[zone() / 2].push_back({plan_.edge(wedge).corner, 1U << zone() % 2});
    ++sightings_;
  }

 private:
  struct Found {
    PolygonId polygon;
    Sight sight;
  };
  struct Sighting {
    StopId corner;
    std::uint32_t zones;  // Of the corner that sees it.
  };

  ZoneId zone() const { return table_.tolls_.size() - 1; }

  void BeginZone(Point2 eye, double toll) {
    table_.tolls_.push_back(toll);
    table_.marks_[zone()] = eye;
  }
  std::uint32_t MarkOf(VertexId side) const {
    return side == ConeSides::kStraightOn ? zones_ + zone() : 2 * zones_ + side;
  }

  bool SurveyRound(EdgeId wedge, VertexId wall, Hand hand) {
    const Eye eye = Eye::Turning(plan_.point(wall), plan_.StartOf(wedge), hand);
    BeginZone(eye.at, 0);
    // So far off that rounding it does not change the direction.
    table_.marks_[zones_ + zone()] = eye.at + (eye.at - eye.behind) * 0x1p64;
    eye.LookRound(plan_, wedge, hand, *this);
    return FollowCones(eye);
  }

  bool SurveyAround(const MeshSpot& spot, double toll) {
    const Eye eye = {plan_.Inside(spot)};
    BeginZone(eye.at, toll);
    eye.LookAround(plan_, spot.polygon, *this);
    return FollowCones(eye);
  }

  bool FollowCones(const Eye& eye) {
    while (!cones_.empty()) {
      const Cone cone = cones_.back();
      cones_.pop_back();
      found_.push_back({plan_.edge(cone.edge).polygon,
                        {zone(), MarkOf(cone.sides.right), MarkOf(cone.sides.left)}});
      eye.LookThrough(plan_, cone, *this);
      if (!budget_.Work(20)) return false;
    }
    // Sorting holds each sight twice.
    charge_.Resize(found_.size() * (sizeof(Found) + sizeof(Sight)) + sightings_ * sizeof(Sighting));
    return budget_.Work(20) && budget_.Fits(charge_.bytes()) && found_.size() < INT32_MAX;
  }

  void SortByPolygon() {
    std::vector<std::uint32_t>& first = table_.first_sight_;
    first.assign(plan_.polygon_limit() + 1, 0);
    for (const Found& found : found_) ++first[found.polygon];
    std::partial_sum(first.begin(), first.end(), first.begin());
    table_.sights_.resize(found_.size());
    for (; !found_.empty(); found_.pop_back()) {
      table_.sights_[--first[found_.back().polygon]] = found_.back().sight;
    }
  }

  // A route can go from one corner to another only if each is in a zone of the other.
  bool JoinCorners() {
    for (std::vector<Sighting>& seen : seen_) {
      if (!budget_.Work(20 * seen.size())) return false;
      std::ranges::sort(seen, {}, &Sighting::corner);
      std::size_t kept = 0;
      for (const Sighting& sighting : seen) {
        if (kept == 0 || seen[kept - 1].corner != sighting.corner) seen[kept++] = sighting;
        seen[kept - 1].zones |= sighting.zones;
      }
      seen.resize(kept);
    }
    graph_.first_hop = seen_.size();
    graph_.forward.resize(zones_ / 2);
    for (StopId from = 0; from < seen_.size(); ++from) {
      if (!budget_.Work(20 * seen_[from].size())) return false;
      for (const Sighting& there : seen_[from]) {
        const StopId to = there.corner;
        const auto back = std::ranges::lower_bound(seen_[to], from, {}, &Sighting::corner);
        if (back == seen_[to].end() || back->corner != from) continue;
        graph_.forward[from].push_back({to, back->zones, Distance(At(2 * from), At(2 * to))});
      }
    }
    return true;
  }

  bool JoinHops() {
    if (!view_.has_links()) return true;
    graph_.backward = graph_.forward;
    std::size_t strides = 0;
    const auto join = [&](ZoneId from, ZoneId to, double length) {
      graph_.forward[from / 2].push_back({to / 2, 1U << to % 2, length});
      graph_.backward[to / 2].push_back({from / 2, 1U << from % 2, length});
      strides += 2;
    };
    const ZoneId corner_zones = 2 * seen_.size();
    ZoneId start = corner_zones;
    for (const MeshHop& hop : view_.hops()) {
      const ZoneId end = start + 1;
      const std::size_t before = strides;
      table_.ForEachZoneAt(hop.from.polygon, At(start), [&](ZoneId zone, double length) {
        if (zone < corner_zones || (zone % 2 == 1 && zone != end)) join(zone, start, length);
      });
      table_.ForEachZoneAt(hop.to.polygon, At(end), [&](ZoneId zone, double length) {
        if (zone < corner_zones) join(end, zone, table_.tolls_[end] + length);
      });
      charge_.Resize(table_.bytes() + strides * sizeof(Stride));
      if (!budget_.Work(100 + 20 * (strides - before)) || !budget_.Fits(charge_.bytes()))
        return false;
      start += 2;
    }
    return true;
  }

  Point2 At(ZoneId zone) const { return table_.marks_[zone]; }

  const MeshView& view_;
  const Floorplan& plan_;
  BuildBudget& budget_;
  StopGraph& graph_;
  const ZoneId zones_;
  SightTable table_;
  std::vector<Cone> cones_;
  std::deque<Found> found_;
  std::vector<std::vector<Sighting>> seen_;  // By corner.
  std::size_t sightings_ = 0;
  MemoryCharge charge_{MemoryUse::kDerived};
};

std::optional<SightTable> SightTable::Build(const MeshView& view, const Floorplan& plan,
                                            BuildBudget& budget, StopGraph& graph) {
  return Surveyor(view, plan, budget, graph).Run();
}

std::size_t SightTable::bytes() const { return BytesOf(marks_, tolls_, first_sight_, sights_); }

}  // namespace wayline::server
