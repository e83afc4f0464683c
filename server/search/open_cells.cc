#include "server/search/open_cells.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <string>

namespace wayline::server {
namespace {

// Clears the bits `last` and up to `count` - 1 before it in one row, or takes them from `original`.
void MarkRun(BitGrid& grid, const BitGrid& original, int row, int last, int count, bool blocked) {
  const int first = std::max(0, last - count + 1);
  for (int word = first / 64; word <= last / 64; ++word) {
    const std::uint64_t run = ~std::uint64_t{0} << std::max(0, first - 64 * word) &
                              ~std::uint64_t{0} >> std::max(0, 64 * word + 63 - last);
    std::uint64_t& bits = grid.Row(row)[word];
    bits = blocked ? bits & ~run : original.Row(row)[word];
  }
}

}  // namespace

// A worker's copies, the most recently used first.
class OpenCells::Copies {
 public:
  Bitmaps& For(const MapView& view) {
    const ContentPtr& content = view.snapshot()->content;
    const auto found = std::ranges::find_if(copies_, [&](const Copy& copy) {
      const bool same_content =
          !copy.content.owner_before(content) && !content.owner_before(copy.content);
      return same_content && copy.movement_key == view.movement_key();
    });
    if (found != copies_.end()) {
      copies_.splice(copies_.begin(), copies_, found);
    } else {
      MakeRoom();
      const Passability& original = view.passability();
      copies_.push_front({content,
                          view.movement_key(),
                          {original.rows(), original.columns(),
                           view.unit_size() > 1 ? original.passable_cells() : BitGrid()}});
    }
    return copies_.front().bitmaps;
  }

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const Copy& copy : copies_) sum += copy.bytes();
    return sum;
  }

 private:
  static constexpr int kMaxCopies = 64;
  static constexpr std::size_t kKeptBytes = std::size_t{32} << 20;

  struct Copy {
    std::weak_ptr<const MapContent> content;
    std::string movement_key;
    Bitmaps bitmaps;

    std::size_t bytes() const {
      return bitmaps.rows.bytes() + bitmaps.columns.bytes() + bitmaps.passable_cells.bytes();
    }
  };

  void MakeRoom() {
    int count = 0;
    std::size_t bytes = 0;
    copies_.remove_if([&](const Copy& copy) {
      if (copy.content.expired()) return true;
      bytes += copy.bytes();
      // The latest may be in use, by the same query for another view.
      return ++count > 1 && (count >= kMaxCopies || bytes > kKeptBytes);
    });
  }

  std::list<Copy> copies_;
};

void OpenCells::Block(std::optional<Cell> start, Workspace& workspace) {
  const int size = view_.unit_size();
  const auto under_unit = [&](Cell cell) {
    if (!start || !view_.Contains(*start)) return false;
    const bool covered = view_.lattice().hex()
                             ? view_.lattice().StepsBetween(*start, cell) < size
                             : Rect{start->x, start->y, size, size}.Contains(cell);
    return covered && view_.floors().SameFloor(*start, cell);
  };
  if (view_.lattice().hex()) footprints_ = HexFootprints(view_.lattice(), size);
  const BitGrid& passable = view_.passability().passable_cells();
  for (const Cell cell : avoid_) {
    if (!passable.TestAnywhere(cell) || under_unit(cell)) continue;
    if (copy_ == nullptr) {
      copy_ = &workspace.Get<Copies>().For(view_);
      ++copy_->users;
    }
    Mark(cell, true);
  }
}

void OpenCells::Restore() {
  for (const Cell cell : avoid_) {
    if (view_.Contains(cell)) Mark(cell, false);
  }
}

void OpenCells::Mark(Cell cell, bool blocked) {
  if (view_.lattice().hex()) {
    MarkAroundHex(cell, blocked);
  } else {
    MarkAroundSquare(cell, blocked);
  }
  if (view_.unit_size() > 1) {
    const BitGrid& original = view_.passability().passable_cells();
    MarkRun(copy_->passable_cells, original, cell.y, cell.x, 1, blocked);
  }
}

// A hex unit covers a cell from just those positions that it would cover if it stood on that cell.
void OpenCells::MarkAroundHex(Cell cell, bool blocked) {
  for (const auto [dy, first_dx, last_dx] : footprints_[view_.lattice().IsShifted(cell) ? 1 : 0]) {
    const int y = cell.y + dy;
    if (y < 0 || y >= view_.height()) continue;
    const int last = std::min(cell.x + last_dx, view_.width() - 1);
    MarkRun(copy_->rows, view_.open(), y, last, last - (cell.x + first_dx) + 1, blocked);
  }
}

void OpenCells::MarkAroundSquare(Cell cell, bool blocked) {
  const Passability& original = view_.passability();
  const int size = view_.unit_size();
  for (int y = std::max(0, cell.y - size + 1); y <= cell.y; ++y) {
    MarkRun(copy_->rows, original.rows(), y, cell.x, size, blocked);
  }
  for (int x = std::max(0, cell.x - size + 1); x <= cell.x; ++x) {
    MarkRun(copy_->columns, original.columns(), x, cell.y, size, blocked);
  }
}

}  // namespace wayline::server
