#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "server/spaces/map_view.h"

namespace wayline::server {

// For a view of squares: which steps are legal and join two cells of one cost. The bits of a row,
// a column or a diagonal lie together, so a whole run is tested in about one load.
class EvenRuns {
 public:
  explicit EvenRuns(const MapView& view);
  static std::size_t BytesFor(const MapView& view);

  // Whether that holds for each step of a run. Both of its ends must be on the sheet.
  bool Joins(Cell from, int direction, int steps) const {
    const Layout& layout = layouts_[direction];
    std::size_t bit = layout.BitAt(from) - (layout.reversed ? steps : 0);
    for (; steps > kBitsPerLoad; steps -= kBitsPerLoad, bit += kBitsPerLoad) {
      if (!AreSet(bit, kBitsPerLoad)) return false;
    }
    return AreSet(bit, steps);
  }

 private:
  static constexpr int kBitsPerLoad = 56;

  // Where one direction's bits lie. Each step has one bit, which the step back shares.
  struct Layout {
    std::int64_t BitAt(Cell cell) const { return origin + cell.x * per_x + cell.y * per_y; }

    std::int64_t origin = 0;
    std::int64_t per_x = 0;
    std::int64_t per_y = 0;
    bool reversed = false;  // Whether a step leads to the bit before, which is then its own.
  };
  using Layouts = std::array<Layout, 8>;

  // Returns how many bytes they take.
  static std::size_t LayOut(const MapView& view, Layouts& layouts);

  bool AreSet(std::size_t first, int count) const {
    std::uint64_t word = 0;
    std::memcpy(&word, &bits_[first / 8], sizeof word);
    return (~word >> first % 8 & ((std::uint64_t{1} << count) - 1)) == 0;
  }

  Layouts layouts_;
  std::vector<std::uint8_t> bits_;
};

}  // namespace wayline::server
