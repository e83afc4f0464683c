#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "server/spaces/map_view.h"
#include "server/world/cell.h"

// What squads and plans are asked about: units that move on cells, in ticks.

namespace wayline::server {

inline constexpr std::size_t kMaxGridUnits = 10'000;
inline constexpr std::size_t kMaxUnitKinds = 64;
inline constexpr int kMaxTicksPerStep = 1'000;

// A view for each kind of unit in a query, which is a profile with its size. All are of one
// snapshot, and none is null.
using UnitKinds = std::span<const MapView* const>;

// Cells are on the sheet or anywhere off it (spaces/places.h).
struct GridUnit {
  std::uint64_t id = 0;  // Plans ignore it.
  Cell cell;
  std::optional<Cell> goal;  // Without one it is idle: it stays, but steps aside for others.
  int kind = 0;              // Into the query's UnitKinds.
  bool fixed = false;        // It never moves, and others go round it.
  int ticks_per_step = 1;    // After a step it waits this many ticks less one. Squads only.
  int priority = 0;          // A unit gives way to those of a higher one. Squads only.
};

// What is wrong with one unit. The others move all the same.
enum class UnitProblem : std::uint8_t {
  kNone,
  // With these four the unit stays where it is, and the others keep off its cells.
  kOutOfBounds,
  kStartBlocked,
  kOverlaps,    // It covers a cell of a unit earlier in the list.
  kRepeatedId,  // A unit earlier in the list has this id. Squads only.
  // With these it is idle.
  kGoalOutOfBounds,
  kGoalBlocked,
  kUnreachable,
  kGoalTaken,  // At its goal it would cover a cell of an earlier unit's goal. Plans only.
};

}  // namespace wayline::server
