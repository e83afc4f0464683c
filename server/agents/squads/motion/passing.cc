#include "server/agents/squads/motion/passing.h"

#include <bit>
#include <utility>

#include "server/agents/squads/motion/pibt.h"

namespace wayline::server::squads {
namespace {

// It bounds a tick's work in a maze, and ends the walk round a ring.
constexpr int kLongestLook = 256;

}  // namespace

bool Passage::LeadsToFork(Cell behind, Cell ahead) const {
  for (int steps = 0; steps < kLongestLook && effort_.Spend(); ++steps) {
    const Exits exits = ExitsOf(behind, ahead);
    if (exits.count != 1) return exits.count > 1;
    behind = std::exchange(ahead, exits.last);
  }
  return false;
}

bool Passage::PushingFails(const Mover& pusher, const Mover& pushed, Cell behind,
                           Cell ahead) const {
  // The two may differ in where they can stand.
  const auto distance = [](const Mover& mover, Cell cell) {
    return mover.ground->space().IsOpen(cell) ? mover.DistanceFrom(cell) : kFar;
  };
  std::uint32_t at_behind = distance(pusher, behind);
  std::uint32_t at_ahead = distance(pusher, ahead);
  for (int steps = 0; at_ahead < at_behind; ++steps) {
    const Exits exits = ExitsOf(behind, ahead);
    if (exits.count > 1 || steps == kLongestLook || !effort_.Spend()) return false;
    if (exits.count == 0) break;
    behind = std::exchange(ahead, exits.last);
    at_behind = std::exchange(at_ahead, distance(pusher, ahead));
  }
  const bool dead_end = at_ahead < at_behind;
  if (pushed.idle()) return dead_end;
  const std::uint32_t left = distance(pushed, ahead);
  return (dead_end || at_behind == 0) && (left == kFar || distance(pushed, behind) < left);
}

Passage::Exits Passage::ExitsOf(Cell behind, Cell ahead) const {
  Exits exits;
  ground_.ForEachMoveFrom(ahead, [&](Cell to, int, const Hop*) {
    if (to != behind && !IsTakenNook(to)) exits = {exits.count + 1, to};
  });
  return exits;
}

// A dead end of one cell is no way out while a unit is at home in it.
bool Passage::IsTakenNook(Cell cell) const {
  if (!std::has_single_bit(ground_.space().StepsFrom(cell))) return false;
  bool linked = false;
  ground_.space().ForEachHopFrom(cell, [&](const Hop&) { linked = true; });
  const int mover = tick_.StandingOn(cell);
  return !linked && mover != Pibt::kNobody && tick_.arrived(mover);
}

}  // namespace wayline::server::squads
