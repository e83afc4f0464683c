#include "client/studies/report/svg.h"

#include <fmt/core.h>

#include "client/common/text.h"

namespace wayline::studies {
namespace {

std::string XmlEscaped(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace

std::string_view SeriesColour(std::size_t series) {
  constexpr std::string_view kPalette[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                           "#d55e00", "#56b4e9", "#000000"};
  return kPalette[series % std::size(kPalette)];
}

double TextWidth(std::string_view text) { return 6.8 * CharacterCount(text); }

void Svg::Text(Point at, std::string_view text, std::string_view style) {
  if (text.empty()) return;
  elements_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at.x, at.y, style,
                           XmlEscaped(text));
}

void Svg::Line(Point from, Point to, std::string_view colour, std::string_view style) {
  const Point ends[] = {from, to};
  Polyline(ends, colour, style);
}

void Svg::Polyline(std::span<const Point> points, std::string_view colour, std::string_view style) {
  elements_ += "<polyline points=\"";
  for (const auto [x, y] : points) elements_ += fmt::format("{:.1f},{:.1f} ", x, y);
  elements_ += fmt::format("\" fill=\"none\" stroke=\"{}\" {}/>\n", colour, style);
}

void Svg::Rect(Point corner, double width, double height, std::string_view fill) {
  elements_ += fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n",
      corner.x, corner.y, width, height, fill);
}

void Svg::Circle(Point centre, double radius, std::string_view fill, std::string_view outline) {
  elements_ +=
      fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" fill=\"{}\" stroke=\"{}\"/>\n",
                  centre.x, centre.y, radius, fill, outline);
}

void Svg::Marker(Point at, std::size_t shape, std::string_view colour) {
  constexpr std::string_view kOutlines[] = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8",
                                            "m0-5l5 9h-10", "m0-5l5 5l-5 5l-5-5"};
  Path(fmt::format("M{:.1f} {:.1f}{}z", at.x, at.y, kOutlines[shape % std::size(kOutlines)]),
       fmt::format("fill=\"{}\"", colour));
}

void Svg::Path(std::string_view commands, std::string_view style) {
  elements_ += fmt::format("<path d=\"{}\" {}/>\n", commands, style);
}

void Svg::Place(const Svg& part, Point offset) {
  elements_ += fmt::format("<g transform=\"translate({:.1f} {:.1f})\">\n{}</g>\n", offset.x,
                           offset.y, part.elements_);
}

std::string Svg::Document(double width, double height) const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "viewBox=\"0 0 {0:.0f} {1:.0f}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"{2}\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{3}</svg>\n",
      width, height, kInk, elements_);
}

}  // namespace wayline::studies
