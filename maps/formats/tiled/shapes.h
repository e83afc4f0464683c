#pragma once

#include <cstdint>
#include <functional>
#include <vector>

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

  static Transform Clockwise(double degrees);

  Point operator()(Point point) const;
  Transform Then(const Transform& next) const;
  Transform Inverse() const;
};

struct Shape {
  enum class Kind { kPolygon, kEllipse, kCapsule };

  Kind kind = Kind::kPolygon;
  // The polygon, or the four corners around a round shape, clockwise from the top left.
  std::vector<Point> corners;
  Transform to_cells;  // A cell is one unit wide.
};

// About how many steps Rasterize will take.
double RasterizingWork(const Shape& shape, int width, int height);

// Calls `fill(y, first_x, end_x)` for the runs of cells, within `width` and `height`, whose centres
// the shape covers. A polygon's top and left edges are inside it and the others are not, so shapes
// that abut neither overlap nor leave a gap.
void Rasterize(const Shape& shape, int width, int height,
               const std::function<void(int y, int first_x, int end_x)>& fill);

}  // namespace wayline::maps
