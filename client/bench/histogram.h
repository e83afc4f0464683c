#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace wayline::bench {

// Durations in buckets no wider than 1% of their value. Adding one takes constant time.
class Histogram {
 public:
  void Add(std::chrono::nanoseconds duration, std::uint64_t times = 1);

  std::uint64_t count() const { return count_; }
  // The least duration that a `fraction` (0 to 1) of the samples do not pass, rounded up to the end
  // of its bucket but never past the largest sample. 0 with no samples.
  double PercentileUs(double fraction) const;
  double MaxUs() const { return static_cast<double>(max_ns_) / 1000; }

 private:
  std::vector<std::uint64_t> buckets_;
  std::uint64_t count_ = 0;
  std::uint64_t max_ns_ = 0;
};

}  // namespace wayline::bench
