// A state is a count of steps taken in each direction. Those with the same count of the second form
// a line, which lies along one row or column of the map, so a whole word of them is solved at once.

#include "server/index/reorder_steps.h"

#include <algorithm>
#include <bit>
#include <cstddef>

namespace wayline::server {
namespace {

// One load from a bitmap gives this many cells and the one before them.
constexpr int kStatesPerWord = BitGrid::kCellsPerLoad<std::uint64_t> - 1;
constexpr std::uint64_t kAllStates = (std::uint64_t{1} << kStatesPerWord) - 1;
// More would take as long as a search of the map.
constexpr std::size_t kMostWords = 1 << 14;
constexpr std::size_t kMostWordsPriced = 1 << 9;  // Where each cell's cost must be looked up.

// Extends each of `seeds`, which are open, to the top of its run of open bits, by carrying.
constexpr std::uint64_t FillUpward(std::uint64_t seeds, std::uint64_t open) {
  return (((open + seeds) ^ open) & open) | seeds;
}

}  // namespace

// Straight steps go to the right in `open`, and `cross` leads to the next line. keep_even(first,
// cells) drops those of a word's cells that cost too much. Returns whether the end is reached.
template <typename KeepEven>
bool StepReorderer::Spread(const BitGrid& open, Cell start, Cell cross, const int* counts,
                           KeepEven keep_even) {
  const int words = words_per_line_;
  const std::uint64_t last_state = std::uint64_t{1} << counts[0] % kStatesPerWord;
  Word* word = words_.data();
  for (int line = 0; line <= counts[1]; ++line, start = start + cross) {
    std::uint64_t any = 0;
    std::uint64_t carried = line == 0 ? 1 : 0;
    for (int i = 0, x = start.x; i < words; ++i, ++word, x += kStatesPerWord) {
      const auto from_left = open.CellsFrom<std::uint64_t>(x - 1, start.y);
      const std::uint64_t states = i + 1 < words ? kAllStates : 2 * last_state - 1;
      const std::uint64_t here = keep_even(Cell{x, start.y}, from_left >> 1 & states);
      std::uint64_t entered = line == 0 ? 0 : word[-words].reached & here;
      // A strict diagonal also needs the two cells that it passes between.
      if (cross.x != 0) entered &= from_left & open.CellsFrom<std::uint64_t>(x, start.y - cross.y);
      *word = {entered, FillUpward(entered | (carried & here), here)};
      carried = word->reached >> (kStatesPerWord - 1);
      any |= word->reached;
    }
    if (any == 0) return false;
  }
  return (word[-1].reached & last_state) != 0;
}

bool StepReorderer::Find(const Problem& problem, double cost, Cell start, const StepCounts& moves) {
  const MapView& view = problem.view;
  const bool all_even = view.uniform() && view.cheapest_cost() == cost;
  words_per_line_ = moves.counts[0] / kStatesPerWord + 1;
  const std::size_t words = static_cast<std::size_t>(moves.counts[1] + 1) * words_per_line_;
  if (words > (all_even ? kMostWords : kMostWordsPriced)) return false;
  if (words_.size() < words) words_.resize(words);

  // Carries only run upward, so it starts from the end that makes the straight steps do so too.
  const Cell end = start + moves.steps[0] * moves.counts[0] + moves.steps[1] * moves.counts[1];
  const bool backward = moves.steps[0].x + moves.steps[0].y < 0;
  const int sense = backward ? -1 : 1;
  const StepCounts upward = {{moves.steps[0] * sense, moves.steps[1] * sense},
                             {moves.counts[0], moves.counts[1]}};
  const bool by_rows = upward.steps[0].x > 0;
  const auto oriented = [by_rows](Cell cell) { return by_rows ? cell : Cell{cell.y, cell.x}; };
  const auto keep_even = [&](Cell first, std::uint64_t cells) {
    for (std::uint64_t left = all_even ? 0 : cells; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      if (view.CostAt(oriented(first + Cell{bit, 0})) != cost) cells ^= std::uint64_t{1} << bit;
    }
    return cells;
  };
  if (!Spread(by_rows ? problem.rows : problem.columns, oriented(backward ? end : start),
              oriented(upward.steps[1]), moves.counts, keep_even)) {
    return false;
  }

  TraceBack(backward ? start : end, upward);
  if (!backward) std::ranges::reverse(turns_);
  turns_.erase(turns_.begin());
  return true;
}

// Lists the end, the turns and the start. It keeps to one direction for as long as it can.
void StepReorderer::TraceBack(Cell end, const StepCounts& moves) {
  const auto word_of = [&](int line, int state) -> const Word& {
    return words_[line * words_per_line_ + state / kStatesPerWord];
  };
  turns_.assign(1, end);
  const auto go_back = [&](Cell step, int steps) {
    if (steps > 0) turns_.push_back(turns_.back() - step * steps);
  };
  for (int state = moves.counts[0], line = moves.counts[1]; state > 0 || line > 0;) {
    const int last_state = state;
    for (int run = 1; state > 0 && run > 0; state -= run) {
      const int bit = (state - 1) % kStatesPerWord;
      run = std::countl_one(word_of(line, state - 1).reached << (63 - bit));
    }
    go_back(moves.steps[0], last_state - state);
    const int last_line = line;
    while ((word_of(line, state).entered >> state % kStatesPerWord & 1) != 0) --line;
    go_back(moves.steps[1], last_line - line);
  }
}

}  // namespace wayline::server
