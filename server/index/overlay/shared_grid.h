#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "server/world/cell.h"

namespace wayline::server::overlay {

// A grid of pointers to immutable pieces, in copy-on-write pages. A copy costs a pointer for each
// 8 × 8 pieces, and a change costs one page. Pieces start null.
template <typename Piece>
class SharedGrid {
 public:
  using Ptr = std::shared_ptr<const Piece>;

  SharedGrid() = default;
  SharedGrid(int across, int down)
      : across_(across),
        down_(down),
        pages_across_((across + kPageSide - 1) / kPageSide),
        pages_(pages_across_ * ((down + kPageSide - 1) / kPageSide), std::make_shared<Page>()),
        owned_(pages_.size()) {}
  // The copy owns no page, so it never writes to one that `other` has. `other` must not be changed
  // once it has been copied.
  SharedGrid(const SharedGrid& other)
      : across_(other.across_),
        down_(other.down_),
        pages_across_(other.pages_across_),
        pages_(other.pages_),
        owned_(pages_.size()) {}
  SharedGrid(SharedGrid&&) noexcept = default;
  SharedGrid& operator=(SharedGrid&&) noexcept = default;

  int across() const { return across_; }
  int down() const { return down_; }
  int size() const { return across_ * down_; }
  bool Contains(Cell at) const { return Rect{0, 0, across_, down_}.Contains(at); }
  // Pieces count row by row.
  int NumberOf(Cell at) const { return at.y * across_ + at.x; }
  Cell PlaceOf(int number) const { return {number % across_, number / across_}; }

  const Ptr& operator[](Cell at) const { return (*pages_[PageOf(at)])[SlotOf(at)]; }
  void Set(Cell at, Ptr piece) {
    const std::size_t page = PageOf(at);
    if (!owned_[page]) pages_[page] = std::make_shared<Page>(*pages_[page]);
    owned_[page] = true;
    (*pages_[page])[SlotOf(at)] = std::move(piece);
  }

 private:
  static constexpr unsigned kPageSide = 8;
  using Page = std::array<Ptr, kPageSide * kPageSide>;

  std::size_t PageOf(Cell at) const { return at.y / kPageSide * pages_across_ + at.x / kPageSide; }
  static std::size_t SlotOf(Cell at) { return at.y % kPageSide * kPageSide + at.x % kPageSide; }

  int across_ = 0;
  int down_ = 0;
  int pages_across_ = 0;
  std::vector<std::shared_ptr<Page>> pages_;
  std::vector<bool> owned_;
};

}  // namespace wayline::server::overlay
