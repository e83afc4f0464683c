#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/model/palette.h"

namespace wayline::viewer {

struct Series {
  std::string name;
  Rgba color = kSky;
  std::vector<float> values;  // One a second, oldest first. NaN leaves a gap.
};

// The last `seconds` on a scale from zero, under the values now or at the mouse.
void TimePlot(std::string_view title, std::span<const Series> lines, int seconds,
              std::string (*format)(double));

}  // namespace wayline::viewer
