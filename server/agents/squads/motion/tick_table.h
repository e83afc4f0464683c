#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"
#include "server/spaces/packed_cell.h"

namespace wayline::server::squads {

// The fewest ticks to one unit's goal, exactly. An A* runs from the goal toward the unit's start,
// and goes on only when asked about a position that it has not settled (Silver, 2005).
class TickTable final : public Distances {
 public:
  TickTable(const Ground& ground, Cell start, Cell goal, Effort& effort);

  // kFar if there is no way, or if the effort has stopped.
  std::uint32_t From(Cell position) override {
    const std::uint32_t entry = entries_.At(position);
    return (entry & kUnsettled) == 0 ? entry : Settle(position);
  }
  void Rank(Cell from, std::span<Option> options) override;
  std::uint32_t step() const override { return 1; }

  // Makes the unit keep to this route while it is on it. An empty one leaves it to the distances.
  void Prefer(std::span<const Cell> route);

 private:
  static constexpr std::uint32_t kUnsettled = 1U << 31;

  std::uint32_t Settle(Cell position);
  std::uint32_t LeastToStart(Cell position) const;
  std::size_t bytes() const;

  const Ground& ground_;
  Cell start_;
  Effort& effort_;
  PagedGrid<std::uint32_t> entries_;
  // A move raises the estimate by 2 at most, so the queue is a ring of stacks.
  std::array<std::vector<PackedCell>, 4> open_;
  std::uint32_t estimate_;
  absl::flat_hash_map<PackedCell, Cell> preferred_;
};

}  // namespace wayline::server::squads
