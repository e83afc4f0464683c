#include "client/cli/queries/path_drawing.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>

#include "client/cli/maps/grid_maps.h"
#include "client/cli/meshes/mesh_files.h"
#include "client/cli/queries/text_grid.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {
namespace {

std::string Highlighted(const std::string& symbol) {
  const char* no_color = std::getenv("NO_COLOR");
  const bool color = isatty(STDOUT_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
  return color ? "\x1b[1;33m" + symbol + "\x1b[0m" : symbol;
}

// Each floor that the trip touches, in the order that it does.
std::string DrawAsText(const MapData& map, const DrawnTrip& trip, const char* target_mark) {
  std::map<Cell, const char*> marks;
  std::vector<int> floors;
  const auto mark = [&](Cell cell, const char* symbol) {
    marks[cell] = symbol;
    if (map.Contains({0, 0, cell.floor}) && std::ranges::count(floors, cell.floor) == 0) {
      floors.push_back(cell.floor);
    }
  };
  mark(trip.given.cells.front(), "S");
  const std::vector<PathStep> steps = PathSteps(map.info.layout(), trip.path);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool enters_link = i + 1 < steps.size() && steps[i + 1].link != nullptr;
    mark(steps[i].cell, enters_link ? ">" : steps[i].link != nullptr ? "<" : "*");
  }
  for (const Cell cell : trip.given.cells) mark(cell, target_mark);
  mark(trip.given.cells.front(), "S");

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

void NoteIfEdited(const v1::MapInfo& map, const Sketch& sketch) {
  if (map.version() == sketch.map_version) return;
  PrintNote("the map has been edited since the answer, and is drawn as it is now");
}

}  // namespace

void AddPictureFlag(Command& command, std::string* picture) {
  command.AddParsed("--out FILE.png", "Draw the map with the paths on it",
                    [picture](std::string_view file) {
                      *picture = file;
                      return maps::Lowercase(file).ends_with(".png")
                                 ? absl::OkStatus()
                                 : UsageError("the file's name must end in .png");
                    });
}

absl::Status DrawTrips(const Target& target, const Sketch& sketch, const Drawings& drawings) {
  const v1::Layout& layout = target.map.layout();
  const bool as_text = drawings.target_mark != nullptr && !IsMesh(layout) &&
                       FitsTerminal(layout.topology(), layout.width(), layout.height());
  if (!as_text && drawings.picture.empty()) return absl::OkStatus();
  const std::string& name = target.map.name();
  if (IsMesh(layout)) {
    MAPS_ASSIGN_OR_RETURN(const MeshData mesh, target.client.ReadMesh(name, sketch.map_version));
    NoteIfEdited(mesh.info, sketch);
    return DrawOnMesh(mesh, sketch.trips, drawings.picture);
  }
  MAPS_ASSIGN_OR_RETURN(MapData map, target.client.ReadMap(name, sketch.map_version));
  NoteIfEdited(map.info, sketch);
  if (as_text) Print(DrawAsText(map, sketch.trips.front(), drawings.target_mark));
  if (drawings.picture.empty()) return absl::OkStatus();
  maps::Overlay overlay;
  for (const DrawnTrip& trip : sketch.trips) {
    AddStretches(Waypoints(trip.path), trip.path.links(), FileCell, overlay);
    AddEnds(trip.given.cells, FileCell, overlay);
  }
  return maps::WritePicture(ToGridMap(std::move(map)), overlay, drawings.picture);
}

}  // namespace wayline::cli
