#include "viewer/model/mesh/projection.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wayline::viewer {

void Orbit::Turn(double by_yaw, double by_pitch) {
  constexpr double kLowest = 0.1;
  yaw += by_yaw;
  pitch = std::clamp(pitch + by_pitch, kLowest, std::numbers::pi / 2);
}

Projection::Projection(const Bounds& bounds, std::optional<Orbit> orbit)
    : center_(bounds.center()),
      width_(std::max(bounds.most.x - bounds.least.x, 1e-3)),
      length_(std::max(bounds.most.y - bounds.least.y, 1e-3)) {
  if (!orbit) return;
  const double usual_pitch = Orbit().pitch;
  width_ = std::hypot(width_, length_);
  length_ = width_ * std::sin(usual_pitch) +
            (bounds.most.height - bounds.least.height) * std::cos(usual_pitch);
  cos_yaw_ = std::cos(orbit->yaw);
  sin_yaw_ = std::sin(orbit->yaw);
  cos_pitch_ = std::cos(orbit->pitch);
  sin_pitch_ = std::sin(orbit->pitch);
}

Point Projection::ToPlane(Point point) const {
  const double x = point.x - center_.x;
  const double y = point.y - center_.y;
  const double toward = x * sin_yaw_ + y * cos_yaw_;
  return {width_ / 2 + x * cos_yaw_ - y * sin_yaw_,
          length_ / 2 + toward * sin_pitch_ - (point.height - center_.height) * cos_pitch_, 0,
          point.height};
}

Point Projection::FromPlane(Point place) const {
  const double across = place.x - width_ / 2;
  const double toward =
      (place.y - length_ / 2 + (place.height - center_.height) * cos_pitch_) / sin_pitch_;
  return {center_.x + across * cos_yaw_ + toward * sin_yaw_,
          center_.y - across * sin_yaw_ + toward * cos_yaw_, 0, place.height};
}

}  // namespace wayline::viewer
