#include "server/rpc/convert.h"

#include <fmt/core.h>
#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "server/runtime/error_reason.h"

namespace wayline::server {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status RefuseUnknownValues(const Message& message, const FieldDescriptor& field) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const bool repeated = field.is_repeated();
  const int count = repeated ? reflection.FieldSize(message, &field) : 1;
  if (field.type() == FieldDescriptor::TYPE_MESSAGE) {
    for (int i = 0; i < count; ++i) {
      absl::Status status =
          RefuseUnknownFields(repeated ? reflection.GetRepeatedMessage(message, &field, i)
                                       : reflection.GetMessage(message, &field));
      if (!status.ok()) return status;
    }
  } else if (field.type() == FieldDescriptor::TYPE_ENUM) {
    for (int i = 0; i < count; ++i) {
      const int value = repeated ? reflection.GetRepeatedEnumValue(message, &field, i)
                                 : reflection.GetEnumValue(message, &field);
      if (field.enum_type()->FindValueByNumber(value) != nullptr) continue;
      return absl::InvalidArgumentError(
          fmt::format("this server does not know the value {} of {}; is the client newer?", value,
                      field.full_name()));
    }
  }
  return absl::OkStatus();
}

// The bytes in the character that `text` begins with, or 0 if that is not well-formed UTF-8.
std::size_t Utf8Length(std::string_view text) {
  constexpr std::array<std::uint32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = lead & 0x7f >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= kLeastOfLength[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

}  // namespace

Features FeaturesFromProto(const google::protobuf::RepeatedField<int>& listed) {
  const auto has = [&](v1::Feature feature) {
    return std::find(listed.begin(), listed.end(), feature) != listed.end();
  };
  return {has(v1::FEATURE_LINKS), has(v1::FEATURE_FLOORS), has(v1::FEATURE_HEXES),
          has(v1::FEATURE_MESHES)};
}

absl::StatusOr<TerrainRef> FromProto(const v1::TerrainRef& terrain) {
  if (terrain.has_id()) return TerrainRef(terrain.id());
  if (terrain.has_symbol()) return TerrainRef(terrain.symbol());
  return absl::InvalidArgumentError("a terrain needs an id or a symbol");
}

absl::StatusOr<Profile> FromProto(const v1::Profile& profile) {
  constexpr int kMaxKindsRuledOut = 256;
  constexpr std::size_t kMaxKindBytes = 128;
  Profile out;
  if (profile.diagonal() != v1::DIAGONAL_UNSPECIFIED) {
    out.diagonal = static_cast<Diagonal>(profile.diagonal() - v1::DIAGONAL_NONE);
  }
  if (profile.size_cells() > kMaxUnitSize) {
    return absl::InvalidArgumentError(fmt::format("the unit size is {}, but must be 1 to {}",
                                                  profile.size_cells(), kMaxUnitSize));
  }
  if (profile.without_link_kinds_size() > kMaxKindsRuledOut ||
      std::ranges::any_of(profile.without_link_kinds(),
                          [](const std::string& kind) { return kind.size() > kMaxKindBytes; })) {
    return absl::InvalidArgumentError(
        fmt::format("a profile may rule out {} kinds of link, of up to {} characters each",
                    kMaxKindsRuledOut, kMaxKindBytes));
  }
  out.without_link_kinds.assign(profile.without_link_kinds().begin(),
                                profile.without_link_kinds().end());
  if (!(profile.wall_cost() >= 0 && profile.wall_cost() <= kMaxCost)) {
    return absl::InvalidArgumentError(
        fmt::format("the wall cost is {}, but must be 0 to {}", profile.wall_cost(), kMaxCost));
  }
  out.wall_cost = profile.wall_cost();
  if (const double distance = profile.wall_distance_cells(); distance != 0) {
    if (!(distance >= 1 && distance <= kMaxWallDistance)) {
      return absl::InvalidArgumentError(
          fmt::format("the wall distance is {}, but must be 1 to {}", distance, kMaxWallDistance));
    }
    if (out.wall_cost == 0) return absl::InvalidArgumentError("a wall distance needs a wall cost");
    out.wall_distance = distance;
  }
  out.pay_dearest = profile.pay_dearest();
  for (const v1::TerrainRef& named : profile.see_through()) {
    absl::StatusOr<TerrainRef> terrain = FromProto(named);
    if (!terrain.ok()) return terrain.status();
    out.see_through.push_back(*std::move(terrain));
  }
  out.size = std::max<int>(1, profile.size_cells());
  for (const v1::CostOverride& change : profile.costs()) {
    absl::StatusOr<TerrainRef> terrain = FromProto(change.terrain());
    if (!terrain.ok()) return terrain.status();
    if (!change.has_cost() && !change.blocked()) {
      return absl::InvalidArgumentError("a cost override needs a cost, or `blocked` set to true");
    }
    out.costs.push_back(
        {*std::move(terrain), change.has_cost() ? std::optional(change.cost()) : std::nullopt});
  }
  return out;
}

absl::StatusOr<std::vector<Cell>> FromPacked(const PackedCells& xy, std::string_view field) {
  if (xy.size() % 2 != 0) {
    return absl::InvalidArgumentError(
        fmt::format("{} has {} numbers, but must hold pairs of x and y", field, xy.size()));
  }
  std::vector<Cell> cells;
  cells.reserve(xy.size() / 2);
  for (int i = 0; i < xy.size(); i += 2) cells.push_back({xy[i], xy[i + 1]});
  return cells;
}

void ToProto(Cell cell, v1::Cell& out) {
  out.set_x(cell.x);
  out.set_y(cell.y);
}

void PlaceToProto(Place place, v1::Cell& out) {
  ToProto(place.cell, out);
  out.set_floor(place.floor);
}

void ToProto(const Rect& rect, v1::Rect& out) {
  out.set_x(rect.x);
  out.set_y(rect.y);
  out.set_width(rect.width);
  out.set_height(rect.height);
}

void RectToProto(const FloorRect& rect, v1::Rect& out) {
  ToProto(Rect{rect.x, rect.y, rect.width, rect.height}, out);
  out.set_floor(rect.floor);
}

void ToProto(Point3 point, v1::Vector3& out) {
  out.set_x(point.x);
  out.set_y(point.y);
  out.set_z(point.z);
}

void ToProto(const absl::Status& status, v1::Error& out) {
  // A group's error is repeated for each of its queries, so what it quotes must be bounded.
  constexpr std::size_t kMaxMessageBytes = 2000;
  out.set_code(status.raw_code());
  out.set_reason(std::string(ErrorReason(status.code())));
  out.set_message(ValidUtf8(std::string(status.message().substr(0, kMaxMessageBytes))));
}

void AppendPacked(std::span<const Cell> cells, PackedCells& out) {
  if (cells.empty()) return;
  const int count = 2 * static_cast<int>(cells.size());
  out.Reserve(out.size() + count);
  std::int32_t* next = out.AddNAlreadyReserved(count);
  for (const Cell cell : cells) {
    *next++ = cell.x;
    *next++ = cell.y;
  }
}

absl::Status RefuseUnknownFields(const Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  if (const auto& unknown = reflection.GetUnknownFields(message); !unknown.empty()) {
    return absl::InvalidArgumentError(
        fmt::format("this server does not know field {} of {}; is the client newer?",
                    unknown.field(0).number(), message.GetTypeName()));
  }
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (absl::Status status = RefuseUnknownValues(message, *field); !status.ok()) return status;
  }
  return absl::OkStatus();
}

std::string ValidUtf8(std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = Utf8Length(std::string_view(text).substr(at));
    if (length == 0) text[at] = '?';
    at += std::max<std::size_t>(length, 1);
  }
  return text;
}

}  // namespace wayline::server
