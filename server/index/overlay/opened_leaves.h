#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "server/index/overlay/tile_levels.h"
#include "server/search/workspace.h"

namespace wayline::server::overlay {

// The leaves that one search must look inside, each with a Note, and the tiles above them, which it
// therefore cannot take whole. Forgetting them takes constant time.
template <typename Note>
class OpenedLeaves {
 public:
  void Reset(int across, int down) {
    if (++search_ == 0) *this = {};
    across_ = across;
    for (int level = 0; level <= kMaxLevel; ++level) {
      const std::size_t size = IndexOf({across - 1, down - 1}, level) + 1;
      if (marks_[level].size() < size) marks_[level].resize(size);
    }
    notes_.clear();
  }

  // The note, which is Note{leaf} at first. References last until the next call.
  Note& Open(Cell leaf) {
    if (Note* note = Find(leaf)) return *note;
    for (int level = 0; level <= kMaxLevel; ++level) {
      marks_[level][IndexOf(leaf, level)] = {search_, static_cast<std::uint32_t>(notes_.size())};
    }
    return notes_.emplace_back(Note{leaf});
  }

  // Null if the leaf has not been opened.
  Note* Find(Cell leaf) {
    const Mark mark = marks_[0][IndexOf(leaf, 0)];
    return mark.search == search_ ? &notes_[mark.note] : nullptr;
  }
  // Whether the tile of that level over `leaf` has an opened leaf in it.
  bool AnyUnder(Cell leaf, int level) const {
    return marks_[level][IndexOf(leaf, level)].search == search_;
  }

  std::vector<Note>& notes() { return notes_; }
  std::size_t bytes() const { return BytesOf(marks_[0], notes_); }

 private:
  struct Mark {
    std::uint32_t search = 0;
    std::uint32_t note = 0;
  };

  std::size_t IndexOf(Cell leaf, int level) const {
    const Cell at = AtLevel(leaf, level);
    return at.y * (AtLevel({across_ - 1, 0}, level).x + 1) + at.x;
  }

  std::uint32_t search_ = 1;
  int across_ = 0;
  std::array<std::vector<Mark>, kMaxLevel + 1> marks_;
  std::vector<Note> notes_;
};

}  // namespace wayline::server::overlay
