#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "server/index/mesh_sight/floorplan.h"
#include "server/search/budget.h"

namespace wayline::server {

// Where in one polygon a route may end: at a point, or anywhere within a radius of one. With a
// radius, `inside` is the centre, which may lie anywhere.
struct MeshTarget : MeshEnd {
  // The part's nearest point to `from`.
  Point2 NearestTo(const Floorplan& plan, Point2 from) const;
  // Where a route ends that has come to that point.
  MeshSpot SpotAt(const MeshView& view, Point2 nearest) const {
    return radius > 0 ? SpotOn(view, spot.polygon, nearest) : spot;
  }

  double radius = 0;
};

// What a search is to join. There is at least one start and one target, and a way between them.
struct MeshTrip {
  std::span<const MeshTarget> TargetsIn(PolygonId polygon) const {
    const auto polygon_of = [](const MeshTarget& target) { return target.spot.polygon; };
    return {std::ranges::lower_bound(targets, polygon, {}, polygon_of),
            std::ranges::upper_bound(targets, polygon, {}, polygon_of)};
  }

  const MeshView& view;
  const Floorplan& plan;
  std::span<const MeshEnd> starts;
  std::span<const MeshTarget> targets;  // In order of polygon.
};

void SortByPolygon(std::vector<MeshTarget>& targets);

// Whether a path leads from any of some starts to an open polygon. It remembers what it has had to
// follow links for.
class StartsReach {
 public:
  StartsReach(const MeshView& view, std::span<const MeshEnd> starts)
      : view_(view), starts_(starts) {}

  bool Has(PolygonId polygon);

 private:
  const MeshView& view_;
  std::span<const MeshEnd> starts_;
  std::map<std::uint32_t, bool> by_region_;
};

// Adds a target for each open polygon within range of the goal. The range is measured from above,
// but ground that the goal does not stand level with has its height counted too.
void AddTargetsInRange(const MeshView& view, Point3 goal, double range, int index, Budget& budget,
                       std::vector<MeshTarget>& targets);

// The nearest point to any of the goals that a start leads to, with that goal's index. Empty if the
// budget refuses.
std::optional<MeshEnd> NearestReachable(const MeshView& view, std::span<const MeshEnd> starts,
                                        std::span<const Point3> goals, Budget& budget);

// Refuses a length that is negative or not finite. `what` is "the range", say.
absl::Status CheckMeshLength(double length, std::string_view what);

}  // namespace wayline::server
