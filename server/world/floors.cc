#include "server/world/floors.h"

#include <fmt/core.h>

namespace wayline::server {

absl::Status Floors::Check(int max_side) const {
  if (width_ < 1 || height_ < 1 || width_ > max_side || height_ > max_side) {
    return absl::InvalidArgumentError(fmt::format(
        "the map is {} x {} cells, but each side must be 1 to {}", width_, height_, max_side));
  }
  if (count_ < 1 || count_ > kMaxFloors) {
    return absl::InvalidArgumentError(
        fmt::format("the map has {} floors, but must have 1 to {}", count_, kMaxFloors));
  }
  if (const std::int64_t most = std::int64_t{max_side} * max_side; cells() > most) {
    return absl::InvalidArgumentError(
        fmt::format("{} floors of {} x {} have {} cells in all, and the limit is {}", count_,
                    width_, height_, cells(), most));
  }
  if (sheet_height() <= kMaxSheetRows) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("the map has {} floors, but at a height of {} cells the limit is {}", count_,
                  height_, (kMaxSheetRows - height_) / pitch() + 1));
}

absl::Status Floors::CheckFloor(int floor) const {
  if (HasFloor(floor)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      count_ == 1
          ? fmt::format("there is no floor {}; the map has only floor 0", floor)
          : fmt::format("there is no floor {}; the map has floors 0 to {}", floor, count_ - 1));
}

absl::StatusOr<Cell> Floors::Locate(Place place, std::string_view what) const {
  if (Contains(place)) return ToSheet(place);
  if (const absl::Status status = CheckFloor(place.floor); !status.ok()) {
    return absl::InvalidArgumentError(fmt::format("{} {} is off the map: {}", what, Describe(place),
                                                  std::string{status.message()}));
  }
  return absl::InvalidArgumentError(
      fmt::format("{} {} is outside the {} x {} map", what, Describe(place), width_, height_));
}

absl::StatusOr<Rect> Floors::Locate(const Rect& rect, int floor) const {
  const Place corner{{rect.x, rect.y}, floor};
  if (rect.width >= 1 && rect.height >= 1 && Contains(corner) && rect.width <= width_ - rect.x &&
      rect.height <= height_ - rect.y) {
    return Rect{rect.x, ToSheet(corner).y, rect.width, rect.height};
  }
  if (rect.width == 1 && rect.height == 1) return Locate(corner, "the cell").status();
  if (absl::Status status = CheckFloor(floor); !status.ok()) return status;
  return absl::InvalidArgumentError(
      fmt::format("the {} x {} rectangle at {} is not within the {} x {} map", rect.width,
                  rect.height, Describe(corner), width_, height_));
}

std::string Floors::Describe(Place place) const {
  if (count_ == 1 && place.floor == 0) return fmt::format("{},{}", place.cell.x, place.cell.y);
  return fmt::format("{},{}@{}", place.cell.x, place.cell.y, place.floor);
}

std::string Floors::DescribeMap() const {
  if (count_ == 1) return fmt::format("{} x {} map", width_, height_);
  return fmt::format("{} x {} map of {} floors", width_, height_, count_);
}

}  // namespace wayline::server
