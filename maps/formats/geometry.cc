#include "maps/formats/geometry.h"

#include <cmath>
#include <numbers>

namespace wayline::maps {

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

}  // namespace wayline::maps
