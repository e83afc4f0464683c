#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/agents/crowds/body.h"
#include "server/agents/crowds/disc_grid.h"
#include "server/agents/crowds/half_planes.h"
#include "server/search/budget.h"

namespace wayline::server::crowds {

// Of its radius: the gap that a body on its way tries to keep from others who are. In a queue that
// is packed tight nobody can give way, and a door takes three times as long.
inline constexpr double kElbowRoom = 0.45;

// Another disc that a body could touch within the tick, or that is within its elbow room.
struct Contact {
  Vector2 toward;  // Of length 1.
  double gap = 0;  // Between the rims. Below zero they overlap.
  std::uint32_t other = 0;
};

// What is around each body on one tick.
//
// A body lists every disc whose gap is less than its `sensed_gap`, and moves at most half of that.
// So even a body that does not list another leaves it half of the gap between them.
class Surroundings {
 public:
  struct Around {
    double sensed_gap = 0;
    double speed = 0;       // The body's own, or less in a throng.
    double swerve = 0;      // The speed Sideways at which it would miss those who are in its way.
    double wall_depth = 0;  // How far its rim is inside a wall.
    std::uint32_t contacts_end = 0;
    std::uint32_t walls_end = 0;
  };

  Surroundings(const Ground& ground, std::span<const Body> bodies, const DiscGrid& discs,
               double seconds)
      : ground_(ground), bodies_(bodies), discs_(discs), seconds_(seconds) {}

  // All else needs this to have succeeded. False if the budget refuses.
  bool Sense(Budget& budget);

  const Around& operator[](std::size_t body) const { return around_[body + 1]; }
  std::span<const Contact> ContactsOf(std::size_t body) const {
    return {contacts_.data() + around_[body].contacts_end,
            contacts_.data() + around_[body + 1].contacts_end};
  }
  // A velocity within these does not take the body into any wall.
  std::span<const SpeedLimit> WallsOf(std::size_t body) const {
    return {limits_.data() + around_[body].walls_end, limits_.data() + around_[body + 1].walls_end};
  }

 private:
  // These two return the work that they did.
  std::size_t SenseDiscs(std::uint32_t index, Around& around);
  std::size_t SenseWalls(const Body& body, Around& around);

  const Ground& ground_;
  const std::span<const Body> bodies_;
  const DiscGrid& discs_;
  const double seconds_;
  std::vector<Around> around_;  // From 1, so that each body's lists begin where the last one's end.
  std::vector<Contact> contacts_;
  std::vector<SpeedLimit> limits_;
  // Of the body in hand.
  std::vector<Contact> near_;
  std::vector<Wall> walls_;
  std::vector<std::pair<double, Wall>> walls_by_distance_;
};

}  // namespace wayline::server::crowds
