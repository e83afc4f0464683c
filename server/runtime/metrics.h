#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "server/runtime/batch.h"

namespace prometheus {
class Collectable;
}

namespace wayline::server {

// The server's Prometheus metrics. No label holds anything that a client supplied. Thread-safe.
class Metrics {
 public:
  // A worker's count of a few replies, so that the shared counters are touched once for them all.
  class Tally {
   public:
    void Add(const Reply& reply);

   private:
    friend class Metrics;
    // The buckets end at 1 µs, 4 µs, 16 µs and so on to 16 s; the last has no end.
    static constexpr int kBuckets = 14;
    struct Times {
      void Add(std::chrono::nanoseconds time);
      std::array<std::uint32_t, kBuckets> counts = {};
      std::chrono::nanoseconds sum{};
    };

    std::array<std::uint32_t, 4> answers_ = {};  // By Outcome; 0 is any query but a path's.
    std::array<std::uint32_t, 17> errors_ = {};  // By status code.
    Times queue_;
    Times compute_;
  };

  Metrics();
  ~Metrics();

  void Record(const Tally& tally);
  // For queries refused before they reached a worker.
  void RecordErrors(absl::StatusCode code, std::uint64_t queries);
  std::uint64_t answered() const;
  std::uint64_t failed() const;

  // `read` is called at each scrape. A name that ends in "_total" is a counter, any other a gauge.
  void AddReading(std::string name, std::string help, std::function<double()> read);

  std::shared_ptr<prometheus::Collectable> collectable() const;

 private:
  struct Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace wayline::server
