#pragma once

namespace wayline::maps {

struct Point {
  double x = 0;
  double y = 0;
};

// An affine map, by where it takes the origin and the two unit steps.
struct Transform {
  Point origin;
  Point x_step{1, 0};
  Point y_step{0, 1};

  static Transform Move(double x, double y) { return {{x, y}}; }
  static Transform Scale(double x, double y) { return {{}, {x, 0}, {0, y}}; }
  static Transform SwapAxes() { return {{}, {0, 1}, {1, 0}}; }
  static Transform Clockwise(double degrees);

  Point operator()(Point point) const;
  Transform Then(const Transform& next) const;
  Transform Inverse() const;
};

}  // namespace wayline::maps
