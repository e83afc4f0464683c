// The words that charts may use. A new one is one row here and one in docs/statecharts.md.
#include "client/studies/arcade/behaviour.h"

#include <algorithm>
#include <cstdlib>

#include "client/studies/arcade/charts.h"

namespace wayline::studies {
namespace {

using Range = statechart::Vocabulary::Range;

// Who uses a word, and the number in its brackets.
struct Use {
  World& world;
  Character& self;
  double number;
};

template <class Result>
struct Definition {
  const char* name;
  Result (*run)(Use);
  std::optional<Range> argument;
};

int KingMoves(const Character& a, const Character& b) {
  return std::max(std::abs(a.pose.cell.x - b.pose.cell.x), std::abs(a.pose.cell.y - b.pose.cell.y));
}

bool PacManWithin(Use use) {
  return use.world.state != GameState::kLost && KingMoves(use.self, use.world.pacman) <= use.number;
}

bool PacManInSight(Use use) {
  if (!PacManWithin(use)) return false;
  const Cell pacman = use.world.pacman.pose.cell;
  Cell cell = use.self.pose.cell;
  if (cell.x != pacman.x && cell.y != pacman.y) return false;
  while (cell != pacman && use.world.board().IsOpen(cell)) {
    cell.x += std::clamp(pacman.x - cell.x, -1, 1);
    cell.y += std::clamp(pacman.y - cell.y, -1, 1);
  }
  return cell == pacman;
}

bool GhostWithin(Use use) {
  return std::ranges::any_of(use.world.ghosts, [&use](const Character& ghost) {
    return &ghost != &use.self && KingMoves(ghost, use.self) <= use.number;
  });
}

bool IsNearestGhost(Use use) {
  const int own = KingMoves(use.self, use.world.pacman);
  return std::ranges::none_of(use.world.ghosts, [&](const Character& ghost) {
    return KingMoves(ghost, use.world.pacman) < own;
  });
}

// The open directions from a cell, leaving out the way back unless it is the only one.
struct Exits {
  Exits(const Board& board, Pose pose) {
    for (const Direction direction : kDirections) {
      if (pose.heading != Reverse(direction) && board.IsOpen(Neighbour(pose.cell, direction))) {
        directions[count++] = direction;
      }
    }
    if (count == 0 && pose.heading) directions[count++] = Reverse(*pose.heading);
  }

  std::array<Direction, kDirections.size()> directions{};
  std::size_t count = 0;
};

void StepAtRandom(Use use, std::optional<Direction> heading) {
  const Exits exits(use.world.board(), {use.self.pose.cell, heading});
  if (exits.count > 0) use.self.next_step = exits.directions[use.world.random.Below(exits.count)];
}

// Follows the remembered heading, round bends, and stops where Pac-Man would have had to choose.
void TargetAhead(Use use) {
  if (!use.self.last_seen) return;
  const Board& board = use.world.board();
  Cell cell = use.self.last_seen->cell;
  std::optional<Direction> heading = use.self.last_seen->heading;
  for (int step = 1; step <= use.number && heading; ++step) {
    if (!board.IsOpen(Neighbour(cell, *heading))) {
      const Exits exits(board, {cell, heading});
      if (exits.count != 1) break;
      heading = exits.directions.front();
    }
    cell = Neighbour(cell, *heading);
  }
  use.self.target = cell;
}

void TargetLastSeen(Use use) {
  if (use.self.last_seen) use.self.target = use.self.last_seen->cell;
}

void StepToTarget(Use use) {
  if (use.self.target) use.self.next_step = Character::Toward{*use.self.target};
}

constexpr Range kCells = {0, 1000};

constexpr Definition<bool> kConditions[] = {
    {"pacman_within", PacManWithin, kCells},
    {"pacman_in_sight", PacManInSight, kCells},
    {"ghost_within", GhostWithin, kCells},
    {"is_nearest_ghost", IsNearestGhost},
    {"at_target", [](Use use) { return use.self.target == use.self.pose.cell; }},
    {"apples_at_most", [](Use use) { return use.world.apples.left() <= use.number; },
     Range{0, 1e6}},
    {"chance", [](Use use) { return use.world.random.Fraction() < use.number; }, Range{0, 1}},
};

constexpr Definition<void> kActions[] = {
    {"step_up", [](Use use) { use.self.next_step = Direction::kUp; }},
    {"step_right", [](Use use) { use.self.next_step = Direction::kRight; }},
    {"step_down", [](Use use) { use.self.next_step = Direction::kDown; }},
    {"step_left", [](Use use) { use.self.next_step = Direction::kLeft; }},
    {"step_at_random", [](Use use) { StepAtRandom(use, std::nullopt); }},
    {"step_onward", [](Use use) { StepAtRandom(use, use.self.pose.heading); }},
    {"step_to_pacman",
     [](Use use) { use.self.next_step = Character::Toward{use.world.pacman.pose.cell}; }},
    {"step_to_target", StepToTarget},
    {"remember_pacman", [](Use use) { use.self.last_seen = use.world.pacman.pose; }},
    {"target_last_seen", TargetLastSeen},
    {"target_ahead", TargetAhead, kCells},
    {"target_home", [](Use use) { use.self.target = use.self.home; }},
};

}  // namespace

const statechart::Vocabulary& ArcadeVocabulary() {
  static const statechart::Vocabulary kVocabulary = [] {
    statechart::Vocabulary words = {
        .delays = {{"ghost_period"}},
        .events = {"tick", "apple", "key.up", "key.right", "key.down", "key.left"}};
    for (const auto& word : kConditions) words.conditions.push_back({word.name, word.argument});
    for (const auto& word : kActions) words.actions.push_back({word.name, word.argument});
    return words;
  }();
  return kVocabulary;
}

bool Behaviour::Check(statechart::Call condition) {
  return kConditions[condition.word].run({world_, self_, condition.argument});
}

void Behaviour::Perform(statechart::Call action) {
  kActions[action.word].run({world_, self_, action.argument});
}

statechart::Duration Behaviour::Delay(int /*named_delay*/) { return world_.ghost_period; }

}  // namespace wayline::studies
