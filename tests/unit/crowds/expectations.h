#pragma once

#include <gtest/gtest.h>

#include "tests/unit/crowds/game.h"

namespace wayline::server {

// What holds on every tick for units that start clear of walls and of each other.
inline void ExpectNoCollision(const CrowdGame& game) {
  EXPECT_LT(game.tally.deepest_overlap, 1e-5);
  EXPECT_LT(game.tally.deepest_in_wall, 1e-5);
  EXPECT_LT(game.tally.most_speed, 1 + 1e-6);
}

inline void ExpectAllAtTheirGoals(const CrowdGame& game) {
  for (std::size_t i = 0; i < game.query.units.size(); ++i) {
    if (!game.query.units[i].goal) continue;
    EXPECT_LT(game.DistanceToGoal(i), 0.15) << "unit " << i;
    EXPECT_EQ(game.answer.moves[i].state, DiscState::kArrived) << "unit " << i;
  }
  ExpectNoCollision(game);
}

}  // namespace wayline::server
