#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/spaces/places.h"
#include "server/spaces/profile.h"
#include "server/world/cell.h"
#include "server/world/features.h"
#include "server/world/floors.h"
#include "server/world/mesh_parts.h"
#include "wayline/v1/common.pb.h"

// Between the types of common.proto and the server's own.

namespace wayline::server {

using PackedCells = google::protobuf::RepeatedField<std::int32_t>;

inline Cell FromProto(const v1::Cell& cell) { return {cell.x(), cell.y()}; }
inline Rect FromProto(const v1::Rect& rect) {
  return {rect.x(), rect.y(), rect.width(), rect.height()};
}
inline Place PlaceFromProto(const v1::Cell& cell) { return {FromProto(cell), cell.floor()}; }
inline Point3 FromProto(const v1::Vector3& point) { return {point.x(), point.y(), point.z()}; }
// From a request's `features`.
Features FeaturesFromProto(const google::protobuf::RepeatedField<int>& listed);
absl::StatusOr<TerrainRef> FromProto(const v1::TerrainRef& terrain);
absl::StatusOr<Profile> FromProto(const v1::Profile& profile);
// `field` names the list in the error.
absl::StatusOr<std::vector<Cell>> FromPacked(const PackedCells& xy, std::string_view field);

void ToProto(Cell cell, v1::Cell& out);
void PlaceToProto(Place place, v1::Cell& out);
void ToProto(const Rect& rect, v1::Rect& out);
void RectToProto(const FloorRect& rect, v1::Rect& out);
void ToProto(Point3 point, v1::Vector3& out);
void ToProto(const absl::Status& status, v1::Error& out);
void AppendPacked(std::span<const Cell> cells, PackedCells& out);

// Appends to a message's `xy` and, on a map of several floors, to its `floors`.
template <typename Message>
void AppendPlaces(const Floors& floors, std::span<const Cell> cells, Message& out) {
  if (floors.count() == 1) return AppendPacked(cells, *out.mutable_xy());
  for (const Cell cell : cells) {
    const Place place = PlaceOf(floors, cell);
    AppendPacked({&place.cell, 1}, *out.mutable_xy());
    out.add_floors(place.floor);
  }
}

inline void AppendPoint(Point3 point, google::protobuf::RepeatedField<double>& xyz) {
  xyz.Add(point.x);
  xyz.Add(point.y);
  xyz.Add(point.z);
}

// Refuses a field or an enum value, at any depth, that this server's proto does not have.
absl::Status RefuseUnknownFields(const google::protobuf::Message& message);

// Replaces bytes that are not UTF-8, which protobuf would refuse to read.
std::string ValidUtf8(std::string text);

}  // namespace wayline::server
