#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "server/spaces/bit_grid.h"
#include "server/spaces/profile.h"

// A Jumper tells jump point search how far it can go from an open position, by a direction in
// kSteps. A positive answer counts the steps to the next position
// that must be looked at, and any other is minus the steps that can be taken before a wall.
//   Straight<Direction>(from)  looks for a forced neighbour
//   Sweep<Direction>(from)     may pass over positions whose side scans would find nothing

namespace wayline::server {

// Scans the rows of a bitmap, 56 cells at a time.
class RowScanner {
 public:
  explicit RowScanner(const BitGrid& grid)
      : origin_(reinterpret_cast<const char*>(grid.Row(0))),
        pitch_(grid.stride() * std::ptrdiff_t{sizeof(std::uint64_t)}) {}

  // To higher x if Forward, or else to lower.
  template <bool Forward>
  [[gnu::always_inline]] int Jump(int x, int y) const {
    const char* at = origin_ + y * pitch_ + (x >> 3) - (Forward ? 0 : 7);
    const int skip = Forward ? x & 7 : 7 - (x & 7);
    for (int passed = 0;; passed += kWindow, at += Forward ? kWindow / 8 : -kWindow / 8) {
      const std::uint64_t walls = ~Load(at);
      const std::uint64_t stops =
          walls | Opens<Forward>(Load(at - pitch_)) | Opens<Forward>(Load(at + pitch_));
      // The position itself does not count.
      const std::uint64_t ahead = Forward ? stops >> skip >> 1 : stops << skip << 1;
      if (ahead == 0) continue;
      const int clear = Forward ? std::countr_zero(ahead) : std::countl_zero(ahead);
      const bool is_wall = (walls >> (Forward ? skip + 1 + clear : 62 - skip - clear) & 1) != 0;
      return is_wall ? -(passed + clear) : passed + clear + 1;
    }
  }

 private:
  static constexpr int kWindow = 56;

  static std::uint64_t Load(const char* at) {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t bits = 0;
    std::memcpy(&bits, at, sizeof bits);
    return bits;
  }

  // The open cells that follow a blocked one.
  template <bool Forward>
  static std::uint64_t Opens(std::uint64_t cells) {
    return cells & ~(Forward ? cells << 1 : cells >> 1);
  }

  const char* origin_;
  std::ptrdiff_t pitch_;
};

// The Jumper that needs nothing but the bitmaps.
class BitJumper {
 public:
  BitJumper(const BitGrid& rows, const BitGrid& columns)
      : open_(rows), rows_(rows), columns_(columns) {}

  template <int Direction>
  [[gnu::always_inline]] int Straight(Cell from) const {
    constexpr Cell kStep = kSteps[Direction];
    return kStep.y == 0 ? rows_.Jump<(kStep.x > 0)>(from.x, from.y)
                        : columns_.Jump<(kStep.y > 0)>(from.y, from.x);
  }

  template <int Direction>
  [[gnu::always_inline]] int Sweep(Cell from) const {
    return CanStep(open_, Diagonal::kStrict, from, kSteps[Direction]) ? 1 : 0;
  }

 private:
  const BitGrid& open_;
  RowScanner rows_;
  RowScanner columns_;
};

}  // namespace wayline::server
