#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "client/studies/arcade/world.h"

namespace wayline::studies {

// Pac-Man's rules, one 30 ms tick at a time. It owns no clock and no connection. A tick comes in
// two halves, so that the caller can put the queries of many games into one batch:
//
//   v1::Group group = StepGroup(*level);
//   game.BeginTick(group);
//   game.EndTick(client.Answer(group));
//
// A failure, such as an endless chain in a chart, leaves the game unfit to go on.
class ArcadeGame {
 public:
  static absl::StatusOr<ArcadeGame> Start(const LevelPtr& level, GameTime ghost_period,
                                          std::uint64_t seed);

  const World& world() const { return world_; }
  void set_ghost_period(GameTime period) { world_.ghost_period = period; }

  // Pac-Man's chart gets the last key that was pressed before a tick.
  void PressKey(Direction key) { key_ = key; }

  // Runs the charts. Adds a query to `group` for each step that the service must find.
  absl::Status BeginTick(v1::Group& group);
  // Takes the results of those queries, in order. Moves Pac-Man, then the ghosts.
  absl::Status EndTick(std::span<const v1::Result> results);

 private:
  explicit ArcadeGame(World world) : world_(std::move(world)) {}

  // Calls `visit(character, host)` for Pac-Man and then each ghost, until one fails.
  template <class Visit>
  absl::Status ForEachCharacter(Visit visit);
  absl::Status Broadcast(std::string_view event);
  absl::Status TakeSteps(std::span<const v1::Result> results);
  void Move(Character& character);

  World world_;
  std::optional<Direction> key_;
};

// An empty group for the queries of any number of games on this level.
v1::Group StepGroup(const Level& level);

// The paper's keys: i is up, j left, k down and l right.
std::optional<Direction> DirectionOfKey(char key);

}  // namespace wayline::studies
