#pragma once

#include <optional>
#include <string_view>

#include "client/studies/arcade/game.h"
#include "client/studies/common/flood.h"

namespace wayline::studies {

// Reaction time in ms has the distribution F(x) = exp(-exp((b - x) / a)).
struct PlayerType {
  std::string_view name;
  double a = 0;
  double b = 0;
};

inline constexpr PlayerType kPlayerTypes[] = {
    {"slow", 33.3, 284}, {"normal", 19.9, 257}, {"fast", 28.4, 237}, {"very-fast", 17.7, 222}};

GameTime DrawReactionTime(const PlayerType& type, Random& random);

// The step toward the nearest apple that keeps clear of the ghosts, or else the safest step.
Direction ChooseKey(const World& world, Flood& flood, Random& random);

// Looks at the game, and presses a key one reaction time later: by then the ghosts may have moved.
class SimulatedPlayer {
 public:
  SimulatedPlayer(PlayerType type, std::uint64_t seed) : type_(type), random_(seed, /*stream=*/1) {}

  // Call it before every tick. `flood` is scratch on the game's board.
  void Play(ArcadeGame& game, Flood& flood);

 private:
  PlayerType type_;
  Random random_;
  std::optional<Direction> chosen_;
  GameTime press_at_{0};
};

}  // namespace wayline::studies
