#pragma once

#include "client/studies/report/figure.h"
#include "client/studies/report/svg.h"

namespace wayline::studies {

inline constexpr double kPanelWidth = 520;

// Each draws kPanelWidth wide from the origin, without the title, and returns the height used.
double DrawPanel(const BarChart& chart, Svg& svg);
double DrawPanel(const LineChart& chart, Svg& svg);
double DrawPanel(const GridPlot& plot, Svg& svg);

// Lists the named ones of `series` from `top` down, wrapping as needed. Returns where it ends.
template <class Series>
double DrawLegend(const std::vector<Series>& series, double top, bool shapes, Svg& svg) {
  constexpr double kLeft = 24;
  constexpr double kLineHeight = 20;
  double x = kLeft;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (series[i].name.empty()) continue;
    const double width = TextWidth(series[i].name) + 30;
    if (x > kLeft && x + width > kPanelWidth) {
      x = kLeft;
      top += kLineHeight;
    }
    svg.Marker({x, top + 10}, shapes ? i : 1, SeriesColour(i));
    svg.Text({x + 10, top + 14}, series[i].name);
    x += width;
  }
  return x > kLeft ? top + kLineHeight : top;
}

}  // namespace wayline::studies
