#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/world/cell.h"

namespace wayline::server {

// A packed cell has 14 bits of x and 17 of y, so no flag can raise a limit past these.
inline constexpr int kLargestMapSide = 1 << 14;
inline constexpr int kMaxSheetRows = 1 << 17;
inline constexpr int kMaxFloors = 64;

// A position as users name it.
struct Place {
  Cell cell;
  int floor = 0;

  bool operator==(const Place&) const = default;
};

// A rectangle as users name it.
struct FloorRect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  int floor = 0;

  bool operator==(const FloorRect&) const = default;
};

// A map's floors, which are grids of one size, and how they lie on its sheet.
//
// The sheet is one tall grid with the floors stacked from the top, so that bitmaps, tiles and
// searches know only a Cell. Between two floors lie gutter rows, which no unit may ever enter. Each
// floor begins at a multiple of 32 rows, which keeps tiles within a floor and hex rows' parity.
// A single floor is its own sheet.
class Floors {
 public:
  // All but Check need a size that has passed Check.
  constexpr Floors(int width, int height, int count = 1)
      : width_(width), height_(height), count_(count) {}

  // Refuses a size that is empty, has a side past `max_side` or more cells than its square.
  absl::Status Check(int max_side = kLargestMapSide) const;

  // Of one floor.
  constexpr int width() const { return width_; }
  constexpr int height() const { return height_; }
  constexpr int count() const { return count_; }
  // On all floors, without the gutters.
  constexpr std::int64_t cells() const { return std::int64_t{width_} * height_ * count_; }

  // The rows from the top of one floor to the top of the next.
  constexpr int pitch() const { return count_ == 1 ? height_ : (height_ / 32 + 1) * 32; }
  // The sheet ends with the last floor.
  constexpr int sheet_height() const { return (count_ - 1) * pitch() + height_; }
  // Where a floor lies on the sheet.
  constexpr Rect Area(int floor) const { return {0, floor * pitch(), width_, height_}; }

  constexpr bool HasFloor(int floor) const { return floor >= 0 && floor < count_; }
  constexpr bool Contains(Place place) const {
    return HasFloor(place.floor) && Area(0).Contains(place.cell);
  }
  // Whether any cell, even one off the sheet, is on a floor.
  constexpr bool OnAFloor(Cell cell) const {
    return Rect{0, 0, width_, sheet_height()}.Contains(cell) && !IsGutter(cell.y);
  }

  // The place must be on the map. Locate checks that.
  constexpr Cell ToSheet(Place place) const {
    return {place.cell.x, place.cell.y + place.floor * pitch()};
  }
  constexpr Rect RectOnSheet(const FloorRect& rect) const {
    return {rect.x, rect.y + rect.floor * pitch(), rect.width, rect.height};
  }
  // `what` names the place in the error, as in "the goal".
  absl::StatusOr<Cell> Locate(Place place, std::string_view what) const;
  // The same for a rectangle, which must not be empty and must lie wholly on its floor.
  absl::StatusOr<Rect> Locate(const Rect& rect, int floor) const;
  // The error lists the floors that there are.
  absl::Status CheckFloor(int floor) const;

  // These take rows and cells of the sheet. A gutter counts with the floor above it.
  constexpr bool IsGutter(int row) const { return count_ > 1 && row % pitch() >= height_; }
  constexpr int FloorOf(Cell cell) const { return count_ == 1 ? 0 : cell.y / pitch(); }
  constexpr bool SameFloor(Cell a, Cell b) const { return FloorOf(a) == FloorOf(b); }
  constexpr Place ToPlace(Cell cell) const {
    const int floor = FloorOf(cell);
    return {{cell.x, cell.y - floor * pitch()}, floor};
  }
  // The rectangle must lie on one floor.
  constexpr FloorRect RectOnFloor(const Rect& rect) const {
    const auto [corner, floor] = ToPlace({rect.x, rect.y});
    return {corner.x, corner.y, rect.width, rect.height, floor};
  }

  // For messages: "3,4", or "3,4@1" where the floor matters.
  std::string Describe(Place place) const;
  std::string Describe(Cell on_sheet) const { return Describe(ToPlace(on_sheet)); }
  // "8 x 6 map", or "8 x 6 map of 3 floors".
  std::string DescribeMap() const;

  bool operator==(const Floors&) const = default;

 private:
  int width_;
  int height_;
  int count_;
};

}  // namespace wayline::server
