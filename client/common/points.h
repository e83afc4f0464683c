// Positions on a mesh, as the user writes and reads them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/common/json.h"
#include "wayline/vectors.h"

namespace wayline::cli {

// Whether the text has the two commas of X,Y,Z.
bool LooksLikeMeshPoint(std::string_view text);
absl::StatusOr<Vector3> ParseMeshPoint(std::string_view text);
absl::StatusOr<std::vector<Vector3>> ParseMeshPoints(std::span<const std::string> words);

// [x,y,z], in full precision.
Json PointJson(Vector3 point);
inline Json PointJson(const v1::Vector3& point) { return PointJson(ToVector(point)); }
Json PointsJson(std::span<const Vector3> points);

// To at most six decimals, which is close enough to be given back as a position.
std::string LengthText(double length);
std::string PointText(Vector3 point);
inline std::string PointText(const v1::Vector3& point) { return PointText(ToVector(point)); }

}  // namespace wayline::cli
