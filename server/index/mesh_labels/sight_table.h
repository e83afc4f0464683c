#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/index/build_budget.h"
#include "server/index/mesh_sight/eye.h"

namespace wayline::server {

// A shortest route runs straight from one *stop* to the next. The stops are a floorplan's corners,
// and then the view's hops. Stop n has the two *zones* 2n and 2n + 1, and a route that comes in by
// one goes on by the other. A corner's are what it hides from each of its walls, and a hop's are
// what its start and its end see.
using StopId = std::uint32_t;
using ZoneId = std::uint32_t;

// A straight walk between two stops, with the link before it if it leaves a hop. Lengths count a
// link as so much of the cheapest ground.
struct Stride {
  StopId to;
  std::uint32_t zones;  // Of `to`, that it lies in: a bit for each.
  double length;
};

// By stop: its strides, and those that lead to it, reversed. Without hops the second is empty.
struct StopGraph {
  StopId first_hop = 0;
  std::vector<std::vector<Stride>> forward;
  std::vector<std::vector<Stride>> backward;
};

// For each polygon, the cones of the zones that reach into it. Immutable.
class SightTable {
 public:
  // Also fills `graph`. Empty if the budget refuses.
  static std::optional<SightTable> Build(const MeshView& view, const Floorplan& plan,
                                         BuildBudget& budget, StopGraph& graph);

  // Calls visit(zone, distance to its stop) for the zones that hold a point inside the polygon. The
  // distance to the end of a hop includes its link.
  template <typename Visit>
  void ForEachZoneAt(const Floorplan& plan, PolygonId polygon, Point2 point, Visit visit) const {
    for (std::size_t i = first_sight_[polygon]; i < first_sight_[polygon + 1]; ++i) {
      const Zone& zone = zones_[sights_[i].zone];
      const ConeSides sides = sights_[i].sides;
      if (sides.right != sides.left && !zone.eye.Holds(plan, sides, point)) continue;
      visit(sights_[i].zone, Distance(zone.eye.at, point) + zone.toll);
    }
  }

  std::size_t bytes() const;

 private:
  class Surveyor;

  static constexpr ConeSides kWholePolygon = {};  // No cone has one vertex for both sides.

  struct Zone {
    Eye eye;
    double toll = 0;
  };
  struct Sight {
    ZoneId zone;
    ConeSides sides;
  };

  std::vector<Zone> zones_;
  std::vector<std::uint32_t> first_sight_;  // By polygon, and one more.
  std::vector<Sight> sights_;
};

}  // namespace wayline::server
