#include "client/cli/meshes/mesh_edits.h"

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "client/common/points.h"
#include "client/common/positions.h"
#include "wayline/mesh_requests.h"

namespace wayline::cli {
namespace {

// NAME=X,Y,Z:REST
struct ShapeText {
  std::string_view name;
  Vector3 point;
  std::string_view rest;
};

std::optional<ShapeText> SplitShape(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::size_t colon = text.find(':', equals);
  if (equals == 0 || colon == text.npos) return std::nullopt;
  const absl::StatusOr<Vector3> point = ParseMeshPoint(text.substr(equals + 1, colon - equals - 1));
  if (!point.ok()) return std::nullopt;
  return ShapeText{text.substr(0, equals), *point, text.substr(colon + 1)};
}

absl::Status ParseBox(std::string_view text, v1::EditMapRequest& edit) {
  const std::optional<ShapeText> shape = SplitShape(text);
  const absl::StatusOr<Vector3> opposite = ParseMeshPoint(shape ? shape->rest : "");
  if (!shape || !opposite.ok()) {
    return UsageError(fmt::format("'{}' is not NAME=X,Y,Z:X,Y,Z, as in crate=4,0,3:6,2,5", text));
  }
  AddBox(edit, shape->name, shape->point, *opposite);
  return absl::OkStatus();
}

absl::Status ParseCylinder(std::string_view text, v1::EditMapRequest& edit) {
  const std::optional<ShapeText> shape = SplitShape(text);
  const absl::StatusOr<WorldPosition> size = ParsePoint(shape ? shape->rest : "");
  if (!shape || !size.ok()) {
    return UsageError(
        fmt::format("'{}' is not NAME=X,Y,Z:RADIUS,HEIGHT, as in barrel=4,0,3:0.5,2", text));
  }
  AddCylinder(edit, shape->name, shape->point, size->x, size->y);
  return absl::OkStatus();
}

}  // namespace

void AddShapeFlags(Command& command, v1::EditMapRequest& edit) {
  command
      .AddParsed("--box NAME=X,Y,Z:X,Y,Z", "Place or move an obstacle between two opposite corners",
                 [&edit](std::string_view text) { return ParseBox(text, edit); })
      .Repeatable()
      .OnlyFor(MapKind::kMesh);
  command
      .AddParsed("--cylinder NAME=X,Y,Z:RADIUS,HEIGHT",
                 "The same for an upright cylinder, by the centre of its foot",
                 [&edit](std::string_view text) { return ParseCylinder(text, edit); })
      .Repeatable()
      .OnlyFor(MapKind::kMesh);
}

}  // namespace wayline::cli
