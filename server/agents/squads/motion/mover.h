#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "server/agents/squads/motion/ground.h"

namespace wayline::server::squads {

// A distance that is not known, or that of a unit which has no goal.
inline constexpr std::uint32_t kFar = std::numeric_limits<std::uint32_t>::max();

// A position that a unit could take next.
struct Option {
  Cell to;
  int direction = 0;
  const Hop* hop = nullptr;
  std::uint64_t rank = 0;  // Lower is better.
};

// How far one goal is for one kind of unit.
class Distances {
 public:
  virtual ~Distances() = default;
  // `position` must be open.
  virtual std::uint32_t From(Cell position) = 0;
  // Ranks a unit's wait at a position, which comes first, and its moves, in the low 40 bits.
  virtual void Rank(Cell from, std::span<Option> options) = 0;
  // The least that one step is worth.
  virtual std::uint32_t step() const = 0;
};

// A unit that can move. No two overlap.
struct Mover {
  bool idle() const { return distances == nullptr; }
  int size() const { return ground->size(); }
  std::uint32_t DistanceFrom(Cell position) const {
    return idle() ? kFar : distances->From(position);
  }
  bool ArrivesAt(Cell position) const {
    return idle() || position == goal || (near_enough > 0 && DistanceFrom(position) <= near_enough);
  }

  int unit = 0;  // Into the query's list.
  const Ground* ground = nullptr;
  Cell start;
  Cell goal;
  Distances* distances = nullptr;  // Null if it is idle.
  std::uint32_t near_enough = 0;   // It has arrived at this distance.
};

// Where each of some movers is.
using Formation = std::vector<Cell>;
// A formation for each tick from 0.
using Manoeuvre = std::vector<Formation>;

inline Formation StartsOf(std::span<const Mover> movers) {
  Formation starts;
  starts.reserve(movers.size());
  for (const Mover& mover : movers) starts.push_back(mover.start);
  return starts;
}

}  // namespace wayline::server::squads
