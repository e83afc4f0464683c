#include "maps/formats/tiled/shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wayline::maps {
namespace {

// The first cell of `size` whose centre is at or past `position`.
int FirstCellFrom(double position, int size) {
  if (std::isnan(position)) return 0;
  return static_cast<int>(std::clamp<double>(std::ceil(position - 0.5), 0, size));
}

// A shape's corners in cells, and the cells that it may cover.
struct Outline {
  Outline(const Shape& shape, int width, int height) : left(width), top(height) {
    for (const Point corner : shape.corners) {
      const Point point = corners.emplace_back(shape.to_cells(corner));
      left = std::min(left, FirstCellFrom(point.x, width));
      right = std::max(right, FirstCellFrom(point.x, width));
      top = std::min(top, FirstCellFrom(point.y, height));
      bottom = std::max(bottom, FirstCellFrom(point.y, height));
    }
  }

  std::vector<Point> corners;
  int left;
  int top;
  int right = 0;
  int bottom = 0;
};

bool RoundShapeCovers(const Shape& shape, Point point) {
  const Point low = shape.corners[0];
  const Point high = shape.corners[2];
  const Point half{std::abs(high.x - low.x) / 2, std::abs(high.y - low.y) / 2};
  const Point away{std::abs(point.x - (low.x + high.x) / 2),
                   std::abs(point.y - (low.y + high.y) / 2)};
  if (shape.kind == Shape::Kind::kEllipse) return std::hypot(away.x / half.x, away.y / half.y) <= 1;
  const double radius = std::min(half.x, half.y);
  return std::hypot(std::max(away.x - half.x + radius, 0.0),
                    std::max(away.y - half.y + radius, 0.0)) <= radius;
}

}  // namespace

Transform Transform::Clockwise(double degrees) {
  // Rounded, so that right angles are exact.
  const auto tidy = [](double value) { return std::round(value * 1e12) / 1e12; };
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  const double cosine = tidy(std::cos(radians));
  const double sine = tidy(std::sin(radians));
  return {{}, {cosine, sine}, {-sine, cosine}};
}

Point Transform::operator()(Point point) const {
  return {origin.x + point.x * x_step.x + point.y * y_step.x,
          origin.y + point.x * x_step.y + point.y * y_step.y};
}

Transform Transform::Then(const Transform& next) const {
  const Transform linear{{}, next.x_step, next.y_step};
  return {next(origin), linear(x_step), linear(y_step)};
}

Transform Transform::Inverse() const {
  const double area = x_step.x * y_step.y - x_step.y * y_step.x;
  const Transform linear{
      {}, {y_step.y / area, -x_step.y / area}, {-y_step.x / area, x_step.x / area}};
  return Transform{{-origin.x, -origin.y}}.Then(linear);
}

double RasterizingWork(const Shape& shape, int width, int height) {
  const Outline outline(shape, width, height);
  const double edges = shape.corners.size();
  const double per_cell = shape.kind == Shape::Kind::kPolygon ? 1 : 8;
  return edges + std::max(outline.bottom - outline.top, 0) *
                     (edges + per_cell * (outline.right - outline.left));
}

void Rasterize(const Shape& shape, int width, int height,
               const std::function<void(int, int, int)>& fill) {
  const Outline outline(shape, width, height);
  const Transform from_cells = shape.to_cells.Inverse();
  std::vector<int> crossings;
  for (int y = outline.top; y < outline.bottom; ++y) {
    const double centre = y + 0.5;
    if (shape.kind != Shape::Kind::kPolygon) {
      for (int x = outline.left; x < outline.right; ++x) {
        if (RoundShapeCovers(shape, from_cells({x + 0.5, centre}))) fill(y, x, x + 1);
      }
      continue;
    }
    crossings.clear();
    Point from = outline.corners.back();
    for (const Point to : outline.corners) {
      if ((from.y <= centre) != (to.y <= centre)) {
        const double x = from.x + (centre - from.y) * (to.x - from.x) / (to.y - from.y);
        crossings.push_back(FirstCellFrom(x, width));
      }
      from = to;
    }
    std::ranges::sort(crossings);
    for (size_t i = 0; i + 1 < crossings.size(); i += 2) fill(y, crossings[i], crossings[i + 1]);
  }
}

}  // namespace wayline::maps
