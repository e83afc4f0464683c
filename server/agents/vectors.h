#pragma once

#include <cmath>
#include <numbers>

#include "server/search/query.h"
#include "server/spaces/lattice.h"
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

// From one centre to another, as they are drawn: neighbouring hexes are 1 apart.
inline Vector2 OffsetBetween(const Lattice& lattice, Cell from, Cell to) {
  const Cell gap = lattice.ToAxial(to) - lattice.ToAxial(from);
  const Vector2 axial{gap.x + 0.0, gap.y + 0.0};
  if (!lattice.hex()) return axial;
  constexpr double kRowGap = std::numbers::sqrt3 / 2;
  return lattice.shifts_columns() ? Vector2{axial.x * kRowGap, axial.y + axial.x / 2}
                                  : Vector2{axial.x + axial.y / 2, axial.y * kRowGap};
}

// On squares, the unit vector along kSteps[step].
constexpr Vector2 DirectionOf(int step) {
  const double scale = step % 2 == 0 ? 1 : M_SQRT1_2;
  return {kSteps[step].x * scale, kSteps[step].y * scale};
}

}  // namespace wayline::server
