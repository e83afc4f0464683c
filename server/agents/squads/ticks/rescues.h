#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/agents/squads/motion/pibt.h"
#include "server/agents/squads/ticks/outlook.h"
#include "server/agents/squads/ticks/record.h"

namespace wayline::server::squads {

// Breaks the jams that pushing and the swap rule cannot, such as a large unit and a small one in a
// dead end. For a unit that has long come no closer, it searches for a manoeuvre of the few around
// it after which that unit is closer than ever and none of the others has lost ground. Each failure
// brings a larger group or a longer search.
class Rescues {
 public:
  // What one tick works with. Records are by mover.
  struct Scene {
    std::span<const Mover> movers;
    std::span<Record> records;
    std::span<const int> order;  // By priority.
    Pibt& tick;                  // Begun, with the resting movers held.
    SplitMix& random;
    GoalTable::Tools tools;
  };

  // Perhaps begins a manoeuvre, and decides the moves of those who are in one. A manoeuvre that no
  // longer fits the units or the map is given up.
  void Direct(const Scene& scene);

  std::size_t bytes() const;

 private:
  struct Rescue {
    std::vector<std::uint64_t> ids;
    std::vector<Cell> goals;
    Manoeuvre left;  // Backwards, so it ends with where they should be now.
  };

  void Begin(const Scene& scene);
  bool IsInRescue(std::uint64_t id) const;
  // Returns whether there is more of it to come.
  static bool Advance(Rescue& rescue, const Scene& scene);

  std::vector<Rescue> under_way_;
  std::int64_t credit_ = 0;  // The work that searching may still take.
};

}  // namespace wayline::server::squads
