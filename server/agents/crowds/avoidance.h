#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/agents/crowds/surroundings.h"

namespace wayline::server::crowds {

// Turns wishes into velocities, in two steps.
//
// First each body, in order of rank, forms an intent that makes room for the intents before it.
// Whoever it would run into goes next and so inherits its rank, as in PIBT on cells. That is what
// keeps a crowd from locking, but a body may have no room to give.
//
// Then all start from rest, and each in turn moves as near to its intent as the velocities so far
// allow. Rest is always allowed, so at no point do two discs, or a disc and a wall, come to overlap
// or overlap more than they did, at any moment of the tick.
class Avoidance {
 public:
  // A body that could not give way, and the one whose push began it.
  struct Cornered {
    std::uint32_t body;
    std::uint32_t by;
  };

  Avoidance(std::span<const Body> bodies, const Surroundings& surroundings, double seconds)
      : bodies_(bodies), surroundings_(surroundings), seconds_(seconds) {}

  // False if the budget refuses.
  bool Run(Budget& budget);

  Vector2 velocity(std::size_t body) const { return choices_[body].velocity; }
  std::span<const Cornered> cornered() const { return cornered_; }

 private:
  struct Choice {
    Vector2 intent;
    Vector2 velocity;
    bool queued = false;
    bool decided = false;
  };

  bool FormIntents(Budget& budget);
  // False if it cannot make all the room that is asked of it.
  bool FormIntent(std::uint32_t index);
  void Approach(std::uint32_t index);

  const std::span<const Body> bodies_;
  const Surroundings& surroundings_;
  const double seconds_;
  std::vector<Choice> choices_;
  std::vector<std::uint32_t> order_;
  std::vector<Cornered> cornered_;
  std::vector<SpeedLimit> limits_;  // Of the body in hand.
};

}  // namespace wayline::server::crowds
