#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "server/agents/swarms/cell_levels.h"
#include "server/search/seeker_state.h"
#include "server/spaces/packed_cell.h"
#include "server/spaces/space.h"

namespace wayline::server {

// The pheromone that the ants of many seekers share. A way that is good for one goal is bad for
// another, so each district of the map has a scent of its own, which grows stronger along a tour
// toward it. It is only a hint, so edits and other profiles need no notice. Thread-safe.
class Colony {
 public:
  static constexpr int kDistrictSide = 64;

  // Past `max_bytes`, the scent that was laid longest ago is forgotten.
  explicit Colony(std::size_t max_bytes = std::size_t{16} << 20) : max_bytes_(max_bytes) {}

  // Marks a path of legal steps as a way to each district that it crosses, in both directions.
  void Lay(const Space& space, std::span<const Cell> path);
  // The direction among `steps` in which the scent of the goal's district grows most, if it grows.
  std::optional<int> Uphill(Cell from, unsigned steps, Cell goal) const;

  std::size_t bytes() const;
  // Adds each cell's strongest scent to the report's pheromones.
  void Describe(SeekerReport& report) const;

 private:
  struct Scent {
    CellLevels levels{28'000};  // As many as fit in 32,767 slots.
    std::uint64_t map_version = 0;
    std::uint64_t last_laid = 0;

    std::size_t bytes() const { return sizeof(*this) + levels.bytes(); }
  };

  // These two need `mutex_`.
  void LayOneWay(const Space& space, std::span<const Cell> path);
  // `cost_to` has the cost up to each cell.
  void LayToEnd(const Space& space, std::span<const Cell> path, std::span<const double> cost_to);

  const std::size_t max_bytes_;
  mutable std::mutex mutex_;
  std::map<PackedCell, Scent> scents_;  // By the centre of the district.
  std::uint64_t tours_ = 0;
  std::size_t bytes_ = 0;  // Of the scents.
};

}  // namespace wayline::server
