#pragma once

#include <cmath>
#include <cstdint>

#include "server/index/mesh_sight/floorplan.h"
#include "server/index/mesh_sight/orientation.h"

// What can be seen from a point, found a polygon at a time, and so on whichever storey the ground
// leads to. A cone's sides pass through vertices, never through computed points, so every decision
// is an exact Orientation.
//
// A cone holds what lies on its sides, but one with no width is dropped. Nothing is lost by that:
// a line that grazes walls on both sides passes a corner, from which the rest of it is seen.

namespace wayline::server {

// The directions from `right` leftward to `left`: less than half a circle.
struct ConeSides {
  static constexpr VertexId kStraightOn = UINT32_MAX;  // Away from the eye's `behind`.

  VertexId right;
  VertexId left;
};

struct Cone {
  EdgeId edge;  // Of the polygon that it is about to enter.
  ConeSides sides;
};

enum class Hand : std::int8_t { kRight = -1, kLeft = 1 };

// Each way of looking tells a visitor what it finds:
//
//   SeeWhole(PolygonId)  a polygon that the eye is in, or at a corner of
//   SeeCorner(EdgeId)    a corner, by the wedge through which it is seen; perhaps more than once
//   SeeCone(Cone)        a cone that leaves the polygon, for the visitor to follow or not
struct Eye {
  // At a corner, to turn there after coming from `from`. It looks a little to the other hand too,
  // since among corners that are nearly in line rounding decides which of them a route comes by.
  static Eye Turning(Point2 from, Point2 at, Hand hand) {
    constexpr double kOverlap = 1e-4;  // In radians.
    const Point2 ahead = at - from;
    const Point2 to_hand = Point2{-ahead.z, ahead.x} * static_cast<int>(hand);
    const double size = std::abs(ahead.x) + std::abs(ahead.z);
    return {at, size == 0 ? at : at - (ahead - to_hand * kOverlap) * (1 / size)};
  }

  // A side of a cone.
  struct Line {
    int SideOf(Point2 point) const { return Orientation(from, through, point); }
    Point2 direction() const { return through - from; }

    Point2 from;
    Point2 through;
  };
  Line LineOf(const Floorplan& plan, VertexId side) const {
    return side == ConeSides::kStraightOn ? Line{behind, at} : Line{at, plan.point(side)};
  }
  bool Holds(const Floorplan& plan, ConeSides sides, Point2 point) const {
    return LineOf(plan, sides.right).SideOf(point) >= 0 &&
           LineOf(plan, sides.left).SideOf(point) <= 0;
  }

  // All round, from inside the polygon.
  template <typename Visitor>
  void LookAround(const Floorplan& plan, PolygonId polygon, Visitor& visitor) const {
    visitor.SeeWhole(polygon);
    const EdgeId end = plan.EndEdge(polygon);
    for (EdgeId next = plan.FirstEdge(polygon), id = end - 1; next < end; id = next++) {
      const Floorplan::Edge& edge = plan.edge(id);
      if (edge.corner != Floorplan::kNoCorner) visitor.SeeCorner(id);
      if (edge.twin != kNoEdge && Orientation(at, plan.StartOf(id), plan.StartOf(next)) > 0) {
        visitor.SeeCone({edge.twin, {edge.from, plan.edge(next).from}});
      }
    }
  }

  // From a corner that was reached through `wedge`: what the corner hid from `behind`, from
  // straight on round to the wall on that hand.
  template <typename Visitor>
  void LookRound(const Floorplan& plan, EdgeId wedge, Hand hand, Visitor& visitor) const {
    const bool leftward = hand == Hand::kLeft;
    const auto turned = [&](EdgeId id) {
      return static_cast<int>(hand) * Orientation(behind, at, plan.StartOf(id));
    };
    const auto onward = [&](EdgeId id) { return leftward ? plan.Next(id) : plan.Previous(id); };
    const auto see = [&](EdgeId id) {
      if (plan.edge(id).corner != Floorplan::kNoCorner) visitor.SeeCorner(id);
    };
    bool hidden = false;
    while (wedge != kNoEdge) {
      // The polygon's edges that do not end at the corner, as the gaze sweeps over them.
      for (EdgeId near = onward(wedge), far = onward(near); far != wedge;
           near = far, far = onward(far)) {
        if (const int far_turned = hidden ? 1 : turned(far); far_turned <= 0) {
          if (far_turned == 0 && Dot(plan.StartOf(far) - at, at - behind) > 0) see(far);
          continue;
        }
        const EdgeId id = leftward ? near : far;
        ConeSides sides = {plan.edge(id).from, plan.edge(leftward ? far : near).from};
        const bool faces = Orientation(at, plan.point(sides.right), plan.point(sides.left)) > 0;
        if (!hidden) {
          const int near_turned = turned(near);
          if (near_turned > 0 || !faces) continue;
          hidden = true;
          if (near_turned == 0) see(near);
          if (near_turned < 0) (leftward ? sides.right : sides.left) = ConeSides::kStraightOn;
        }
        see(far);
        if (faces && plan.edge(id).twin != kNoEdge) visitor.SeeCone({plan.edge(id).twin, sides});
      }
      if (hidden) visitor.SeeWhole(plan.edge(wedge).polygon);
      wedge = plan.edge(leftward ? plan.Previous(wedge) : wedge).twin;
      if (!leftward && wedge != kNoEdge) wedge = plan.Next(wedge);
    }
  }

