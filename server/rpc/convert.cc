#include "server/rpc/convert.h"

#include <fmt/core.h>
#include <google/protobuf/stubs/common.h>
#include <google/protobuf/unknown_field_set.h>

#include <algorithm>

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

}  // namespace

Features FeaturesFromProto(const google::protobuf::RepeatedField<int>& listed) {
  const auto has = [&](v1::Feature feature) {
    return std::find(listed.begin(), listed.end(), feature) != listed.end();
  };
  return {has(v1::FEATURE_LINKS), has(v1::FEATURE_FLOORS), has(v1::FEATURE_HEXES)};
}

absl::StatusOr<TerrainRef> FromProto(const v1::TerrainRef& terrain) {
  if (terrain.has_id()) return TerrainRef(terrain.id());
  if (terrain.has_symbol()) return TerrainRef(terrain.symbol());
  return absl::InvalidArgumentError("a terrain needs an id or a symbol");
}

absl::StatusOr<Profile> FromProto(const v1::Profile& profile) {
  Profile out;
  if (profile.diagonal() != v1::DIAGONAL_UNSPECIFIED) {
    out.diagonal = static_cast<Diagonal>(profile.diagonal() - v1::DIAGONAL_NONE);
  }
  if (profile.size_cells() > kMaxUnitSize) {
    return absl::InvalidArgumentError(fmt::format("the unit size is {}, but must be 1 to {}",
                                                  profile.size_cells(), kMaxUnitSize));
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
  google::protobuf::internal::UTF8CoerceToStructurallyValid(text, text.data(), '?');
  return text;
}

}  // namespace wayline::server
