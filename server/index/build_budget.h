#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace wayline::server {

// Bounds one build in memory and in CPU time, and carries its cancellation. It reads the CPU clock
// of the thread that made it, and only that thread may use it.
class BuildBudget {
 public:
  // `cancelled` may be null. `defaults_times`, unless 0, says that `max_cpu_time` is not the
  // user's, but that many times the accelerator's default.
  BuildBudget(std::size_t max_bytes, std::chrono::nanoseconds max_cpu_time,
              const std::atomic<bool>* cancelled = nullptr, int defaults_times = 0);

  // For a build within this one, of an accelerator with that default.
  BuildBudget Part(std::chrono::nanoseconds default_cpu_time) const {
    return {max_bytes_, defaults_times_ > 0 ? default_cpu_time * defaults_times_ : max_cpu_time_,
            cancelled_, defaults_times_};
  }

  std::size_t max_bytes() const { return max_bytes_; }
  bool Fits(std::size_t bytes) const { return bytes <= max_bytes_; }

  // Notes work, in units of a few nanoseconds. On false the build must stop.
  [[nodiscard]] bool Work(std::int64_t units) { return (until_poll_ -= units) > 0 || Poll(); }

  std::chrono::nanoseconds CpuTimeUsed() const;
  std::chrono::nanoseconds max_cpu_time() const { return max_cpu_time_; }
  bool IsOutOfTime() const { return CpuTimeUsed() >= max_cpu_time_; }

 private:
  bool Poll();

  std::size_t max_bytes_;
  std::chrono::nanoseconds max_cpu_time_;
  const std::atomic<bool>* cancelled_;
  int defaults_times_;
  std::chrono::nanoseconds began_;
  std::int64_t until_poll_ = 0;
};

}  // namespace wayline::server
