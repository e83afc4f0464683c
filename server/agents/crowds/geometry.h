#pragma once

#include <algorithm>

#include "server/agents/vectors.h"

namespace wayline::server::crowds {

// Positive if `b` points to the side of `a` that Sideways gives.
constexpr double Turn(Vector2 a, Vector2 b) { return a.x * b.y - a.y * b.x; }
// A quarter turn from x toward y, which is to the right when y grows down.
constexpr Vector2 Sideways(Vector2 a) { return {-a.y, a.x}; }
constexpr double SquaredLength(Vector2 a) { return Dot(a, a); }

inline Vector2 NoLongerThan(Vector2 a, double most) {
  const double squared = SquaredLength(a);
  return squared > most * most ? a * (most / std::sqrt(squared)) : a;
}

struct Segment {
  Vector2 from;
  Vector2 to;

  Vector2 NearestTo(Vector2 point) const {
    const Vector2 along = to - from;
    const double squared = SquaredLength(along);
    if (squared == 0) return from;
    return from + along * std::clamp(Dot(point - from, along) / squared, 0.0, 1.0);
  }
  // How far the point is to the Sideways side, times the length.
  double SideOf(Vector2 point) const { return Turn(to - from, point - from); }
};

// The shortest offset from a point of `a` to a point of `b`. Zero if they cross.
inline Vector2 ShortestOffset(const Segment& a, const Segment& b) {
  if (a.SideOf(b.from) * a.SideOf(b.to) < 0 && b.SideOf(a.from) * b.SideOf(a.to) < 0) return {};
  return std::min({b.NearestTo(a.from) - a.from, b.NearestTo(a.to) - a.to,
                   b.from - a.NearestTo(b.from), b.to - a.NearestTo(b.to)},
                  [](Vector2 x, Vector2 y) { return SquaredLength(x) < SquaredLength(y); });
}

}  // namespace wayline::server::crowds
