#include "client/common/positions.h"

#include <fmt/core.h>

#include "client/common/flags.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {

absl::StatusOr<Cell> Positions::Parse(std::string_view text) const {
  if (world_) {
    MAPS_ASSIGN_OR_RETURN(const WorldPosition position, ParsePoint(text));
    return WorldToCell(*world_, position);
  }
  Cell cell;
  const absl::Status status = ParseValue(text, cell);
  if (status.ok()) return cell;
  if (text.find('.') == text.npos || !ParsePoint(text).ok()) return status;
  return UsageError(fmt::format("'{}' is not a cell; for world positions add --world", text));
}

absl::StatusOr<std::vector<Cell>> Positions::ParseAll(std::span<const std::string> words) const {
  std::vector<Cell> cells;
  for (const std::string& word : words) {
    MAPS_ASSIGN_OR_RETURN(cells.emplace_back(), Parse(word));
  }
  return cells;
}

Json Positions::ToJson(Cell cell) const {
  if (!world_) return Json::Pair(cell.x, cell.y);
  const WorldPosition position = CellToWorld(*world_, cell);
  return Json::Pair(position.x, position.y);
}

Json Positions::ToJson(const PackedCells& xy) const {
  return Json::ArrayOf(UnpackCells(xy), [&](Cell cell) { return ToJson(cell); });
}

std::string Positions::ToText(Cell cell) const {
  if (!world_) return fmt::format("{},{}", cell.x, cell.y);
  const WorldPosition position = CellToWorld(*world_, cell);
  return fmt::format("{:.12g},{:.12g}", position.x, position.y);
}

std::string Positions::ToText(const PackedCells& xy) const {
  std::string text;
  for (const Cell cell : UnpackCells(xy)) text.append(text.empty() ? "" : " ").append(ToText(cell));
  return text;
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
  return Rect{corner.x, corner.y, size->width, size->height};
}

std::string RectText(const v1::Rect& rect) {
  if (rect.width() == 1 && rect.height() == 1) return fmt::format("{},{}", rect.x(), rect.y());
  return fmt::format("{},{},{}x{}", rect.x(), rect.y(), rect.width(), rect.height());
}

Json RectJson(const v1::Rect& rect) {
  return Json::Object()
      .Set("x", rect.x())
      .Set("y", rect.y())
      .Set("width", rect.width())
      .Set("height", rect.height());
}

}  // namespace wayline::cli
