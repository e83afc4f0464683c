#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/bench/histogram.h"

namespace wayline::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::duration ToClock(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(Seconds(seconds));
}

// The results that came in during one stretch of a run.
struct Window {
  double end_seconds = 0;  // From the end of the warm-up.
  double paths_per_second = 0;
  double p50_us = 0;
  double p99_us = 0;
  std::uint64_t errors = 0;
};

// What the whole server process used during a run.
struct ServerCpu {
  double CoresFor(double rate) const { return rate * us_per_query / 1e6; }

  double us_per_query = 0;
  double cores = 0;
};

// The answered queries of one kind.
struct KindMeasurement {
  double MeanComputeUs() const { return total_compute.count() * 1e6 / compute.count(); }

  Histogram compute;
  Seconds total_compute{};
};

// One run at one rate, without its warm-up.
struct Measurement {
  double PathsPerSecond() const { return seconds > 0 ? answered / seconds : 0; }
  // Why the figures may show the client's limit and not the server's. Empty if they do not.
  std::string ClientLimit() const;

  double rate = 0;  // 0 for a closed loop.
  int batch_size = 0;
  // Until the last answer, if that came after the planned end.
  double seconds = 0;
  // Each query sent is either answered or an error.
  std::uint64_t sent = 0;
  std::uint64_t answered = 0;
  std::uint64_t errors = 0;
  std::map<std::string, std::uint64_t> errors_by_reason;
  std::string first_error;
  // Answered, but with no path, a partial one, or no plan.
  std::uint64_t not_found = 0;
  // Scheduled, but the client never got to them.
  std::uint64_t unsent = 0;

  // Of answered queries. A query's latency is its batch's, as a game's tick would see it.
  Histogram latency;
  Histogram queue;
  Histogram compute;
  // A batch's round trip less the server's time for its slowest query.
  Histogram wire;
  // How long after its scheduled time each batch was submitted.
  Histogram send_lag;
  // The share of a core that the busiest of the client's threads used.
  double busiest_thread = 0;
  // The same for the whole client.
  double client_cores = 0;
  std::optional<ServerCpu> server_cpu;
  // By the name of their field in a Query.
  std::map<std::string, KindMeasurement> by_kind;
  std::vector<Window> timeline;
};

struct CallMeasurement {
  double seconds = 0;
  std::uint64_t errors = 0;
  std::string first_error;
  // Of the calls that succeeded, from their scheduled time.
  Histogram latency;
};

// What the user demands of a run. 0 is no demand, except of errors.
struct Targets {
  // Each target that `run` misses, in words.
  std::vector<std::string> MissedBy(const Measurement& run) const;

  double p99_us = 0;
  double paths_per_second = 0;
  double error_share = 0;
};

}  // namespace wayline::bench
