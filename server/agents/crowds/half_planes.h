#pragma once

#include <optional>
#include <span>

#include "server/agents/crowds/geometry.h"

namespace wayline::server::crowds {

// Allows the velocities whose speed toward something is at most `most`. Below zero it demands a
// retreat.
struct SpeedLimit {
  Vector2 toward;  // Of length 1.
  double most = 0;
};

// The velocity nearest to `wish` within `speed` and all the limits, of whose retreats only
// `share_of_retreat` is demanded. At a share of 0 there is always one.
std::optional<Vector2> NearestAllowed(Vector2 wish, double speed,
                                      std::span<const SpeedLimit> limits, double share_of_retreat);

}  // namespace wayline::server::crowds
