#include "client/studies/report/figure.h"

#include <algorithm>

#include "client/studies/report/panels.h"

namespace wayline::studies {

std::string RenderSvg(const Figure& figure) {
  constexpr double kTitleHeight = 28;
  constexpr double kRowGap = 14;
  const std::size_t columns =
      std::clamp<std::size_t>(figure.columns, 1, std::max<std::size_t>(figure.panels.size(), 1));
  const double width = kPanelWidth * static_cast<double>(columns);

  Svg svg;
  svg.Text({width / 2, 26}, figure.title, R"(text-anchor="middle" font-size="16")");
  double top = 0;
  double bottom = figure.title.empty() ? kRowGap : kTitleHeight + kRowGap;
  for (std::size_t i = 0; i < figure.panels.size(); ++i) {
    if (i % columns == 0) top = bottom;
    const double left = kPanelWidth * static_cast<double>(i % columns);
    std::visit(
        [&](const auto& panel) {
          svg.Text({left + kPanelWidth / 2, top + 16}, panel.title,
                   R"(text-anchor="middle" font-size="13" font-weight="bold")");
          Svg part;
          bottom = std::max(bottom, top + kTitleHeight + DrawPanel(panel, part) + kRowGap);
          svg.Place(part, {left, top + kTitleHeight});
        },
        figure.panels[i]);
  }
  return svg.Document(width, bottom);
}

}  // namespace wayline::studies
