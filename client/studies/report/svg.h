#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace wayline::studies {

inline constexpr std::string_view kInk = "#222";
inline constexpr std::string_view kGridInk = "#e2e2e2";

// From Okabe and Ito's palette for colour-blind readers.
std::string_view SeriesColour(std::size_t series);

// An estimate, in pixels, for text of the default size.
double TextWidth(std::string_view text);

// Collects SVG elements. Only Text takes untrusted input: `style` is attributes, copied as given.
class Svg {
 public:
  struct Point {
    double x = 0;
    double y = 0;
  };

  static constexpr std::string_view kCentred = R"(text-anchor="middle")";
  static constexpr std::string_view kRightAligned = R"(text-anchor="end")";

  void Text(Point at, std::string_view text, std::string_view style = "");
  void Line(Point from, Point to, std::string_view colour, std::string_view style = "");
  void Polyline(std::span<const Point> points, std::string_view colour, std::string_view style);
  void Rect(Point corner, double width, double height, std::string_view fill);
  void Circle(Point centre, double radius, std::string_view fill, std::string_view outline);
  // Shape 0 is a disc, 1 a square, 2 a triangle and 3 a diamond; then they repeat.
  void Marker(Point at, std::size_t shape, std::string_view colour);
  void Path(std::string_view commands, std::string_view style);
  void Place(const Svg& part, Point offset);

  std::string Document(double width, double height) const;

 private:
  std::string elements_;
};

}  // namespace wayline::studies
