#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/studies/common/board.h"

namespace wayline::studies {

// A plain breadth-first search that tries up, right, down and left. It stands for a player's eye,
// choosing where to go; finding the way there is the service's job. Reusing one is cheap.
class Flood {
 public:
  // `board` must outlive it.
  explicit Flood(const Board& board) : board_(&board), seen_(board.size()) {}

  // The first `wanted` cell that can be reached from `start` over open cells that are `allowed`.
  template <class Wanted, class Allowed>
  std::optional<Cell> Nearest(Cell start, Wanted wanted, Allowed allowed) {
    for (const Cell cell : reached_) seen_[board_->Index(cell)] = false;
    reached_ = {start};
    first_steps_ = {Direction::kUp};
    seen_[board_->Index(start)] = true;
    if (wanted(start)) return start;
    for (std::size_t from = 0; from < reached_.size(); ++from) {
      for (const Direction direction : kDirections) {
        const Cell cell = Neighbour(reached_[from], direction);
        if (!board_->IsOpen(cell) || seen_[board_->Index(cell)] || !allowed(cell)) continue;
        seen_[board_->Index(cell)] = true;
        reached_.push_back(cell);
        first_steps_.push_back(from == 0 ? direction : first_steps_[from]);
        if (wanted(cell)) return cell;
      }
    }
    return std::nullopt;
  }

  template <class Wanted>
  std::optional<Cell> Nearest(Cell start, Wanted wanted) {
    return Nearest(start, wanted, [](Cell) { return true; });
  }

  // Every cell that can be reached from `start`, nearest first. Valid until the next search.
  std::span<const Cell> Region(Cell start) {
    Nearest(start, [](Cell) { return false; });
    return reached_;
  }

  // These two describe the last search.
  bool Reached(Cell cell) const { return seen_[board_->Index(cell)]; }
  Direction FirstStep() const { return first_steps_.back(); }

 private:
  const Board* board_;
  std::vector<bool> seen_;
  std::vector<Cell> reached_;
  std::vector<Direction> first_steps_;  // Toward each reached cell.
};

// Open cells, split by whether they lie in the connected region that holds most of them.
struct RegionSplit {
  std::vector<Cell> inside;
  std::vector<Cell> outside;
};

RegionSplit SplitByMainRegion(const Board& board, std::span<const Cell> cells);

}  // namespace wayline::studies
