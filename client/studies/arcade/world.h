#pragma once

#include <chrono>
#include <optional>
#include <variant>
#include <vector>

#include "client/studies/arcade/level.h"
#include "client/studies/common/random.h"
#include "client/studies/statechart/machine.h"

namespace wayline::studies {

using GameTime = statechart::Duration;

inline constexpr GameTime kArcadeTick = std::chrono::milliseconds(30);
inline constexpr int kPointsAnApple = 10;

struct Pose {
  Cell cell;
  std::optional<Direction> heading;  // Of the last step, if there was one.
};

// Pac-Man or a ghost.
struct Character {
  // A step on the way to `goal`, which the service finds.
  struct Toward {
    Cell goal;
  };

  explicit Character(const Level::Role& role)
      : pose{role.start}, home(role.start), machine(role.chart) {}

  Pose pose;
  Cell home;
  statechart::Machine machine;  // Its ActiveStates() are the names to show.

  // What its chart's actions have set.
  std::optional<Pose> last_seen;  // Of Pac-Man.
  std::optional<Cell> target;
  std::variant<std::monostate, Direction, Toward> next_step;  // At most one a tick.
};

enum class GameState { kPlaying, kWon, kLost };

// All that there is to see of one game, and all that the charts' conditions can ask about.
struct World {
  const Board& board() const { return *level->board; }
  int score() const { return kPointsAnApple * (apples.total() - apples.left()); }

  LevelPtr level;
  GameTime ghost_period;
  Random random;
  Pickups apples;
  Character pacman;
  std::vector<Character> ghosts;
  GameTime time{0};
  GameState state = GameState::kPlaying;
};

}  // namespace wayline::studies
