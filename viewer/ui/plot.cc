#include "viewer/ui/plot.h"

#include <algorithm>
#include <cmath>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

// The first of 1, 2, 5, 10, 20 and so on that holds every value.
double AxisTop(std::span<const Series> lines) {
  float most = 1;
  for (const Series& line : lines) {
    for (const float value : line.values) most = std::fmax(most, value);
  }
  const double decade = std::pow(10, std::floor(std::log10(most)));
  for (const int step : {1, 2, 5}) {
    if (step * decade >= most) return step * decade;
  }
  return 10 * decade;
}

float ValueAtAge(const Series& line, int age) {
  return age < std::ssize(line.values) ? line.values[line.values.size() - 1 - age] : NAN;
}

}  // namespace

void TimePlot(std::string_view title, std::span<const Series> lines, int seconds,
              std::string (*format)(double)) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 least{corner.x, corner.y + ImGui::GetTextLineHeightWithSpacing()};
  const ImVec2 most{least.x + ImGui::GetContentRegionAvail().x, least.y + Scaled(52)};
  const float step = (most.x - least.x) / (seconds - 1);
  const bool hovered = ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(least, most);
  const int shown_age = hovered ? std::lround((most.x - ImGui::GetMousePos().x) / step) : 0;

  Text(title, kMutedColor);
  for (const Series& line : lines) {
    const float value = ValueAtAge(line, shown_age);
    ImGui::SameLine(0, Scaled(12));
    Text((line.name.empty() ? "" : line.name + " ") + (std::isnan(value) ? "-" : format(value)),
         line.color);
  }
  ImGui::Dummy({most.x - least.x, most.y - least.y});

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(least, most, kBackdropColor, Scaled(4));
  const double top = AxisTop(lines);
  const float inset = Scaled(3);
  for (const Series& line : lines) {
    const auto point = [&](int age) {
      const auto share = static_cast<float>(ValueAtAge(line, age) / top);
      return ImVec2(most.x - age * step, std::lerp(most.y - inset, least.y + inset, share));
    };
    for (int age = 0; age < seconds; ++age) {
      if (std::isnan(ValueAtAge(line, age))) continue;
      if (age + 1 < seconds && !std::isnan(ValueAtAge(line, age + 1))) {
        draw.AddLine(point(age), point(age + 1), line.color, Scaled(1.6F));
      } else {
        draw.AddCircleFilled(point(age), Scaled(1.6F), line.color);
      }
    }
  }
  if (hovered) {
    draw.AddLine({most.x - shown_age * step, least.y}, {most.x - shown_age * step, most.y},
                 kMutedColor);
  }
  draw.AddText({least.x + Scaled(5), least.y + Scaled(2)}, kMutedColor, format(top).c_str());
  draw.AddText({least.x + Scaled(5), most.y - ImGui::GetFontSize() - inset}, kGrey,
               (std::to_string(seconds) + " s ago").c_str());
}

}  // namespace wayline::viewer
