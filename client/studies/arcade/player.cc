#include "client/studies/arcade/player.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace wayline::studies {
namespace {

// A cell this many steps from a ghost, walls aside, is outside the 3x3 cells that it watches.
constexpr int kSafeSteps = 3;

int StepsFromGhosts(const World& world, Cell cell) {
  int least = std::numeric_limits<int>::max();
  for (const Character& ghost : world.ghosts) {
    least = std::min(least,
                     std::abs(ghost.pose.cell.x - cell.x) + std::abs(ghost.pose.cell.y - cell.y));
  }
  return least;
}

// Away from the ghosts until safe; ties go by chance, so that he does not pace between two cells.
Direction SafestStep(const World& world, Random& random) {
  Direction safest = Direction::kUp;
  double best = -1;
  for (const Direction direction : kDirections) {
    const Cell cell = Neighbour(world.pacman.pose.cell, direction);
    if (!world.board().IsOpen(cell)) continue;
    const double safety = std::min(StepsFromGhosts(world, cell), kSafeSteps) + random.Fraction();
    if (safety > best) {
      best = safety;
      safest = direction;
    }
  }
  return safest;
}

}  // namespace

GameTime DrawReactionTime(const PlayerType& type, Random& random) {
  const double milliseconds = type.b - type.a * std::log(-std::log(random.Fraction()));
  return std::chrono::round<GameTime>(std::chrono::duration<double, std::milli>(milliseconds));
}

Direction ChooseKey(const World& world, Flood& flood, Random& random) {
  const bool safe_apple =
      flood
          .Nearest(
              world.pacman.pose.cell, [&world](Cell cell) { return world.apples.Has(cell); },
              [&world](Cell cell) { return StepsFromGhosts(world, cell) >= kSafeSteps; })
          .has_value();
  return safe_apple ? flood.FirstStep() : SafestStep(world, random);
}

void SimulatedPlayer::Play(ArcadeGame& game, Flood& flood) {
  if (!chosen_) {
    chosen_ = ChooseKey(game.world(), flood, random_);
    press_at_ += DrawReactionTime(type_, random_);
  }
  if (press_at_ > game.world().time + kArcadeTick) return;
  game.PressKey(*chosen_);
  chosen_.reset();
}

}  // namespace wayline::studies
