#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "server/agents/squads/motion/ground.h"

namespace wayline::server::squads {

// What the moves of one kind of unit cost, in whole numbers.
class Tariff {
 public:
  // On the cheapest terrain. 41 / 29 is the square root of 2 to one part in 3,000.
  static constexpr std::uint32_t kStraightStep = 29;

  explicit Tariff(const Ground& ground)
      : ground_(&ground),
        price_of_cost_(kStraightStep / ground.view().cheapest_cost()),
        uniform_(ground.space().uniform()),
        cheapest_steps_{kStraightStep, ground.lattice().hex() ? kStraightStep : 41} {}

  const Ground& ground() const { return *ground_; }

  std::uint32_t OfStep(Cell entered, int direction) const {
    if (uniform_) return cheapest_steps_[direction & 1];
    return Round(ground_->space().CostAt(entered) * ground_->lattice().Length(direction));
  }
  std::uint32_t Of(Cell entered, int direction, const Hop* hop) const {
    return hop != nullptr ? Round(hop->cost) : OfStep(entered, direction);
  }

 private:
  // Never 0, so that no cycle of free links is level, and never so much that a sum overflows.
  std::uint32_t Round(double cost) const {
    return std::clamp(cost * price_of_cost_ + 0.5, 1.0, 16'384.0);
  }

  const Ground* ground_;
  double price_of_cost_;
  bool uniform_;
  std::array<std::uint32_t, 2> cheapest_steps_;  // Straight and diagonal.
};

}  // namespace wayline::server::squads
