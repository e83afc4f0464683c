#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "wayline/v1/watch.pb.h"

namespace wayline::viewer {

// The newest sampled queries, and the last minute's rate and latency.
class TrafficLog {
 public:
  static constexpr std::size_t kMaxEntries = 2'000;
  static constexpr std::size_t kMaxBytes = 32 << 20;  // On the wire. A crowd's tick can be 1 MiB.
  static constexpr std::size_t kMaxSeconds = 60;

  struct Entry {
    std::shared_ptr<const v1::QueryRecord> record;
    double received_at = 0;
    std::size_t bytes = 0;
  };

  // In nanoseconds, and NaN with no sample.
  struct Times {
    float median = 0;
    float p99 = 0;
  };

  // About one second of traffic.
  struct Second {
    float queries_per_second = 0;
    Times queue;
    Times compute;
  };

  // Returns the entries that it made, oldest first. Viewers send read-only queries, so those are
  // left out unless `keep_read_only`.
  std::vector<Entry> Add(v1::WatchQueriesResponse response, double now, bool keep_read_only);

  // Newest first.
  const std::deque<Entry>& entries() const { return entries_; }
  // Oldest first.
  const std::deque<Second>& seconds() const { return seconds_; }
  // All that matched the filter, and those of them that the server did not send.
  std::uint64_t matched() const { return matched_; }
  std::uint64_t dropped() const { return dropped_; }

 private:
  void CloseSecond();

  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
  std::deque<Second> seconds_;
  std::uint64_t matched_ = 0;
  std::uint64_t dropped_ = 0;

  // The second being filled.
  std::uint64_t open_us_ = 0;
  std::uint64_t open_matched_ = 0;
  std::vector<float> open_queue_ns_;
  std::vector<float> open_compute_ns_;
};

}  // namespace wayline::viewer
