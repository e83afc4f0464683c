// Many units that get past each other: squads and plans on cells, and crowds of discs.
// units.proto gives the rules and the limits. Answers list the units in the order of the query, and
// name each bad one in `faults`.
//
//   wayline::AddSquad(wayline::AddGroup(batch, "field"), "red-army", units);
//   ...
//   const std::vector<wayline::Cell> cells = wayline::CellsOf(result.squad());
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "wayline/cells.h"
#include "wayline/v1/units.pb.h"
#include "wayline/vectors.h"

namespace wayline {

struct SquadUnit {
  std::uint64_t id = 0;  // The same from tick to tick.
  Cell cell;
  std::optional<Cell> goal = {};  // Without one it stays, but steps aside for others.
  std::uint32_t size_cells = 0;   // 0 takes that of its profile.
  std::uint32_t profile = 0;      // 0 is the group's, and 1 the first of the query's own.
  bool fixed = false;             // It never moves.
  std::uint32_t ticks_per_step = 1;
  int priority = 0;  // It gives way to higher ones.

  friend bool operator==(const SquadUnit&, const SquadUnit&) = default;
};

// As a SquadUnit.
struct PlanUnit {
  Cell cell;
  std::optional<Cell> goal = {};
  std::uint32_t size_cells = 0;
  std::uint32_t profile = 0;
  bool fixed = false;

  friend bool operator==(const PlanUnit&, const PlanUnit&) = default;
};

// One tick. Send each of a squad's ticks under the same seeker.
v1::Query& AddSquad(v1::Group& group, std::string_view seeker, std::span<const SquadUnit> units,
                    std::span<const v1::Profile> profiles = {});
// Whole routes, improved until the budget ends. Without one, the same seed gives the same plan.
v1::Query& AddPlan(v1::Group& group, std::span<const PlanUnit> units,
                   std::chrono::milliseconds budget = {},
                   std::span<const v1::Profile> profiles = {});

// Where each unit is after the tick.
inline std::vector<Cell> CellsOf(const v1::SquadAnswer& squad) {
  return UnpackCells(squad.xy(), squad.floors());
}
// For each unit, its cell at each tick from 0 until it arrives for good. Where a watch has cut the
// answer short, the last routes are short or empty.
std::vector<std::vector<Cell>> RoutesOf(const v1::PlanAnswer& plan);

// A disc on a grid, in cells and seconds.
struct CrowdUnit {
  std::uint64_t id = 0;  // The same from tick to tick.
  Vector2 position;
  Vector2 velocity = {};
  double radius = 0;
  double max_speed = 0;              // With 0 it never moves.
  std::optional<Vector2> goal = {};  // Without one it stands still, but may be nudged.
  int priority = 0;                  // It gives way to higher ones.
  int floor = 0;
  int goal_floor = 0;

  friend bool operator==(const CrowdUnit&, const CrowdUnit&) = default;
};

// The same on a mesh, in the world's units. A velocity's y is along the world's z.
struct MeshCrowdUnit {
  std::uint64_t id = 0;
  Vector3 position;
  Vector2 velocity = {};
  double radius = 0;
  double max_speed = 0;
  std::optional<Vector3> goal = {};
  int priority = 0;

  friend bool operator==(const MeshCrowdUnit&, const MeshCrowdUnit&) = default;
};

// One tick, whose velocities will be held for `seconds`. Send each under the same seeker.
v1::Query& AddCrowd(v1::Group& group, std::string_view seeker, double seconds,
                    std::span<const CrowdUnit> units);
v1::Query& AddMeshCrowd(v1::Group& group, std::string_view seeker, double seconds,
                        std::span<const MeshCrowdUnit> units);

std::vector<Vector2> VelocitiesOf(const v1::CrowdAnswer& crowd);

// These two play a tick: each unit takes its velocity and moves for `seconds`, or goes to the far
// end of its link. `units` are those that were asked about, in the same order.
void MoveUnits(std::span<CrowdUnit> units, const v1::CrowdAnswer& crowd, double seconds);
void MoveUnits(std::span<MeshCrowdUnit> units, const v1::CrowdAnswer& crowd, double seconds);

// The units of a query, as a watch records it. Any list may be malformed.
std::vector<SquadUnit> UnitsOf(const v1::SquadQuery& squad);
std::vector<PlanUnit> UnitsOf(const v1::PlanQuery& plan);
std::vector<CrowdUnit> UnitsOf(const v1::CrowdQuery& crowd);
std::vector<MeshCrowdUnit> MeshUnitsOf(const v1::CrowdQuery& crowd);

}  // namespace wayline