  // Across the polygon that the cone enters.
  template <typename Visitor>
  void LookThrough(const Floorplan& plan, const Cone cone, Visitor& visitor) const {
    const PolygonId polygon = plan.edge(cone.edge).polygon;
    if (plan.IsDented(polygon)) return LookThroughDented(plan, cone, visitor);
    const EdgeId first = plan.FirstEdge(polygon);
    const EdgeId end = plan.EndEdge(polygon);
    const auto after = [&](EdgeId id) { return id + 1 == end ? first : id + 1; };
    const auto side_of = [&](const Line& line, VertexId side, EdgeId id) {
      return plan.edge(id).from == side ? 0
                                        : Orientation(line.from, line.through, plan.StartOf(id));
    };
    const auto see = [&](EdgeId id) {
      if (plan.edge(id).corner != Floorplan::kNoCorner && id != cone.edge) visitor.SeeCorner(id);
    };
    // The vertices come in order: right of the cone, in it, and left of it. The last is the end of
    // the way in, which is left of the right side, and not right of the left.
    const Line right = LineOf(plan, cone.sides.right);
    EdgeId id = after(cone.edge);
    VertexId right_side = cone.sides.right;
    for (EdgeId next = after(id); next != cone.edge; id = next, next = after(id)) {
      const int side = side_of(right, cone.sides.right, next);
      if (side > 0) break;
      if (side < 0) continue;
      right_side = plan.edge(next).from;
      see(next);
    }
    const Line left = LineOf(plan, cone.sides.left);
    for (int side = -1; id != cone.edge && side <= 0; id = after(id)) {
      const bool has_width = side < 0;
      const VertexId to = plan.edge(after(id)).from;
      side = side_of(left, cone.sides.left, after(id));
      if (side <= 0) see(after(id));
      if (const EdgeId twin = plan.edge(id).twin; has_width && twin != kNoEdge) {
        visitor.SeeCone({twin, {right_side, side <= 0 ? to : cone.sides.left}});
      }
      right_side = to;
    }
  }

  // The same where the vertices may be out of order, or even behind the eye.
  template <typename Visitor>
  [[gnu::noinline]] void LookThroughDented(const Floorplan& plan, Cone cone,
                                           Visitor& visitor) const {
    const Line right = LineOf(plan, cone.sides.right);
    const Line left = LineOf(plan, cone.sides.left);
    const Line way_in = {plan.StartOf(cone.edge), plan.StartOf(plan.Next(cone.edge))};
    int of_right = right.SideOf(way_in.through);
    int of_left = -1;
    for (EdgeId id = plan.Next(cone.edge); id != cone.edge; id = plan.Next(id)) {
      const Floorplan::Edge& edge = plan.edge(id);
      const Floorplan::Edge& next = plan.edge(plan.Next(id));
      const Point2 to = plan.point(next.from);
      const int to_of_right = right.SideOf(to);
      const int to_of_left = left.SideOf(to);
      if (to_of_right >= 0 && to_of_left <= 0 && next.corner != Floorplan::kNoCorner &&
          way_in.SideOf(to) >= 0) {
        visitor.SeeCorner(plan.Next(id));
      }
      const bool begins_in = of_right >= 0 && of_left < 0;
      const bool ends_in = to_of_right > 0 && to_of_left <= 0;
      if ((begins_in || ends_in || (to_of_right > 0 && of_left < 0)) && edge.twin != kNoEdge &&
          LeadsOn(way_in, {plan.point(edge.from), to})) {
        visitor.SeeCone(
            {edge.twin,
             {begins_in ? edge.from : cone.sides.right, ends_in ? next.from : cone.sides.left}});
      }
      of_right = to_of_right;
      of_left = to_of_left;
    }
  }

  // Whether a line of sight that crosses two edges of a dented polygon leaves by `exit` after it
  // has come in by `entry`. Without this a cone could circle a dent for ever.
  bool LeadsOn(const Line& entry, const Line& exit) const {
    if (exit.SideOf(at) <= 0) return false;
    const int beyond = entry.SideOf(exit.from) + entry.SideOf(exit.through);
    return beyond != 0 ? beyond > 0 : exit.SideOf(entry.from) + exit.SideOf(entry.through) > 0;
  }

  Point2 at;
  Point2 behind;  // For an eye at a corner: a point on the way that it came.
};

}  // namespace wayline::server
