#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "client/bench/measurement.h"

namespace wayline::bench {

struct Ramp {
  struct Step {
    Measurement run;
    bool held = false;  // Never for the first step, which has no rate to hold.
    // It met the targets only because it was too short for its backlog to show.
    bool fell_behind = false;
  };

  std::vector<Step> steps;
  // The position of the fastest step that held.
  std::optional<std::size_t> best;
};

// Finds the highest rate that meets `targets`. A closed loop gives the ceiling first, and the other
// steps bisect. `run` gets a rate and the number of steps left, and gives nothing when time is up.
Ramp RunRamp(int steps, const Targets& targets,
             const std::function<std::optional<Measurement>(double rate, int steps_left)>& run,
             const std::function<void(const Ramp::Step&)>& on_step);

}  // namespace wayline::bench
