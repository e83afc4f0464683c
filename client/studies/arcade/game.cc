#include "client/studies/arcade/game.h"

#include <algorithm>
#include <utility>

#include "client/studies/arcade/behaviour.h"

namespace wayline::studies {

template <class Visit>
absl::Status ArcadeGame::ForEachCharacter(Visit visit) {
  const auto act = [&](Character& character) {
    Behaviour host(world_, character);
    return visit(character, host);
  };
  absl::Status status = act(world_.pacman);
  for (Character& ghost : world_.ghosts) {
    if (status.ok()) status = act(ghost);
  }
  return status;
}

absl::StatusOr<ArcadeGame> ArcadeGame::Start(const LevelPtr& level, GameTime ghost_period,
                                             std::uint64_t seed) {
  ArcadeGame game({level, ghost_period, Random(seed), level->apples, Character(level->pacman),
                   std::vector<Character>(level->ghosts.begin(), level->ghosts.end())});
  absl::Status status = game.ForEachCharacter(
      [](Character& character, Behaviour& host) { return character.machine.Start(host); });
  if (!status.ok()) return status;
  return game;
}

absl::Status ArcadeGame::BeginTick(v1::Group& group) {
  constexpr std::string_view kKeyEvents[] = {"key.up", "key.right", "key.down", "key.left"};
  if (world_.state != GameState::kPlaying) return absl::OkStatus();
  world_.time += kArcadeTick;
  const std::optional<Direction> key = std::exchange(key_, std::nullopt);
  return ForEachCharacter([&](Character& character, Behaviour& host) {
    absl::Status status = character.machine.AdvanceTo(world_.time, host);
    if (key && &character == &world_.pacman) {
      status.Update(character.machine.Send(kKeyEvents[static_cast<int>(*key)], host));
    }
    if (const auto* step = std::get_if<Character::Toward>(&character.next_step)) {
      AddPath(group, character.pose.cell, step->goal);
    }
    return status;
  });
}

absl::Status ArcadeGame::EndTick(std::span<const v1::Result> results) {
  if (world_.state != GameState::kPlaying) return absl::OkStatus();
  if (absl::Status status = TakeSteps(results); !status.ok()) return status;

  // Looking after each side's move means that nobody slips through by swapping cells.
  const auto caught = [this] {
    return std::ranges::any_of(world_.ghosts, [this](const Character& ghost) {
      return ghost.pose.cell == world_.pacman.pose.cell;
    });
  };
  Move(world_.pacman);
  const bool ate = !caught() && world_.apples.Take(world_.pacman.pose.cell);
  if (world_.apples.left() == 0) {
    world_.state = GameState::kWon;
  } else if (!caught()) {
    for (Character& ghost : world_.ghosts) Move(ghost);
  }
  if (caught()) world_.state = GameState::kLost;

  absl::Status status = ate ? Broadcast("apple") : absl::OkStatus();
  return status.ok() ? Broadcast("tick") : status;
}

absl::Status ArcadeGame::Broadcast(std::string_view event) {
  return ForEachCharacter([event](Character& character, Behaviour& host) {
    return character.machine.Send(event, host);
  });
}

// Turns each step toward a goal into a direction. One with no way to its goal is no step.
absl::Status ArcadeGame::TakeSteps(std::span<const v1::Result> results) {
  return ForEachCharacter([&](Character& character, Behaviour& /*host*/) {
    if (!std::holds_alternative<Character::Toward>(character.next_step)) return absl::OkStatus();
    if (results.empty()) return absl::InvalidArgumentError("a query of this tick has no result");
    const v1::Result& result = results.front();
    results = results.subspan(1);
    character.next_step = std::monostate();
    const std::vector<Cell> path = Waypoints(result.path());
    for (const Direction direction : kDirections) {
      if (path.size() > 1 && path[1] == Neighbour(character.pose.cell, direction)) {
        character.next_step = direction;
      }
    }
    return CheckAnswer(world_.board(), result);
  });
}

void ArcadeGame::Move(Character& character) {
  if (const auto* direction = std::get_if<Direction>(&character.next_step)) {
    const Cell cell = Neighbour(character.pose.cell, *direction);
    if (world_.board().IsOpen(cell)) character.pose = {cell, *direction};
  }
  character.next_step = std::monostate();
}

v1::Group StepGroup(const Level& level) {
  v1::Group group = level.board->WalkerGroup();
  // Unlike `auto`, a named algorithm always picks the same one of equal paths, so a seed fixes
  // the game.
  group.set_algorithm("astar");
  group.mutable_options()->set_encoding(v1::ENCODING_CELLS);
  group.mutable_options()->set_max_steps(1);
  return group;
}

std::optional<Direction> DirectionOfKey(char key) {
  const std::size_t position = std::string_view("ilkj").find(key);
  if (position == std::string_view::npos) return std::nullopt;
  return kDirections[position];
}

}  // namespace wayline::studies
