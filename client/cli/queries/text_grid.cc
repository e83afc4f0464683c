#include "client/cli/queries/text_grid.h"

#include "client/cli/maps/grid_maps.h"
#include "maps/formats/topology.h"

namespace wayline::cli {

bool FitsTerminal(v1::Topology topology, int width, int height) {
  constexpr int kColumns = 120;
  constexpr int kLines = 64;
  const maps::Topology shape = FileTopology(topology);
  return width * (shape == maps::Topology::kSquare ? 1 : 2) <= kColumns &&
         height * (maps::ShiftsColumns(shape) ? 2 : 1) <= kLines;
}

std::string DrawGrid(v1::Topology topology, Rect area,
                     const std::function<std::string(Cell)>& symbol) {
  const maps::Topology shape = FileTopology(topology);
  // Shifted columns take a second line for each row.
  const int lines_per_row = maps::ShiftsColumns(shape) ? 2 : 1;
  std::string text;
  for (int line = 0; line < area.height * lines_per_row; ++line) {
    const int y = area.y + line / lines_per_row;
    if (maps::ShiftsRows(shape) && maps::IsShifted(shape, y)) text += ' ';
    for (int x = area.x; x < area.x + area.width; ++x) {
      if (shape != maps::Topology::kSquare && x > area.x) text += ' ';
      const bool on_line = lines_per_row == 1 || maps::IsShifted(shape, x) == (line % 2 == 1);
      text += on_line ? symbol({x, y, area.floor}) : " ";
    }
    text += '\n';
  }
  return text;
}

}  // namespace wayline::cli
