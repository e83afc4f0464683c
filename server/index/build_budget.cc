#include "server/index/build_budget.h"

#include <ctime>

namespace wayline::server {
namespace {

constexpr std::int64_t kWorkBetweenPolls = 100'000;

std::chrono::nanoseconds ThreadCpuTime() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

BuildBudget::BuildBudget(std::size_t max_bytes, std::chrono::nanoseconds max_cpu_time,
                         const std::atomic<bool>* cancelled, int defaults_times)
    : max_bytes_(max_bytes),
      max_cpu_time_(max_cpu_time),
      cancelled_(cancelled),
      defaults_times_(defaults_times),
      began_(ThreadCpuTime()) {}

std::chrono::nanoseconds BuildBudget::CpuTimeUsed() const { return ThreadCpuTime() - began_; }

bool BuildBudget::Poll() {
  const bool stop = (cancelled_ != nullptr && *cancelled_) || IsOutOfTime();
  until_poll_ = stop ? 0 : kWorkBetweenPolls;
  return !stop;
}

}  // namespace wayline::server
