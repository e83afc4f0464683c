// Points and vectors in continuous space, and lists of them.
#pragma once

#include <span>
#include <vector>

#include "wayline/v1/common.pb.h"

namespace wayline {

// On a grid it is in cells: cell (x, y) spans x to x + 1 and y to y + 1.
struct Vector2 {
  double x = 0;
  double y = 0;

  friend bool operator==(const Vector2&, const Vector2&) = default;
};

// On a mesh, in the world's units. Y is up.
struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Vector3&, const Vector3&) = default;
};

inline Vector2 ToVector(const v1::Vector2& vector) { return {vector.x(), vector.y()}; }
inline Vector3 ToVector(const v1::Vector3& vector) { return {vector.x(), vector.y(), vector.z()}; }

inline void SetVector(v1::Vector2* message, Vector2 vector) {
  message->set_x(vector.x);
  message->set_y(vector.y);
}

inline void SetVector(v1::Vector3* message, Vector3 vector) {
  message->set_x(vector.x);
  message->set_y(vector.y);
  message->set_z(vector.z);
}

// The protocol's `xyz` fields: x0, y0, z0, x1 and so on.
using PackedPoints = google::protobuf::RepeatedField<double>;

std::vector<Vector3> UnpackPoints(const PackedPoints& xyz);
void AppendPoints(PackedPoints* xyz, std::span<const Vector3> points);

}  // namespace wayline
