#include "client/cli/queries/path_drawing.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>

#include "client/cli/maps/grid_maps.h"
#include "client/cli/queries/text_grid.h"

namespace wayline::cli {
namespace {

std::string Highlighted(const std::string& symbol) {
  const char* no_color = std::getenv("NO_COLOR");
  const bool color = isatty(STDOUT_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
  return color ? "\x1b[1;33m" + symbol + "\x1b[0m" : symbol;
}

}  // namespace

std::string DrawAsText(const MapData& map, const DrawnTrip& trip, const char* target_mark) {
  std::map<Cell, const char*> marks;
  std::vector<int> floors;
  const auto mark = [&](Cell cell, const char* symbol) {
    marks[cell] = symbol;
    if (map.Contains({0, 0, cell.floor}) && std::ranges::count(floors, cell.floor) == 0) {
      floors.push_back(cell.floor);
    }
  };
  mark(trip.given.front(), "S");
  const std::vector<PathStep> steps = PathSteps(map.info.layout(), trip.path);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool enters_link = i + 1 < steps.size() && steps[i + 1].link != nullptr;
    mark(steps[i].cell, enters_link ? ">" : steps[i].link != nullptr ? "<" : "*");
  }
  for (const Cell cell : trip.given) mark(cell, target_mark);
  mark(trip.given.front(), "S");

  const auto symbol = [&](Cell cell) {
    const auto marked = marks.find(cell);
    return marked == marks.end() ? map.TerrainAt(cell).symbol() : Highlighted(marked->second);
  };
  std::string text;
  for (const int floor : floors) {
    text += map.floors() > 1 ? fmt::format("\nfloor {}\n", floor) : "\n";
    text +=
        DrawGrid(map.info.layout().topology(), {0, 0, map.width(), map.height(), floor}, symbol);
  }
  return text;
}

maps::Overlay OverlayOf(const std::vector<DrawnTrip>& trips) {
  maps::Overlay overlay;
  for (const DrawnTrip& trip : trips) {
    // A line for each stretch on foot.
    overlay.paths.emplace_back();
    auto link = trip.path.links().begin();
    const std::vector<Cell> points = Waypoints(trip.path);
    for (std::size_t index = 0; index < points.size(); ++index) {
      overlay.paths.back().push_back(FileCell(points[index]));
      if (link != trip.path.links().end() && link->index() == index && index + 1 < points.size()) {
        overlay.jumps.emplace_back(FileCell(points[index]), FileCell(points[index + 1]));
        overlay.paths.emplace_back();
        ++link;
      }
    }
    for (const Cell cell : std::span(trip.given).subspan(1)) {
      overlay.markers.push_back({FileCell(cell), maps::kGoalColor, maps::Marker::Shape::kSquare});
    }
    overlay.markers.push_back({FileCell(trip.given.front())});
  }
  return overlay;
}

}  // namespace wayline::cli
