#include "client/common/positions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client/common/flags.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

// Short of a double's noise, yet fine enough to tell cells apart however far off they are.
std::string WorldNumber(double value, double cell_size) {
  const double cells_away = std::abs(value) / (cell_size > 0 ? cell_size : 1);
  const int digits = static_cast<int>(std::clamp(std::log10(cells_away + 1) + 5, 12.0, 17.0));
  return fmt::format("{:.{}g}", value, digits);
}

}  // namespace

absl::StatusOr<Cell> Positions::Parse(std::string_view text) const {
  std::string_view xy = text;
  Cell cell;
  MAPS_RETURN_IF_ERROR(TakeFloor(xy, cell.floor));
  if (unit_ == Unit::kWorld) {
    MAPS_ASSIGN_OR_RETURN(const WorldPosition position, ParsePoint(xy));
    return WorldToCell(layout_, position, cell.floor);
  }
  const absl::Status status = ParseValue(text, cell);
  if (status.ok()) return cell;
  if (xy.find('.') == xy.npos || !ParsePoint(xy).ok()) return status;
  return UsageError(fmt::format("'{}' is not a cell; for world positions add --world", text));
}

absl::StatusOr<std::vector<Cell>> Positions::ParseAll(std::span<const std::string> words) const {
  std::vector<Cell> cells;
  for (const std::string& word : words) {
    MAPS_ASSIGN_OR_RETURN(cells.emplace_back(), Parse(word));
  }
  return cells;
}

WorldPosition Positions::Coordinates(Cell cell) const {
  if (unit_ == Unit::kWorld) return CellToWorld(layout_, cell);
  return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
}

Json Positions::ToJson(Cell cell) const {
  const auto [x, y] = Coordinates(cell);
  Json position = Json::Pair(x, y);
  if (ShowsFloor(cell.floor)) position.Push(cell.floor);
  return position;
}

Json Positions::ToJson(const PackedCells& xy, const PackedCells& floors) const {
  const bool with_floors = ShowsFloor(0) || !floors.empty();
  Json list = Json::Array();
  for (const Cell cell : UnpackCells(xy, floors)) {
    const auto [x, y] = Coordinates(cell);
    with_floors ? list.PushNumbers({x, y, static_cast<double>(cell.floor)})
                : list.PushNumbers({x, y});
  }
  return list;
}

std::string Positions::FloorSuffix(int floor) const {
  return ShowsFloor(floor) ? fmt::format("@{}", floor) : "";
}

std::string Positions::ToText(Cell cell) const {
  if (unit_ == Unit::kCells) return fmt::format("{},{}{}", cell.x, cell.y, FloorSuffix(cell.floor));
  const auto [x, y] = Coordinates(cell);
  const double cell_size = layout_.placement().cell_size();
  return WorldNumber(x, cell_size) + ',' + WorldNumber(y, cell_size) + FloorSuffix(cell.floor);
}

std::string Positions::ToText(const PackedCells& xy, const PackedCells& floors) const {
  std::string text;
  for (const Cell cell : UnpackCells(xy, floors)) {
    text.append(text.empty() ? "" : " ").append(ToText(cell));
  }
  return text;
}

std::string Positions::ToText(const v1::Rect& rect) const {
  const bool one_cell = rect.width() == 1 && rect.height() == 1;
  return fmt::format("{},{}{}{}", rect.x(), rect.y(),
                     one_cell ? "" : fmt::format(",{}x{}", rect.width(), rect.height()),
                     FloorSuffix(rect.floor()));
}

absl::Status CheckFloor(const v1::MapInfo& map, int floor) {
  const int floors = FloorCount(map.layout());
  if (floor >= 0 && floor < floors) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format("map '{}' has no floor {}; it has {}, from 0",
                                                map.name(), floor, Count(floors, "floor")));
}

absl::StatusOr<WorldPosition> ParsePoint(std::string_view text) {
  WorldPosition point;
  const std::size_t comma = text.find(',');
  if (comma != text.npos && ParseValue(text.substr(0, comma), point.x).ok() &&
      ParseValue(text.substr(comma + 1), point.y).ok()) {
    return point;
  }
  return UsageError(fmt::format("'{}' is not a position; write X,Y, as in 1.5,-20", text));
}

absl::StatusOr<Rect> ParseSize(std::string_view text) {
  Rect size;
  const std::size_t times = text.find('x');
  if (ParseValue(text.substr(0, times), size.width).ok() &&
      ParseValue(times == text.npos ? text : text.substr(times + 1), size.height).ok() &&
      size.width > 0 && size.height > 0) {
    return size;
  }
  return UsageError(fmt::format("'{}' is not a size; write WIDTHxHEIGHT, as in 64x48", text));
}

absl::StatusOr<Rect> ParseRect(std::string_view text) {
  int floor = 0;
  MAPS_RETURN_IF_ERROR(TakeFloor(text, floor));
  const std::size_t second_comma = text.find(',', text.find(',') + 1);
  Cell corner;
  absl::StatusOr<Rect> size = Rect();
  if (second_comma != text.npos) size = ParseSize(text.substr(second_comma + 1));
  // A bare third number could be a slip for a second cell, so a size needs its "x".
  if (!ParseValue(text.substr(0, second_comma), corner).ok() || !size.ok() ||
      (second_comma != text.npos && text.find('x') == text.npos)) {
    return UsageError(fmt::format(
        "'{}' is neither a cell X,Y nor a rectangle X,Y,WIDTHxHEIGHT, as in 3,4,10x2", text));
  }
  return Rect{corner.x, corner.y, size->width, size->height, floor};
}

Json RectJson(const v1::Rect& rect) {
  return Json::Object()
      .Set("x", rect.x())
      .Set("y", rect.y())
      .Set("width", rect.width())
      .Set("height", rect.height())
      .Set("floor", rect.floor());
}

}  // namespace wayline::cli
