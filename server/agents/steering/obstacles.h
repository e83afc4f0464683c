#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/agents/vectors.h"
#include "server/search/budget.h"
#include "server/spaces/bit_grid.h"

namespace wayline::server {

// A box with rounded corners, which makes a disc and a wall cell one kind of thing. It is grown by
// the unit's radius, so that the unit is a point.
struct RoundedBox {
  Vector2 low;
  Vector2 high;
  double rounding = 0;
  Vector2 velocity;
  // False for a wall cell that is not the nearest of its wall. A wall pushes once, not once a cell.
  bool repels = true;

  // From the box's nearest point to `point`.
  Vector2 OffsetTo(Vector2 point) const;
  // Negative inside.
  double GapTo(Vector2 point) const { return Length(OffsetTo(point)) - rounding; }
};

inline constexpr std::size_t kMaxSensedWalls = 1 << 17;

// Adds the exposed blocked cells, and the map's edge, within `reach` of a unit's rim. The unit must
// be on the grid. Stops early once there are more than kMaxSensedWalls. False if the budget
// refused.
[[nodiscard]] bool SenseWalls(const BitRows& open, Vector2 position, double radius, double reach,
                              Budget& budget, std::vector<RoundedBox>& obstacles);

// Lets a corner push only if no wall is nearer. Otherwise the far jamb of a door would hold off a
// unit that comes along the wall.
void MuteFartherCorners(std::span<RoundedBox> walls, Vector2 position);

// The unit vectors away from the obstacles within `critical_distance`, summed and scaled by their
// mean closeness: 0 at that distance and 1 in contact.
Vector2 Repulsion(std::span<const RoundedBox> obstacles, Vector2 position,
                  double critical_distance);

// How long a point can keep its velocity before it closes to within `clearance` of an obstacle that
// keeps its own. At most `horizon`. If it is that close already, moving away is free, and closing
// gives minus the speed at which it closes. The time to an obstacle that moves counts a quarter,
// since a unit must get out of its way and cannot just stop.
double TimeToContact(std::span<const RoundedBox> obstacles, Vector2 position, Vector2 velocity,
                     double clearance, double horizon);

}  // namespace wayline::server
