#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/search/problem.h"
#include "server/search/seeker_state.h"

namespace wayline::server {

// The path that a seeker was last given, cell by cell. It is only a hint: each step is checked
// again before it is used, so edits and changes of profile need no notice.
class Trail {
 public:
  static constexpr std::size_t kMaxCells = 4'096;

  // Divides the trail where the seeker now stands, or at the nearest cell if a line leads there.
  // `walked` gets the cells behind. `ahead` gets a legal path from the start, which is the start
  // alone if the seeker has lost the trail or the trail is broken; then it returns false.
  bool Resume(const Problem& problem, std::vector<Cell>& walked, std::vector<Cell>& ahead) const;
  // Keeps the beginning of a path that is too long.
  void Keep(std::span<const Cell> path);

  // How many paths it has been given.
  std::uint64_t plans() const { return plans_; }
  const std::vector<Cell>& cells() const { return cells_; }
  std::size_t bytes() const { return cells_.capacity() * sizeof(Cell); }

 private:
  std::vector<Cell> cells_;
  std::uint64_t plans_ = 0;
};

// The state of the query's seeker, or `fresh` if it names none.
template <typename State>
State& StateOf(SeekerMemory* seeker, State& fresh) {
  return seeker == nullptr ? fresh : seeker->FindOrAdd<State>();
}

}  // namespace wayline::server
