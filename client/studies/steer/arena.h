#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/common/board.h"
#include "client/studies/common/random.h"

// The steering paper's two arenas, of our own drawing. A cell is a metre.
namespace wayline::studies {

// Cell (x, y) spans x to x + 1 and y to y + 1.
struct Vector {
  double x = 0;
  double y = 0;

  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y}; }
  friend Vector operator*(Vector a, double times) { return {a.x * times, a.y * times}; }
};

inline double Length(Vector a) { return std::sqrt(a.x * a.x + a.y * a.y); }
inline Vector AtAngle(double radians) { return {std::cos(radians), std::sin(radians)}; }

struct Body {
  Vector position;
  double radius = 0;
  Vector velocity;
};

// Negative if they overlap.
inline double Gap(const Body& a, const Body& b) {
  return Length(a.position - b.position) - a.radius - b.radius;
}

struct Arena {
  // "dining" or "traps".
  static absl::StatusOr<Arena> Named(std::string_view name);

  bool TouchesWall(const Body& body) const;
  // A wall or a fixture.
  bool TouchesScenery(const Body& body) const;

  // What differs from run to run.
  std::vector<Vector> DrawGoals(Random& random) const;
  std::vector<Body> DrawMovers(Random& random) const;

  std::string_view name;
  Board walls;
  std::vector<Body> fixtures;  // Round obstacles that stand still.
  Vector start;
  Vector destination;
  std::vector<Body> goal_areas;  // One goal is drawn in each.
  int movers = 0;
};

}  // namespace wayline::studies
