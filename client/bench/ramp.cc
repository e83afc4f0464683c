#include "client/bench/ramp.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wayline::bench {

Ramp RunRamp(int steps, const Targets& targets,
             const std::function<std::optional<Measurement>(double rate, int steps_left)>& run,
             const std::function<void(const Ramp::Step&)>& on_step) {
  // A closed loop leaves the server idle now and then, so a schedule may do somewhat better.
  constexpr double kHeadroom = 1.5;
  // A step that only drains its backlog after its time has not held its rate.
  constexpr double kShareOfRate = 0.95;

  Ramp ramp;
  double held = 0;
  double failed = 0;
  for (int step = 0; step < steps; ++step) {
    const double rate = step == 0 ? 0 : std::max(std::round((held + failed) / 2), 1.0);
    std::optional<Measurement> measured = run(rate, steps - step);
    if (!measured) break;
    Targets of_step = targets;
    of_step.paths_per_second = 0;
    const bool met = step > 0 && of_step.MissedBy(*measured).empty();
    const bool holds =
        met && measured->PathsPerSecond() >= kShareOfRate * (1 - targets.error_share) * rate;
    if (holds) {
      held = rate;
      ramp.best = ramp.steps.size();
    } else {
      failed = step == 0 ? kHeadroom * measured->PathsPerSecond() : rate;
    }
    on_step(ramp.steps.emplace_back(Ramp::Step{*std::move(measured), holds, met && !holds}));
    if (failed - held < 1) break;
  }
  return ramp;
}

}  // namespace wayline::bench
