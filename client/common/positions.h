// Positions as the user writes and reads them: cells, or with --world the game's own units.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/common/output.h"
#include "wayline/cells.h"
#include "wayline/requests.h"

namespace wayline::cli {

class Positions {
 public:
  // In cells.
  Positions() = default;
  // In the world that `layout` places the grid in.
  explicit Positions(v1::Layout layout) : world_(std::move(layout)) {}

  absl::StatusOr<Cell> Parse(std::string_view text) const;
  absl::StatusOr<std::vector<Cell>> ParseAll(std::span<const std::string> words) const;

  // [x,y]
  Json ToJson(Cell cell) const;
  Json ToJson(const PackedCells& xy) const;
  // "x,y", and several of them between spaces.
  std::string ToText(Cell cell) const;
  std::string ToText(const PackedCells& xy) const;

 private:
  std::optional<v1::Layout> world_;
};

// X,Y with fractions allowed.
absl::StatusOr<WorldPosition> ParsePoint(std::string_view text);
// WIDTHxHEIGHT, or one number for a square, as a rectangle at 0,0.
absl::StatusOr<Rect> ParseSize(std::string_view text);
// X,Y or X,Y,WIDTHxHEIGHT.
absl::StatusOr<Rect> ParseRect(std::string_view text);
std::string RectText(const v1::Rect& rect);
Json RectJson(const v1::Rect& rect);

}  // namespace wayline::cli
