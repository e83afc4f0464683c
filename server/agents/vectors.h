#pragma once

#include <cmath>

#include "server/search/query.h"
#include "server/world/cell.h"

namespace wayline::server {

constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vector2 operator*(Vector2 a, double times) { return {a.x * times, a.y * times}; }
constexpr double Dot(Vector2 a, Vector2 b) { return a.x * b.x + a.y * b.y; }
inline double Length(Vector2 a) { return std::sqrt(Dot(a, a)); }

// `otherwise` if the vector is too short to have a direction.
inline Vector2 UnitVector(Vector2 a, Vector2 otherwise = {}) {
  const double length = Length(a);
  return length > 1e-9 ? a * (1 / length) : otherwise;
}

constexpr Vector2 CentreOf(Cell cell) { return {cell.x + 0.5, cell.y + 0.5}; }

// The unit vector along kSteps[step].
constexpr Vector2 DirectionOf(int step) {
  const double scale = step % 2 == 0 ? 1 : M_SQRT1_2;
  return {kSteps[step].x * scale, kSteps[step].y * scale};
}

}  // namespace wayline::server
