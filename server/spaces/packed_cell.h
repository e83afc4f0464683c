#pragma once

#include <compare>
#include <cstdint>
#include <utility>

#include "server/world/cell.h"
#include "server/world/floors.h"

namespace wayline::server {

// A cell of the sheet in the low 31 bits of a word. Packed cells sort row by row.
class PackedCell {
 public:
  PackedCell() = default;
  constexpr explicit PackedCell(Cell cell) : bits_(cell.y << kBitsOfX | cell.x) {}
  static constexpr PackedCell FromBits(std::uint32_t bits) { return PackedCell(bits); }

  constexpr Cell Unpack() const {
    return {static_cast<int>(bits_ % kLargestMapSide), static_cast<int>(bits_ >> kBitsOfX)};
  }
  constexpr std::uint32_t bits() const { return bits_; }

  // It means nothing unless the step ends on the sheet.
  constexpr PackedCell operator+(Cell step) const {
    return PackedCell(bits_ + step.y * kLargestMapSide + step.x);
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  friend constexpr std::strong_ordering operator<=>(PackedCell, PackedCell) = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, PackedCell cell) {
    return Hash::combine(std::move(hash), cell.bits_);
  }

 private:
  static constexpr int kBitsOfX = 14;
  static_assert(kLargestMapSide == 1 << kBitsOfX && kMaxSheetRows <= 1 << (31 - kBitsOfX));

  constexpr explicit PackedCell(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_;
};

}  // namespace wayline::server
