#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "server/world/cell.h"

namespace wayline::server {

// One bit a cell, set where it is open. A margin of zeros surrounds the grid, one row above and
// below and at least one word to each side, so that a scan or a look at a neighbour needs no
// bounds check.
class BitGrid {
 public:
  BitGrid() = default;
  BitGrid(int width, int height)
      : width_(width),
        height_(height),
        stride_((width + 63) / 64 + 1),
        words_(static_cast<std::size_t>(height + 2) * stride_ + 2) {}

  int width() const { return width_; }
  int height() const { return height_; }
  std::size_t bytes() const { return words_.size() * sizeof(std::uint64_t); }

  // Words from one row to the next.
  int stride() const { return stride_; }
  // Cell x is bit x % 64 of word x / 64. Rows -1 to height exist, and so does word -1 of each.
  const std::uint64_t* Row(int y) const { return &words_[(y + 1) * stride_ + 1]; }
  std::uint64_t* Row(int y) { return &words_[(y + 1) * stride_ + 1]; }

  // The cell must be on the grid or beside it.
  bool Test(Cell cell) const { return (Row(cell.y)[cell.x >> 6] >> (cell.x & 63) & 1) != 0; }
  // For any cell at all.
  bool TestAnywhere(Cell cell) const {
    return Rect{0, 0, width_, height_}.Contains(cell) && Test(cell);
  }

  // The cells of a row from `first_x` on, from one load, the first in the lowest bit. That cell
  // must be on the grid or beside it. Only kCellsPerLoad of the bits can be relied on.
  template <typename Word>
  Word CellsFrom(int first_x, int y) const {
    static_assert(std::endian::native == std::endian::little);
    Word bits = 0;
    std::memcpy(&bits, reinterpret_cast<const char*>(Row(y)) + (first_x >> 3), sizeof bits);
    return bits >> (first_x & 7);
  }
  template <typename Word>
  static constexpr int kCellsPerLoad = 8 * sizeof(Word) - 7;

  unsigned ThreeCells(int first_x, int y) const { return CellsFrom<std::uint16_t>(first_x, y) & 7; }
  // A bit for each of the 3 × 3 cells around one on the grid, row by row, from three loads.
  unsigned NineCellsAround(Cell cell) const {
    return ThreeCells(cell.x - 1, cell.y - 1) | ThreeCells(cell.x - 1, cell.y) << 3 |
           ThreeCells(cell.x - 1, cell.y + 1) << 6;
  }

  // The cell must be on the grid.
  void Set(Cell cell, bool open) {
    std::uint64_t& word = Row(cell.y)[cell.x >> 6];
    const std::uint64_t bit = std::uint64_t{1} << (cell.x & 63);
    word = open ? word | bit : word & ~bit;
  }

  bool operator==(const BitGrid&) const = default;

 private:
  int width_ = 0;
  int height_ = 0;
  std::ptrdiff_t stride_ = 0;
  std::vector<std::uint64_t> words_;
};

// Some whole rows of a BitGrid as a grid of their own: one floor of a sheet.
class BitRows {
 public:
  // The rows next to `area` must be closed.
  BitRows(const BitGrid& grid, const Rect& area) : grid_(grid), area_(area) {}
  explicit BitRows(const BitGrid& grid) : BitRows(grid, {0, 0, grid.width(), grid.height()}) {}

  int width() const { return area_.width; }
  int height() const { return area_.height; }
  bool Test(Cell cell) const { return grid_.Test({cell.x, cell.y + area_.y}); }
  bool TestAnywhere(Cell cell) const {
    return Rect{0, 0, width(), height()}.Contains(cell) && Test(cell);
  }

 private:
  const BitGrid& grid_;
  Rect area_;
};

}  // namespace wayline::server
