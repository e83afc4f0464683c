#include "client/common/points.h"

#include <fmt/core.h>

#include <algorithm>

#include "client/common/flags.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {

bool LooksLikeMeshPoint(std::string_view text) { return std::ranges::count(text, ',') == 2; }

absl::StatusOr<Vector3> ParseMeshPoint(std::string_view text) {
  Vector3 point;
  const std::size_t first = text.find(',');
  const std::size_t last = text.rfind(',');
  if (first != last && ParseValue(text.substr(0, first), point.x).ok() &&
      ParseValue(text.substr(first + 1, last - first - 1), point.y).ok() &&
      ParseValue(text.substr(last + 1), point.z).ok()) {
    return point;
  }
  return UsageError(
      fmt::format("'{}' is not a point of a mesh; write X,Y,Z with Y up, as in 1.5,0,-20", text));
}

absl::StatusOr<std::vector<Vector3>> ParseMeshPoints(std::span<const std::string> words) {
  std::vector<Vector3> points;
  for (const std::string& word : words) {
    MAPS_ASSIGN_OR_RETURN(points.emplace_back(), ParseMeshPoint(word));
  }
  return points;
}

Json PointJson(Vector3 point) { return Json::Pair(point.x, point.y).Push(point.z); }

Json PointsJson(std::span<const Vector3> points) {
  Json list = Json::Array();
  for (const Vector3& point : points) list.PushNumbers({point.x, point.y, point.z});
  return list;
}

std::string LengthText(double length) {
  std::string text = fmt::format("{:.6f}", length);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string PointText(Vector3 point) {
  return fmt::format("{},{},{}", LengthText(point.x), LengthText(point.y), LengthText(point.z));
}

}  // namespace wayline::cli
