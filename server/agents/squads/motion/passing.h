#pragma once

#include "server/agents/squads/motion/effort.h"
#include "server/agents/squads/motion/mover.h"

namespace wayline::server::squads {

class Pibt;

// Looks along passages that are one cell wide, on behalf of units of size 1.
class Passage {
 public:
  Passage(const Ground& ground, const Pibt& tick, Effort& effort)
      : ground_(ground), tick_(tick), effort_(effort) {}

  // Whether one who steps from `behind` to `ahead` has a choice of ways on.
  bool Forks(Cell behind, Cell ahead) const { return ExitsOf(behind, ahead).count > 1; }
  // Whether it comes to such a choice if it goes on.
  bool LeadsToFork(Cell behind, Cell ahead) const;
  // Whether `pusher` at `behind` would drive `pushed` before it, with nowhere to step aside, to a
  // place from which `pushed` must come back through it.
  bool PushingFails(const Mover& pusher, const Mover& pushed, Cell behind, Cell ahead) const;

 private:
  struct Exits {
    int count = 0;
    Cell last;
  };

  Exits ExitsOf(Cell behind, Cell ahead) const;
  bool IsTakenNook(Cell cell) const;

  const Ground& ground_;
  const Pibt& tick_;
  Effort& effort_;
};

}  // namespace wayline::server::squads
