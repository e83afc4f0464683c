#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/search/query.h"

// One tick of a crowd, and its answer. Lengths are in cells, or in a mesh's own units.

namespace wayline::server {

inline constexpr std::size_t kMaxCrowdUnits = 16'384;
inline constexpr double kMinCrowdSeconds = 0.001;
inline constexpr double kMaxCrowdSeconds = 2;
inline constexpr double kMinDiscRadius = 0.01;
inline constexpr double kMaxDiscRadius = 16;
inline constexpr double kMaxDiscSpeed = 1000;

struct Spot {
  // On squares, cell (x, y) spans x to x + 1 and y to y + 1. Hexes lie as the SDK's CellToWorld
  // puts them at a cell size of 1. On a mesh, these are x and z.
  Vector2 at;
  // The floor of a grid, or the height on a mesh.
  double level = 0;

  bool operator==(const Spot&) const = default;
};

struct CrowdUnit {
  std::uint64_t id = 0;
  Spot position;
  Vector2 velocity;
  double radius = 0;
  double max_speed = 0;      // At 0 it never moves, and is walked round.
  std::optional<Spot> goal;  // Without one it stands, and is nudged aside.
  int priority = 0;          // The lower gives way.
};

// Any numbers at all may be given: they are checked here.
struct CrowdQuery {
  double seconds = 0;  // For how long the velocities will be held.
  std::vector<CrowdUnit> units;
};

enum class DiscState : std::uint8_t {
  kMoving = 1,  // On its way, even if it has to wait just now.
  kArrived,     // At its goal, or settled among those that got there first.
  kIdle,        // It has no goal, or none that it can walk to.
  kAtLink,      // The game should now take it along the link of its CrowdCrossing.
};

// What is wrong with one unit. The others move all the same.
enum class DiscFault : std::uint8_t {
  kNone,
  kBadNumber,        // Not finite, or a radius or speed past the limits. It is left out.
  kRepeatedId,       // An earlier unit has its id. It stands still, and is walked round.
  kOutOfBounds,      // It is off the map, and is left out.
  kStartBlocked,     // It is in a wall, and is led out if open ground is near.
  kGoalBlocked,      // It stands.
  kUnreachable,      // No way is wide enough for it. It stands.
  kOverlapping,      // It is in another disc, and they are being eased apart.
  kGoalOutOfBounds,  // It stands.
};

struct DiscMove {
  Vector2 velocity;
  double level = 0;  // Of where that takes it: its floor, or the height of the mesh there.
  DiscState state = DiscState::kIdle;
  DiscFault fault = DiscFault::kNone;
};

// A unit stands at the start of a link, and there is room for it at the end.
struct CrowdCrossing {
  std::size_t unit = 0;  // Its index in the query.
  std::string link;
  Spot exit;
};

struct CrowdAnswer {
  std::vector<DiscMove> moves;           // In the order of the units.
  std::vector<CrowdCrossing> crossings;  // In that order too.
  bool resumed = false;                  // The seeker knew this crowd.
  int routes_found = 0;                  // How many units needed a new route on this tick.
};

}  // namespace wayline::server
