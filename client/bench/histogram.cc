#include "client/bench/histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wayline::bench {
namespace {

// A bucket keeps a value's leading bit and this many more.
constexpr int kPrecisionBits = 7;

std::size_t BucketOf(std::uint64_t value) {
  const int dropped = std::max(static_cast<int>(std::bit_width(value)) - kPrecisionBits - 1, 0);
  return (static_cast<std::size_t>(dropped) << kPrecisionBits) + (value >> dropped);
}

std::uint64_t LargestIn(std::size_t bucket) {
  const std::size_t dropped = std::max<std::size_t>(bucket >> kPrecisionBits, 1) - 1;
  return ((bucket - (dropped << kPrecisionBits) + 1) << dropped) - 1;
}

}  // namespace

void Histogram::Add(std::chrono::nanoseconds duration, std::uint64_t times) {
  if (times == 0) return;
  const auto value = static_cast<std::uint64_t>(std::max<std::int64_t>(duration.count(), 0));
  const std::size_t bucket = BucketOf(value);
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  buckets_[bucket] += times;
  count_ += times;
  max_ns_ = std::max(max_ns_, value);
}

double Histogram::PercentileUs(double fraction) const {
  const double rank = std::max(std::ceil(fraction * static_cast<double>(count_) - 1e-6), 1.0);
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (static_cast<double>(seen) >= rank) {
      return static_cast<double>(std::min(LargestIn(bucket), max_ns_)) / 1000;
    }
  }
  return MaxUs();
}

}  // namespace wayline::bench
