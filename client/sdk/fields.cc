// The client's calls for flow fields.

#include <algorithm>
#include <bit>
#include <string>

#include "client/sdk/ask.h"
#include "wayline/client.h"

namespace wayline {
namespace {

using FieldPieces = google::protobuf::RepeatedPtrField<std::string>;

std::size_t JoinedSize(const FieldPieces& pieces) {
  std::size_t size = 0;
  for (const std::string& piece : pieces) size += piece.size();
  return size;
}

template <typename Number>
std::vector<Number> JoinPieces(const FieldPieces& pieces) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<Number> numbers(JoinedSize(pieces) / sizeof(Number));
  auto* next = reinterpret_cast<char*>(numbers.data());
  for (const std::string& piece : pieces) next = std::ranges::copy(piece, next).out;
  return numbers;
}

bool HoldsWholeFloors(const v1::GetFlowFieldRequest& request,
                      const v1::GetFlowFieldResponse& field) {
  const bool lists = request.form() == v1::FIELD_FORM_UNSPECIFIED;
  const std::size_t cells = lists ? field.directions_size() : JoinedSize(field.direction_bytes());
  const std::size_t floats = request.form() == v1::FIELD_FORM_BYTES_AND_FLOATS ? cells : 0;
  if (JoinedSize(field.cost_floats()) != floats * sizeof(float) ||
      field.costs_size() != field.directions_size()) {
    return false;
  }
  if (cells == 0) return request.crop() && field.width() == 0;
  return field.width() > 0 && field.height() > 0 &&
         cells % (static_cast<std::size_t>(field.width()) * field.height()) == 0;
}

}  // namespace

std::optional<std::size_t> CompactField::IndexOf(Cell position) const {
  const std::int64_t x = std::int64_t{position.x} - area.x;
  const std::int64_t y = std::int64_t{position.y} - area.y;
  const std::int64_t floor = std::int64_t{position.floor} - area.floor;
  if (x < 0 || x >= area.width || y < 0 || y >= area.height || floor < 0) return std::nullopt;
  const std::size_t index = (floor * area.height + y) * area.width + x;
  return index < directions.size() ? std::optional(index) : std::nullopt;
}

std::optional<Cell> CompactField::Next(Cell position) const {
  const std::optional<std::size_t> index = IndexOf(position);
  if (!index || directions[*index] == kNoWay) return std::nullopt;
  if (directions[*index] == kByLink) {
    const auto link = std::ranges::find(
        links, position, [](const v1::FieldLink& each) { return ToCell(each.from()); });
    return link != links.end() ? std::optional(ToCell(link->to())) : std::nullopt;
  }
  const Cell step = StepOf(static_cast<v1::Direction>(directions[*index]));
  return Cell{position.x + step.x, position.y + step.y, position.floor};
}

absl::StatusOr<v1::GetFlowFieldResponse> Client::GetFlowField(
    const v1::GetFlowFieldRequest& request) const {
  v1::GetFlowFieldRequest opted_in = request;
  route_->OptIn(opted_in);
  auto field =
      internal::Ask<v1::GetFlowFieldResponse>(*route_, "PathService/GetFlowField", opted_in);
  if (field.ok() && !HoldsWholeFloors(request, *field)) {
    return absl::InternalError("the field that the server sent does not cover the map");
  }
  return field;
}

absl::StatusOr<CompactField> Client::GetCompactField(v1::GetFlowFieldRequest request) const {
  if (request.form() == v1::FIELD_FORM_UNSPECIFIED) request.set_form(v1::FIELD_FORM_BYTES);
  const absl::StatusOr<v1::GetFlowFieldResponse> field = GetFlowField(request);
  if (!field.ok()) return field.status();
  return CompactField{
      .map_uid = field->map_uid(),
      .map_version = field->map_version(),
      .area = {field->x(), field->y(), field->width(), field->height(), request.window().floor()},
      .directions = JoinPieces<std::uint8_t>(field->direction_bytes()),
      .costs = JoinPieces<float>(field->cost_floats()),
      .links = {field->links().begin(), field->links().end()}};
}

}  // namespace wayline
