#include "client/bench/measurement.h"

#include <fmt/core.h>

#include "client/common/output.h"

namespace wayline::bench {

std::string Measurement::ClientLimit() const {
  if (unsent > 0) return fmt::format("it never sent {} of the scheduled queries", unsent);
  if (busiest_thread > 0.9) {
    return fmt::format("one of its threads was busy {:.0f}% of the time", 100 * busiest_thread);
  }
  // Waking up late by a fraction of a millisecond is a timer's ordinary jitter.
  const double lag_us = send_lag.PercentileUs(0.99);
  if (lag_us > 1000 && lag_us > latency.PercentileUs(0.99) / 4) {
    return fmt::format("1% of its batches left {} late or more",
                       cli::FormatNanoseconds(1000 * lag_us));
  }
  return "";
}

std::vector<std::string> Targets::MissedBy(const Measurement& run) const {
  std::vector<std::string> missed;
  const bool wrong = run.errors_by_reason.contains("wrong_cost");
  if (wrong || static_cast<double>(run.errors) > error_share * static_cast<double>(run.sent)) {
    missed.push_back(fmt::format("{} of {} queries failed; the first: {}", run.errors, run.sent,
                                 run.first_error));
  } else if (run.answered == 0) {
    missed.emplace_back("no query was answered");
  }
  if (run.unsent > 0) missed.emplace_back("the client could not send at this rate");
  if (const double p99 = run.latency.PercentileUs(0.99); p99_us > 0 && p99 > p99_us) {
    missed.push_back(fmt::format("p99 is {}, over the target of {}",
                                 cli::FormatNanoseconds(1000 * p99),
                                 cli::FormatNanoseconds(1000 * p99_us)));
  }
  if (run.PathsPerSecond() < paths_per_second) {
    missed.push_back(fmt::format("{:.0f} queries a second is under the target of {:.0f}",
                                 run.PathsPerSecond(), paths_per_second));
  }
  return missed;
}

}  // namespace wayline::bench
