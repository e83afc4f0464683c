// Positions as the user writes and reads them: cells, or with --world the game's own units.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/common/output.h"
#include "wayline/cells.h"
#include "wayline/requests.h"

namespace wayline::cli {

class Positions {
 public:
  enum class Unit { kCells, kWorld };

  // In cells, on a map of which nothing is known.
  Positions() = default;
  explicit Positions(v1::Layout layout, Unit unit = Unit::kCells)
      : layout_(std::move(layout)), unit_(unit) {}

  const v1::Layout& layout() const { return layout_; }
  // Then the functions below do not apply, but those of points.h.
  bool on_mesh() const { return layout_.topology() == v1::TOPOLOGY_MESH; }
  bool in_world() const { return unit_ == Unit::kWorld; }

  // X,Y or X,Y@FLOOR.
  absl::StatusOr<Cell> Parse(std::string_view text) const;
  absl::StatusOr<std::vector<Cell>> ParseAll(std::span<const std::string> words) const;

  // [x,y], or on a map of several floors [x,y,floor].
  Json ToJson(Cell cell) const;
  Json ToJson(const PackedCells& xy, const PackedCells& floors = {}) const;
  // As Parse takes them, several between spaces.
  std::string ToText(Cell cell) const;
  std::string ToText(const PackedCells& xy, const PackedCells& floors = {}) const;
  std::string ToText(const v1::Rect& rect) const;

 private:
  bool ShowsFloor(int floor) const { return floor != 0 || FloorCount(layout_) > 1; }
  std::string FloorSuffix(int floor) const;
  WorldPosition Coordinates(Cell cell) const;

  v1::Layout layout_;
  Unit unit_ = Unit::kCells;
};

// Refuses a floor that the map lacks.
absl::Status CheckFloor(const v1::MapInfo& map, int floor);

// X,Y with fractions allowed.
absl::StatusOr<WorldPosition> ParsePoint(std::string_view text);
// WIDTHxHEIGHT, or one number for a square, as a rectangle at 0,0.
absl::StatusOr<Rect> ParseSize(std::string_view text);
// X,Y or X,Y,WIDTHxHEIGHT, either with @FLOOR or without.
absl::StatusOr<Rect> ParseRect(std::string_view text);
Json RectJson(const v1::Rect& rect);

}  // namespace wayline::cli
