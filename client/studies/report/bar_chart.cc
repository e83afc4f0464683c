#include <algorithm>
#include <cmath>

#include "client/studies/report/panels.h"
#include "client/studies/report/scale.h"

namespace wayline::studies {
namespace {

constexpr double kBarHeight = 14;
constexpr double kCategoryGap = 7;

Scale BarScale(const BarChart& chart) {
  // A linear axis starts at 0. A log one starts below the least bar, so that it has some length.
  std::vector<double> values = {0};
  for (const auto& series : chart.series) {
    for (const auto& [value, interval] : series.bars) {
      values.insert(values.end(), {value, value * 0.9, interval.low, interval.high});
    }
  }
  double label_width = 0;
  for (const auto& category : chart.categories) {
    label_width = std::max(label_width, TextWidth(category));
  }
  return {chart.axis, values, std::min(label_width + 20, kPanelWidth * 0.6), kPanelWidth - 52};
}

void DrawBar(const BarChart::Bar& bar, const Scale& scale, double top, std::string_view colour,
             Svg& svg) {
  if (!scale.Shows(bar.value)) return;
  const double base = scale(scale.Shows(0) ? 0 : scale.ticks().front());
  const double tip = scale(bar.value);
  svg.Rect({std::min(base, tip), top}, std::abs(tip - base), kBarHeight - 1, colour);
  double right = std::max(base, tip);
  if (scale.Shows(bar.interval)) {
    const double y = top + kBarHeight / 2;
    svg.Line({scale(bar.interval.low), y}, {scale(bar.interval.high), y}, kInk);
    right = std::max(right, scale(bar.interval.high));
  }
  svg.Text({right + 4, top + 11}, ShortNumber(bar.value), R"(font-size="11")");
}

}  // namespace

double DrawPanel(const BarChart& chart, Svg& svg) {
  const Scale scale = BarScale(chart);
  const double pitch = kBarHeight * static_cast<double>(chart.series.size()) + kCategoryGap;
  const double bottom = pitch * static_cast<double>(chart.categories.size());
  const double left = scale(scale.ticks().front());
  for (const double tick : scale.ticks()) {
    svg.Line({scale(tick), 0}, {scale(tick), bottom}, kGridInk);
    svg.Text({scale(tick), bottom + 15}, ShortNumber(tick), Svg::kCentred);
  }
  svg.Text({(left + scale(scale.ticks().back())) / 2, bottom + 33}, chart.axis.label,
           Svg::kCentred);
  for (std::size_t c = 0; c < chart.categories.size(); ++c) {
    double top = pitch * static_cast<double>(c);
    svg.Text({left - 6, top + pitch / 2 + 4}, chart.categories[c], Svg::kRightAligned);
    top += kCategoryGap / 2;
    for (std::size_t s = 0; s < chart.series.size(); ++s, top += kBarHeight) {
      const auto& bars = chart.series[s].bars;
      if (c < bars.size()) DrawBar(bars[c], scale, top, SeriesColour(s), svg);
    }
  }
  return DrawLegend(chart.series, bottom + 42, /*shapes=*/false, svg);
}

}  // namespace wayline::studies
