#pragma once

#include <optional>

#include "viewer/model/mesh/scene.h"

namespace wayline::viewer {

// From where a mesh is seen, in radians.
struct Orbit {
  // Keeps the eye above the ground.
  void Turn(double by_yaw, double by_pitch);

  double yaw = 0.5;
  double pitch = 0.65;  // Above the horizon.
};

// Lays a mesh flat on the plane that the camera looks at. Rays are parallel and point down, so
// lengths do not shrink with distance, and of two points on a ray the higher is the nearer.
class Projection {
 public:
  Projection() = default;
  // With no orbit it is from straight above, with x to the right and z downward.
  Projection(const Bounds& bounds, std::optional<Orbit> orbit);

  // The far corner of a box from (0, 0) that holds the mesh. Turning does not change it.
  Point size() const { return {width_, length_}; }
  // The height is kept.
  Point ToPlane(Point point) const;
  // The point at the height of `place` that lies there.
  Point FromPlane(Point place) const;

  friend bool operator==(const Projection&, const Projection&) = default;

 private:
  Point center_;
  double width_ = 1;
  double length_ = 1;
  double cos_yaw_ = 1;
  double sin_yaw_ = 0;
  double cos_pitch_ = 0;
  double sin_pitch_ = 1;
};

}  // namespace wayline::viewer
