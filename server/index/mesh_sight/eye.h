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

  [[gnu::always_inline]] int SideOf(const Floorplan& plan, VertexId side, Point2 point) const {
    const bool straight_on = side == ConeSides::kStraightOn;
    return Orientation(straight_on ? behind : at, straight_on ? at : plan.point(side), point);
  }
  bool Holds(const Floorplan& plan, ConeSides sides, Point2 point) const {
    return SideOf(plan, sides.right, point) >= 0 && SideOf(plan, sides.left, point) <= 0;
  }
  Point2 Direction(const Floorplan& plan, VertexId side) const {
    return side == ConeSides::kStraightOn ? at - behind : plan.point(side) - at;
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
  void LookThrough(const Floorplan& plan, const Cone& cone, Visitor& visitor) const {
    const PolygonId polygon = plan.edge(cone.edge).polygon;
    const EdgeId first = plan.FirstEdge(polygon);
    const EdgeId end = plan.EndEdge(polygon);
    const auto side_of = [&](VertexId side, VertexId vertex) {
      return side == vertex ? 0 : SideOf(plan, side, plan.point(vertex));
    };
    // A convex polygon's vertices come in order: right of the cone, in it, and left of it.
    const bool in_order = !plan.IsDented(polygon);
    EdgeId id = cone.edge + 1 == end ? first : cone.edge + 1;
    int of_right = side_of(cone.sides.right, plan.edge(id).from);
    int of_left = -1;
    while (id != cone.edge && (of_left <= 0 || !in_order)) {
      const EdgeId next = id + 1 == end ? first : id + 1;
      const Floorplan::Edge& edge = plan.edge(id);
      const VertexId to = plan.edge(next).from;
      const int to_of_right = in_order && of_right > 0 ? 1 : side_of(cone.sides.right, to);
      const int to_of_left = in_order && to_of_right <= 0 ? -1 : side_of(cone.sides.left, to);
      if (to_of_right >= 0 && to_of_left <= 0 && next != cone.edge &&
          plan.edge(next).corner != Floorplan::kNoCorner &&
          (in_order || Orientation(plan.StartOf(cone.edge), plan.StartOf(plan.Next(cone.edge)),
                                   plan.point(to)) >= 0)) {
        visitor.SeeCorner(next);
      }
      const bool begins_in = of_right >= 0 && of_left < 0;
      const bool ends_in = to_of_right > 0 && to_of_left <= 0;
      // A dent can put one end behind the eye, where its side of a line says nothing.
      const bool meets = (to_of_right > 0 && of_left < 0) || (!in_order && (begins_in || ends_in));
      if (meets && edge.twin != kNoEdge && (in_order || LeadsOn(plan, cone.edge, id))) {
        visitor.SeeCone(
            {edge.twin,
             {begins_in ? edge.from : cone.sides.right, ends_in ? to : cone.sides.left}});
      }
      id = next;
      of_right = to_of_right;
      of_left = to_of_left;
    }
  }

  // Whether a line of sight that crosses two edges of a dented polygon leaves by `exit` after it
  // has come in by `entry`. Without this a cone could circle a dent for ever.
  bool LeadsOn(const Floorplan& plan, EdgeId entry, EdgeId exit) const {
    const Point2 left = plan.StartOf(entry);
    const Point2 right = plan.StartOf(plan.Next(entry));
    const Point2 from = plan.StartOf(exit);
    const Point2 to = plan.StartOf(plan.Next(exit));
    if (Orientation(at, from, to) <= 0) return false;
    const int beyond = Orientation(left, right, from) + Orientation(left, right, to);
    if (beyond != 0) return beyond > 0;
    return Orientation(from, to, left) + Orientation(from, to, right) > 0;
  }

  Point2 at;
  Point2 behind;  // For an eye at a corner: a point on the way that it came.
};

}  // namespace wayline::server
