#include "server/agents/steering/blockers.h"

#include <algorithm>
#include <cmath>

#include "server/agents/vectors.h"

namespace wayline::server {

bool Blockers::Blocker::Is(const Disc& disc) const {
  constexpr double kJitterCells = 0.1;
  return Length(disc.position - position) <= radius + kJitterCells;
}

bool Blockers::ShouldSense(Vector2 position, const Blocker& blocker) const {
  constexpr double kTrustKept = 0.9;
  return !senses_are_limited_ ||
         Length(blocker.position - position) <
             farthest_sensed_ * std::pow(kTrustKept, std::max(1, blocker.returns));
}

Blockers::Set Blockers::Watch(Vector2 position, std::span<const Disc> discs, int patience) {
  for (const Disc& disc : discs) {
    farthest_sensed_ = std::max(farthest_sensed_, Length(disc.position - position));
  }
  Set vacated = 0;
  for (std::size_t i = 0; i < blockers_.size(); ++i) {
    Blocker& blocker = blockers_[i];
    const Set bit = Set{1} << i;
    if ((known_ & bit) == 0) continue;
    const bool was_gone = (gone_ & bit) != 0;
    if (std::ranges::any_of(discs, [&](const Disc& disc) { return blocker.Is(disc); })) {
      blocker.misses = 0;
      blocker.returns += was_gone ? 1 : 0;
      senses_are_limited_ |= was_gone;
      gone_ &= ~bit;
    } else if (Length(blocker.position - position) < blocker.radius) {
      vacated |= bit;
    } else if (!was_gone && ShouldSense(position, blocker) && ++blocker.misses >= patience) {
      gone_ |= bit;
    }
  }
  known_ &= ~vacated;
  return vacated;
}

Blockers::Set Blockers::Add(const Disc& disc) {
  for (std::size_t i = 0; i < blockers_.size(); ++i) {
    if ((known_ >> i & 1) != 0 && blockers_[i].Is(disc)) return 0;
  }
  const std::size_t slot = added_++ % kMaxBlockers;
  const Set bit = Set{1} << slot;
  const Set forgotten = known_ & bit;
  blockers_.resize(std::min(added_, kMaxBlockers));
  blockers_[slot] = {disc.position, disc.radius};
  known_ |= bit;
  gone_ &= ~bit;
  return forgotten;
}

}  // namespace wayline::server
