#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace wayline::studies {

// A statistic of no samples. Tables print it as "no value", and plots leave it out.
inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

struct Interval {
  double low = kNoValue;
  double high = kNoValue;
};

// Summarises samples as they come, in constant space.
class Summary {
 public:
  void Add(double sample);

  std::int64_t count() const { return count_; }
  double mean() const { return count_ > 0 ? mean_ : kNoValue; }
  double min() const { return min_; }
  double max() const { return max_; }
  // The population's: it divides by the count.
  double deviation() const;
  // The 95% confidence interval of the mean, by Student's t. It needs two samples.
  Interval MeanInterval() const;

 private:
  std::int64_t count_ = 0;
  double mean_ = 0;
  double squared_error_ = 0;
  double min_ = kNoValue;
  double max_ = kNoValue;
};

// Wilson's 95% confidence interval of a rate. Unlike the normal one, it holds near 0 and 1.
Interval RateInterval(std::int64_t successes, std::int64_t trials);

// The value that a `fraction` (0 to 1) of the samples lie below, interpolated between neighbours.
double Quantile(std::vector<double> samples, double fraction);

// Of positive samples.
double GeometricMean(std::span<const double> samples);

}  // namespace wayline::studies
