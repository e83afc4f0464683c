#include "viewer/model/mesh/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "viewer/model/mesh/scene.h"

namespace wayline::viewer {
namespace {

constexpr double kSunk = 0.5;

Bounds BoundsOf(const v1::Box& box) {
  Bounds bounds = Bounds::Of(ToPoint(box.min()));
  bounds.Add(ToPoint(box.max()));
  return bounds;
}

}  // namespace

Prism Prism::Of(const v1::MeshObstacle& obstacle) {
  constexpr int kSides = 20;
  if (obstacle.has_box()) {
    const std::array<Point, 8> corners = BoundsOf(obstacle.box()).Corners();
    return {{corners.begin(), corners.begin() + 4}, corners.back().height};
  }
  const v1::Cylinder& cylinder = obstacle.cylinder();
  const Point base = ToPoint(cylinder.base());
  Prism prism{.top = base.height + cylinder.height()};
  for (int side = 0; side < kSides; ++side) {
    const double angle = 2 * std::numbers::pi * side / kSides;
    prism.foot.push_back({base.x + cylinder.radius() * std::cos(angle),
                          base.y + cylinder.radius() * std::sin(angle), 0, base.height});
  }
  return prism;
}

std::pair<double, double> HeightsOf(const v1::MeshObstacle& obstacle) {
  if (obstacle.has_box()) return std::minmax({obstacle.box().min().y(), obstacle.box().max().y()});
  const v1::Cylinder& cylinder = obstacle.cylinder();
  return {cylinder.base().y(), cylinder.base().y() + cylinder.height()};
}

bool Covers(const v1::MeshObstacle& obstacle, Point point) {
  if (obstacle.has_box()) {
    const auto [least, most] = BoundsOf(obstacle.box());
    return point.x >= least.x && point.x <= most.x && point.y >= least.y && point.y <= most.y &&
           point.height >= least.height && point.height <= most.height;
  }
  const Point base = ToPoint(obstacle.cylinder().base());
  return Distance(base, point) <= obstacle.cylinder().radius() && point.height >= base.height &&
         point.height <= base.height + obstacle.cylinder().height();
}

v1::MeshObstacle BoxBetween(Point corner, Point opposite, double height) {
  constexpr double kThinnest = 0.4;  // So that a straight drag makes a wall.
  Bounds bounds = Bounds::Of(corner);
  bounds.Add(opposite);
  const Point center = bounds.center();
  bounds.Add({center.x - kThinnest / 2, center.y - kThinnest / 2, 0, bounds.least.height - kSunk});
  bounds.Add({center.x + kThinnest / 2, center.y + kThinnest / 2, 0, bounds.most.height + height});
  v1::MeshObstacle obstacle;
  SetPoint(obstacle.mutable_box()->mutable_min(), bounds.least);
  SetPoint(obstacle.mutable_box()->mutable_max(), bounds.most);
  return obstacle;
}

v1::MeshObstacle CylinderAround(Point center, Point rim, double height) {
  constexpr double kLeastRadius = 0.25;
  const double foot = std::min(center.height, rim.height) - kSunk;
  v1::MeshObstacle obstacle;
  v1::Cylinder& cylinder = *obstacle.mutable_cylinder();
  SetPoint(cylinder.mutable_base(), {center.x, center.y, 0, foot});
  cylinder.set_radius(std::max(Distance(center, rim), kLeastRadius));
  cylinder.set_height(std::max(center.height, rim.height) + height - foot);
  return obstacle;
}

std::string DescribeObstacle(const v1::MeshObstacle& obstacle) {
  if (obstacle.has_cylinder()) {
    return fmt::format("{}: cylinder of radius {:.3g}", obstacle.name(),
                       obstacle.cylinder().radius());
  }
  const auto [least, most] = BoundsOf(obstacle.box());
  return fmt::format("{}: box {:.3g} × {:.3g} × {:.3g}", obstacle.name(), most.x - least.x,
                     most.height - least.height, most.y - least.y);
}

}  // namespace wayline::viewer
