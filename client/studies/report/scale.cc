#include "client/studies/report/scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wayline::studies {
namespace {

constexpr double kMostSteps = 7;
constexpr double kRoundingSlack = 1e-9;

// Multiples of `step` from the last at or below `low` to the first at or above `high`.
std::vector<double> Multiples(double low, double high, double step) {
  const double first = std::floor(low / step + kRoundingSlack);
  const int steps = std::max(1, static_cast<int>(std::ceil(high / step - kRoundingSlack) - first));
  std::vector<double> multiples;
  for (int i = 0; i <= steps; ++i) multiples.push_back((first + i) * step);
  return multiples;
}

std::vector<double> LinearTicks(double low, double high) {
  const double size = std::max(std::abs(low), std::abs(high));
  if (high - low <= size * 1e-6) high = low + (size > 0 ? size / 10 : 1);
  const double least_step = (high - low) / kMostSteps;
  const double decade = std::pow(10, std::floor(std::log10(least_step)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least_step) return Multiples(low, high, factor * decade);
  }
  return Multiples(low, high, 10 * decade);
}

std::vector<double> LogTicks(double low, double high) {
  const double decades_a_step = std::max(1.0, std::ceil((log10(high) - log10(low)) / kMostSteps));
  std::vector<double> ticks = Multiples(std::log10(low), std::log10(high), decades_a_step);
  for (double& tick : ticks) tick = std::pow(10, tick);
  return ticks;
}

}  // namespace

Scale::Scale(const Axis& axis, std::span<const double> values, double first_pixel,
             double last_pixel)
    : log_(axis.log), first_pixel_(first_pixel), last_pixel_(last_pixel) {
  Summary range;
  for (const double value : values) {
    if (Shows(value)) range.Add(value);
  }
  if (Shows(axis.min)) range.Add(axis.min);
  if (Shows(axis.max)) range.Add(axis.max);
  if (range.count() == 0) range.Add(log_ ? 1 : 0);
  ticks_ = log_ ? LogTicks(range.min(), range.max()) : LinearTicks(range.min(), range.max());
}

bool Scale::Shows(double value) const { return std::isfinite(value) && (!log_ || value > 0); }

double Scale::operator()(double value) const {
  const double low = ticks_.front();
  const double high = ticks_.back();
  return std::lerp(
      first_pixel_, last_pixel_,
      log_ ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low));
}

std::string ShortNumber(double value) {
  const double size = std::abs(value);
  if (size >= 1e6 && size < 1e9) return fmt::format("{:.3g}M", value / 1e6);
  if (size >= 1e4 && size < 1e6) return fmt::format("{:.4g}k", value / 1e3);
  return fmt::format("{:.4g}", value);
}

}  // namespace wayline::studies
