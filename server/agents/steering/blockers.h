#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/search/query.h"

namespace wayline::server {

// The discs that stood in a steered unit's way when it stalled, and whether they are still there.
// A game lists only the discs that the unit senses, so a missing one has left or is out of range.
// It is taken to have left, and each time that proves wrong the unit trusts its senses less far.
class Blockers {
 public:
  using Set = std::uint64_t;  // A bit for each blocker.

  // Looks for each blocker among a query's discs. One that `patience` queries miss has gone.
  // Returns those that have gone for certain, since the unit is at their place, and forgets them.
  Set Watch(Vector2 position, std::span<const Disc> discs, int patience);
  // Notes a blocker. If it takes the bit of the oldest, which is forgotten, returns that bit.
  Set Add(const Disc& disc);

  Set gone() const { return gone_; }
  Set standing() const { return known_ & ~gone_; }
  std::size_t bytes() const { return blockers_.capacity() * sizeof(Blocker); }

 private:
  static constexpr std::size_t kMaxBlockers = 64;

  struct Blocker {
    Vector2 position;
    double radius = 0;
    int misses = 0;   // Queries in a row that should have listed it.
    int returns = 0;  // How often it was back after it had gone.

    bool Is(const Disc& disc) const;
  };

  bool ShouldSense(Vector2 position, const Blocker& blocker) const;

  std::vector<Blocker> blockers_;
  std::size_t added_ = 0;
  Set known_ = 0;
  Set gone_ = 0;
  double farthest_sensed_ = 0;
  bool senses_are_limited_ = false;
};

}  // namespace wayline::server
