#pragma once

#include <string>
#include <variant>
#include <vector>

#include "client/studies/report/summary.h"

// Plots as plain data. A value that is not finite, or not positive on a log axis, is left out.
// Series take their colours, and in line charts their marker shapes, from their position.
namespace wayline::studies {

struct Axis {
  std::string label;
  bool log = false;
  // The range that the axis covers at least. It grows to fit the data.
  double min = kNoValue;
  double max = kNoValue;
};

// Horizontal bars, each with its value written beside it.
struct BarChart {
  struct Bar {
    double value = kNoValue;
    Interval interval;
  };
  struct Series {
    std::string name;       // Unnamed series stay out of the legend.
    std::vector<Bar> bars;  // One for each category.
  };

  std::string title;
  Axis axis;
  std::vector<std::string> categories;
  std::vector<Series> series;
};

struct LineChart {
  struct Point {
    double x = 0;
    double y = 0;
    Interval interval;  // Of y.
  };
  struct Series {
    std::string name;
    std::vector<Point> points;
  };

  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  double reference_y = kNoValue;  // Drawn as a dashed line.
};

// Routes over a map. Coordinates are in cells: the centre of cell (x, y) is (x + 0.5, y + 0.5).
struct GridPlot {
  struct Point {
    double x = 0;
    double y = 0;
  };
  // Drawn with a ring at its start and a dot at its end.
  struct Route {
    std::string name;
    std::vector<Point> points;
  };
  struct Disc {
    Point centre;
    double radius = 0.5;
    bool filled = true;  // Grey for an obstacle, or an outline for a goal.
  };

  std::string title;
  int width = 0;
  int height = 0;
  std::vector<bool> blocked;  // Row by row. May be empty.
  std::vector<Route> routes;
  std::vector<Disc> discs;
};

using Panel = std::variant<BarChart, LineChart, GridPlot>;

struct Figure {
  std::string title;
  std::vector<Panel> panels;
  int columns = 2;
};

// A standalone SVG document on a white ground, in colours that colour-blind readers can tell apart.
std::string RenderSvg(const Figure& figure);

}  // namespace wayline::studies
