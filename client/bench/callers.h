#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "client/bench/measurement.h"
#include "client/bench/region.h"

namespace wayline::bench {

// Threads that make a call on a fixed schedule, beside the batches: edits, or flow fields.
class Callers {
 public:
  // Made by several threads at once, each with its number and random numbers of its own.
  using Call = std::function<absl::Status(int thread, Random& random)>;

  // Starts at once.
  Callers(Call call, double rate, int threads, std::uint64_t seed);
  ~Callers() { Stop(); }

  // Waits for the calls in progress.
  CallMeasurement Stop();

 private:
  void Work(int thread, std::uint64_t seed);

  const Call call_;
  const double rate_;
  const Clock::time_point began_ = Clock::now();

  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  std::uint64_t scheduled_ = 0;
  CallMeasurement measured_;
  std::vector<std::thread> threads_;
};

}  // namespace wayline::bench
