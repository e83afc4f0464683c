#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/search/workspace.h"
#include "server/world/cell.h"

namespace wayline::server::squads {

// A value for each cell of a sheet, which takes memory only for the pages that have been written.
// A read is three loads and no branch. Cells must be on the sheet.
template <typename T>
class PagedGrid {
 public:
  static constexpr int kPageSide = 8;
  static constexpr int kPageCells = kPageSide * kPageSide;

  PagedGrid(int width, int height, T blank = {})
      : across_((width + 63) / 64),
        blocks_(static_cast<std::size_t>(across_) * ((height + 63) / 64)),
        pages_(kBlockPages),
        values_(kPageCells, blank) {}

  const T& At(Cell cell) const { return values_[PageOf(cell) + OffsetOf(cell)]; }
  bool HasPage(Cell cell) const { return PageOf(cell) != 0; }
  // How many cells its pages have.
  std::size_t size() const { return values_.size() - kPageCells; }
  bool empty() const { return values_.size() == kPageCells; }

  // Adds the cell's page if need be, which ends the life of earlier references.
  T& operator[](Cell cell) {
    const std::uint32_t page = PageOf(cell);
    return values_[(page != 0 ? page : AddPage(cell)) + OffsetOf(cell)];
  }
  // Null if the cell has no page.
  T* Find(Cell cell) {
    const std::uint32_t page = PageOf(cell);
    return page != 0 ? &values_[page + OffsetOf(cell)] : nullptr;
  }

  void Prefetch(Cell cell) const { __builtin_prefetch(&At(cell)); }

  // Where a cell's value is in memory, relative to that of another cell in its page.
  static constexpr int Stride(Cell step) { return step.y * kPageSide + step.x; }
  // A bit for each of kSteps that leaves the cell's page.
  static unsigned StepsOffPage(Cell cell) {
    constexpr std::uint8_t kByColumn[kPageSide] = {0xe0, 0, 0, 0, 0, 0, 0, 0x0e};
    constexpr std::uint8_t kByRow[kPageSide] = {0x83, 0, 0, 0, 0, 0, 0, 0x38};
    return kByColumn[cell.x & 7] | kByRow[cell.y & 7];
  }

  // Of all pages, in no order.
  std::span<T> values() { return std::span(values_).subspan(kPageCells); }

  void Clear() {
    std::ranges::fill(blocks_, 0);
    pages_.resize(kBlockPages);
    values_.resize(kPageCells);
  }
  void ShrinkToFit() {
    pages_.shrink_to_fit();
    values_.shrink_to_fit();
  }
  std::size_t bytes() const { return BytesOf(blocks_, pages_, values_); }

 private:
  static constexpr int kBlockPages = 64;

  static int OffsetOf(Cell cell) { return (cell.y & 7) * 8 + (cell.x & 7); }
  static int PlaceInBlock(Cell cell) { return (cell.y & 56) + (cell.x >> 3 & 7); }
  int BlockOf(Cell cell) const { return (cell.y >> 6) * across_ + (cell.x >> 6); }
  std::uint32_t PageOf(Cell cell) const {
    return pages_[blocks_[BlockOf(cell)] + PlaceInBlock(cell)];
  }

  std::uint32_t AddPage(Cell cell) {
    std::uint32_t& block = blocks_[BlockOf(cell)];
    if (block == 0) {
      block = pages_.size();
      pages_.resize(block + kBlockPages);
    }
    const std::uint32_t page = values_.size();
    values_.resize(page + kPageCells);
    std::copy_n(values_.begin(), kPageCells, values_.begin() + page);
    return pages_[block + PlaceInBlock(cell)] = page;
  }

  // Each list holds offsets into the next. Offset 0 is a block of blank pages, or a blank page.
  int across_;
  std::vector<std::uint32_t> blocks_;  // Of 64 × 64 cells.
  std::vector<std::uint32_t> pages_;
  std::vector<T> values_;
};

}  // namespace wayline::server::squads
