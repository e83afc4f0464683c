#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "wayline/cells.h"
#include "wayline/requests.h"
#include "wayline/v1/paths.pb.h"

namespace wayline {

// A flow field as flat arrays: row by row from the top left, and floor by floor.
struct CompactField {
  // A byte of `directions` is one of these, or a v1::Direction of 1 to 8.
  static constexpr std::uint8_t kAtGoal = 0;
  static constexpr std::uint8_t kByLink = 9;
  static constexpr std::uint8_t kNoWay = 255;

  // Where a position is in the arrays. Empty if it was not sent.
  std::optional<std::size_t> IndexOf(Cell position) const;
  // Where to go from there: the position itself at a goal, and the far end of a link. Empty where
  // there is no way, or the position was not sent.
  std::optional<Cell> Next(Cell position) const;

  std::uint64_t map_uid = 0;
  std::uint64_t map_version = 0;
  Rect area;  // What was sent of its floor, and of any floors above it.
  std::vector<std::uint8_t> directions;
  std::vector<float> costs;  // Empty unless the form was FIELD_FORM_BYTES_AND_FLOATS.
  std::vector<v1::FieldLink> links;
};

}  // namespace wayline
