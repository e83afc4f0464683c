#include "client/studies/report/summary.h"

#include <algorithm>
#include <cmath>

namespace wayline::studies {
namespace {

constexpr double kNormal95 = 1.959964;

// The two-sided 95% point of Student's t: tabulated, then by its series in 1 / freedom.
double Student95(std::int64_t freedom) {
  constexpr double kFirst[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
  if (freedom <= std::ssize(kFirst)) return kFirst[freedom - 1];
  const auto n = static_cast<double>(freedom);
  return kNormal95 + 2.3723 / n + 2.8225 / (n * n) + 2.5558 / (n * n * n);
}

}  // namespace

void Summary::Add(double sample) {
  const double step = sample - mean_;  // Welford's update, which does not cancel.
  mean_ += step / static_cast<double>(++count_);
  squared_error_ += step * (sample - mean_);
  min_ = std::fmin(min_, sample);
  max_ = std::fmax(max_, sample);
}

double Summary::deviation() const {
  return count_ > 0 ? std::sqrt(squared_error_ / static_cast<double>(count_)) : kNoValue;
}

Interval Summary::MeanInterval() const {
  if (count_ < 2) return {};
  const double margin = Student95(count_ - 1) * deviation() / std::sqrt(count_ - 1);
  // A time or a distance has no negative mean, however few the samples.
  return {min_ < 0 ? mean_ - margin : std::fmax(mean_ - margin, 0), mean_ + margin};
}

Interval RateInterval(std::int64_t successes, std::int64_t trials) {
  if (trials <= 0) return {};
  const auto n = static_cast<double>(trials);
  const auto hits = static_cast<double>(successes);
  constexpr double kSquared = kNormal95 * kNormal95;
  const double centre = (hits + kSquared / 2) / (n + kSquared);
  const double margin =
      kNormal95 * std::sqrt(hits * (n - hits) / n + kSquared / 4) / (n + kSquared);
  return {successes == 0 ? 0 : centre - margin, successes == trials ? 1 : centre + margin};
}

double Quantile(std::vector<double> samples, double fraction) {
  if (samples.empty()) return kNoValue;
  std::ranges::sort(samples);
  const double rank = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(samples.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                   rank - std::floor(rank));
}

double GeometricMean(std::span<const double> samples) {
  Summary logarithms;
  for (const double sample : samples) logarithms.Add(std::log(sample));
  return std::exp(logarithms.mean());
}

}  // namespace wayline::studies
