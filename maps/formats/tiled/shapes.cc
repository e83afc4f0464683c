#include "maps/formats/tiled/shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wayline::maps {
namespace {

// A box at the origin whose corners are quarters of an ellipse with these radii. The polygon lies
// just outside the curve, so a cell's centre that is exactly on the curve counts as inside.
Shape RoundedBox(Point size, Point radii) {
  constexpr int kCorners = 128;
  constexpr double kAngle = 2 * std::numbers::pi / kCorners;
  const double outward = (1 + 1e-10) / std::cos(kAngle / 2);
  const auto coordinate = [&](double side, double radius, double share) {
    return side / 2 + std::copysign(std::abs(side) / 2 - radius, share) + outward * radius * share;
  };
  Shape shape;
  for (int corner = 0; corner < kCorners; ++corner) {
    const double angle = (corner + 0.5) * kAngle;
    shape.points.push_back({coordinate(size.x, radii.x, std::cos(angle)),
                            coordinate(size.y, radii.y, std::sin(angle))});
  }
  return shape;
}

}  // namespace

Shape Shape::Box(Point top_left, Point size) {
  const auto [x, y] = top_left;
  return {{{x, y}, {x + size.x, y}, {x + size.x, y + size.y}, {x, y + size.y}}};
}

Shape Shape::Moved(const Transform& transform) const {
  Shape moved = *this;
  for (Point& point : moved.points) point = transform(point);
  return moved;
}

Bounds BoundsOf(const Shape& shape) {
  Bounds bounds{shape.points[0], shape.points[0]};
  for (const auto [x, y] : shape.points) {
    bounds.low = {std::min(bounds.low.x, x), std::min(bounds.low.y, y)};
    bounds.high = {std::max(bounds.high.x, x), std::max(bounds.high.y, y)};
  }
  return bounds;
}

bool ObjectFields::Has(const char* key) const {
  const Json* value = FindField(HolderOf(key), key);
  return value != nullptr && !(value->is_boolean() && !value->get<bool>());
}

std::optional<Shape> ObjectFields::ReadShape() const {
  if (Has("polygon") || Has("polyline")) {
    Shape shape{.closed = Has("polygon")};
    const char* key = shape.closed ? "polygon" : "polyline";
    for (const Json& point : fields_.Array(HolderOf(key), key)) {
      shape.points.push_back({fields_.Number(point, "x"), fields_.Number(point, "y")});
    }
    return shape.points.empty() ? std::nullopt : std::optional(std::move(shape));
  }
  const Point size{Number("width"), Number("height")};
  if ((size.x == 0 && size.y == 0) || Has("point") || Has("text")) return std::nullopt;
  if (size.x == 0 || size.y == 0) return Shape{.points = {{}, size}, .closed = false};
  const Point half{std::abs(size.x) / 2, std::abs(size.y) / 2};
  if (Has("ellipse")) return RoundedBox(size, half);
  const double radius = std::min(half.x, half.y);
  return Has("capsule") ? RoundedBox(size, {radius, radius}) : Shape::Box({}, size);
}

}  // namespace wayline::maps
