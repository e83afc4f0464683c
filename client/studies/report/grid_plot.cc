#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client/studies/report/panels.h"

namespace wayline::studies {
namespace {

constexpr double kMapMargin = 20;
constexpr double kMapSide = kPanelWidth - 2 * kMapMargin;
constexpr std::string_view kWallInk = "#b4b4b4";

// One rectangle for each run of blocked cells. A map with more cells than pixels is sampled.
std::string WallOutline(const GridPlot& plot) {
  const int stride = 1 + std::max(plot.width, plot.height) / 768;
  const auto blocked = [&plot](int x, int y) {
    const std::size_t cell = static_cast<std::size_t>(y) * plot.width + x;
    return x < plot.width && cell < plot.blocked.size() && plot.blocked[cell];
  };
  std::string outline;
  for (int y = 0; y < plot.height; y += stride) {
    for (int x = 0; x < plot.width; x += stride) {
      const int first = x;
      while (blocked(x, y)) x += stride;
      if (x > first) outline += fmt::format("M{} {}H{}v{}H{}z", first, y, x, stride, first);
    }
  }
  return outline;
}

}  // namespace

double DrawPanel(const GridPlot& plot, Svg& svg) {
  const double cell = kMapSide / std::max({plot.width, plot.height, 1});
  const auto pixel = [cell](GridPlot::Point point) {
    return Svg::Point{kMapMargin + point.x * cell, point.y * cell};
  };
  svg.Rect({kMapMargin, 0}, plot.width * cell, plot.height * cell, "#f6f6f6");
  svg.Path(WallOutline(plot), fmt::format("fill=\"{}\" transform=\"translate({} 0) scale({:.6g})\"",
                                          kWallInk, kMapMargin, cell));
  for (const auto& disc : plot.discs) {
    svg.Circle(pixel(disc.centre), disc.radius * cell, disc.filled ? kWallInk : "none",
               disc.filled ? "none" : kInk);
  }
  for (std::size_t r = 0; r < plot.routes.size(); ++r) {
    std::vector<Svg::Point> line;
    for (const auto point : plot.routes[r].points) {
      if (std::isfinite(point.x) && std::isfinite(point.y)) line.push_back(pixel(point));
    }
    if (line.empty()) continue;
    const std::string_view colour = SeriesColour(r);
    svg.Polyline(line, colour, R"(stroke-width="2" stroke-linejoin="round" opacity="0.85")");
    svg.Circle(line.front(), 4.5, "#fff", colour);
    svg.Circle(line.back(), 3.5, colour, "none");
  }
  return DrawLegend(plot.routes, plot.height * cell + 6, /*shapes=*/false, svg);
}

}  // namespace wayline::studies
