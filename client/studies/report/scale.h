#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/studies/report/figure.h"

namespace wayline::studies {

// Maps an axis onto pixels. It covers the axis's own range and `values`, out to round numbers.
class Scale {
 public:
  Scale(const Axis& axis, std::span<const double> values, double first_pixel, double last_pixel);

  bool Shows(double value) const;
  bool Shows(Interval interval) const { return Shows(interval.low) && Shows(interval.high); }
  double operator()(double value) const;
  // Ascending; the first and the last are the ends of the axis.
  const std::vector<double>& ticks() const { return ticks_; }

 private:
  bool log_;
  double first_pixel_;
  double last_pixel_;
  std::vector<double> ticks_;
};

// For a label: 0.25, 391.2, 12.5k, 3M.
std::string ShortNumber(double value);

}  // namespace wayline::studies
