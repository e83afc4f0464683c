#pragma once

#include <algorithm>
#include <array>
#include <cmath>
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
  void ForEachZoneAt(PolygonId polygon, Point2 point, Visit visit) const {
    // No branch could foretell which cones hold the point, so they are sifted without one.
    std::array<ZoneId, kSiftedAtOnce> holding;
    const std::size_t end = first_sight_[polygon + 1];
    for (std::size_t next = first_sight_[polygon]; next < end;) {
      std::size_t count = 0;
      for (const std::size_t last = std::min(end, next + kSiftedAtOnce); next < last; ++next) {
        const Sight& sight = sights_[next];
        const Point2 eye = marks_[sight.zone];
        holding[count] = sight.zone;
        count += TurnsLeft(marks_[sight.right] - eye, point - eye) &
                 TurnsLeft(point - eye, marks_[sight.left] - eye);
      }
      for (std::size_t i = 0; i < count; ++i) {
        visit(holding[i], Distance(marks_[holding[i]], point) + tolls_[holding[i]]);
      }
    }
  }

  std::size_t bytes() const;

 private:
  class Surveyor;

  static constexpr std::size_t kSiftedAtOnce = 128;

  // All three are positions in `marks_`. For a whole polygon they are the same.
  struct Sight {
    ZoneId zone;
    std::uint32_t right;
    std::uint32_t left;
  };

  // 1 if `b` is left of `a`, or in line with it for all that rounding lets one tell.
  static unsigned TurnsLeft(Point2 a, Point2 b) {
    const double left = a.x * b.z;
    const double right = a.z * b.x;
    return left - right >= -2e-15 * std::abs(left) ? 1 : 0;
  }

  // Each zone's eye, then for each a far point straight on from it, then the vertices.
  std::vector<Point2> marks_;
  std::vector<double> tolls_;               // By zone.
  std::vector<std::uint32_t> first_sight_;  // By polygon, and one more.
  std::vector<Sight> sights_;
};

}  // namespace wayline::server
