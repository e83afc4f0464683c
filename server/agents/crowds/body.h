#pragma once

#include <cstdint>
#include <tuple>

#include "server/agents/crowds/ground.h"

namespace wayline::server::crowds {

// Who gives way to whom: the greater to the lesser.
struct Rank {
  enum class Errand : std::uint8_t { kWalking, kStanding, kReturning };

  std::int64_t meekness = 0;  // The priority, negated.
  Errand errand = Errand::kStanding;
  // Of its way, less what it has earned by waiting. So the front of a queue goes first, and of two
  // that meet in a door, the one that pushes only gains in rank.
  double distance = 0;

  friend bool operator<(const Rank& a, const Rank& b) {
    return std::tie(a.meekness, a.errand, a.distance) < std::tie(b.meekness, b.errand, b.distance);
  }
};

// A disc on one tick, as avoidance sees it.
struct Body {
  bool fixed() const { return speed == 0; }
  // Whether this is an obstacle to `other`, and not someone to nudge or to wait for.
  bool Blocks(const Body& other) const {
    return fixed() ||
           (rank.errand != Rank::Errand::kWalking && rank.meekness < other.rank.meekness);
  }

  Footing footing;
  double radius = 0;
  double speed = 0;  // The most that it may move at.
  Vector2 velocity;  // On the last tick.
  Vector2 wish;      // How it would move if it were alone.
  Rank rank;
  double clear_seconds = 0;  // For how long it means to hold its wish.
  bool in_wall = false;      // Its centre is, so no wall holds it.
};

}  // namespace wayline::server::crowds
