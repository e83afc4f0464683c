#include <fmt/core.h>

#include "client/studies/report/panels.h"
#include "client/studies/report/scale.h"

namespace wayline::studies {
namespace {

constexpr double kPlotLeft = 72;
constexpr double kPlotRight = kPanelWidth - 24;
constexpr double kPlotTop = 8;
constexpr double kPlotBottom = 268;

void DrawAxes(const LineChart& chart, const Scale& x, const Scale& y, Svg& svg) {
  for (const double tick : x.ticks()) {
    svg.Line({x(tick), kPlotTop}, {x(tick), kPlotBottom}, kGridInk);
    svg.Text({x(tick), kPlotBottom + 17}, ShortNumber(tick), Svg::kCentred);
  }
  for (const double tick : y.ticks()) {
    svg.Line({kPlotLeft, y(tick)}, {kPlotRight, y(tick)}, kGridInk);
    svg.Text({kPlotLeft - 8, y(tick) + 4}, ShortNumber(tick), Svg::kRightAligned);
  }
  svg.Text({(kPlotLeft + kPlotRight) / 2, kPlotBottom + 36}, chart.x.label, Svg::kCentred);
  svg.Text({-(kPlotTop + kPlotBottom) / 2, 24}, chart.y.label,
           fmt::format("{} transform=\"rotate(-90)\"", Svg::kCentred));
}

void DrawSeries(const LineChart::Series& series, std::size_t number, const Scale& x, const Scale& y,
                Svg& svg) {
  const std::string_view colour = SeriesColour(number);
  std::vector<Svg::Point> line;
  for (const auto& point : series.points) {
    if (!x.Shows(point.x) || !y.Shows(point.y)) continue;
    const Svg::Point at = {x(point.x), y(point.y)};
    line.push_back(at);
    svg.Marker(at, number, colour);
    if (y.Shows(point.interval)) {
      svg.Path(fmt::format("M{:.1f} {:.1f}h6m-3 0V{:.1f}m-3 0h6", at.x - 3, y(point.interval.low),
                           y(point.interval.high)),
               fmt::format("stroke=\"{}\"", colour));
    }
  }
  svg.Polyline(line, colour, R"(stroke-width="2")");
}

}  // namespace

double DrawPanel(const LineChart& chart, Svg& svg) {
  std::vector<double> xs;
  std::vector<double> ys = {chart.reference_y};
  for (const auto& series : chart.series) {
    for (const auto& point : series.points) {
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.y, point.interval.low, point.interval.high});
    }
  }
  const Scale x(chart.x, xs, kPlotLeft, kPlotRight);
  const Scale y(chart.y, ys, kPlotBottom, kPlotTop);
  DrawAxes(chart, x, y, svg);
  if (y.Shows(chart.reference_y)) {
    svg.Line({kPlotLeft, y(chart.reference_y)}, {kPlotRight, y(chart.reference_y)}, kInk,
             R"(stroke-dasharray="5 4")");
  }
  for (std::size_t s = 0; s < chart.series.size(); ++s) DrawSeries(chart.series[s], s, x, y, svg);
  return DrawLegend(chart.series, kPlotBottom + 44, /*shapes=*/true, svg);
}

}  // namespace wayline::studies
