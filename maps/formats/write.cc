#include "maps/formats/write.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "maps/formats/files.h"
#include "maps/formats/image/image.h"
#include "maps/formats/image/palette.h"
#include "maps/formats/json/wayline_json.h"
#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/text/symbol_grid.h"

namespace wayline::maps {
namespace {

std::string MovingAiSymbol(const Terrain& terrain) {
  const std::string_view fitting = terrain.blocked ? "@OTW" : ".GS";
  if (fitting.find(terrain.symbol) != std::string_view::npos) return terrain.symbol;
  return std::string(fitting.substr(0, 1));
}

// Keeps a terrain's symbol where a text grid's rule gives it the same meaning.
std::string TextGridSymbol(const Terrain& terrain) {
  const bool reads_as_wall = terrain.symbol == "#" || terrain.symbol == "%";
  if (reads_as_wall == terrain.blocked) return terrain.symbol;
  return terrain.blocked ? "#" : ".";
}

absl::StatusOr<std::string> EncodePixelPerCell(const GridMap& map) {
  std::vector<Color> colors(map.legend.size());
  std::ranges::transform(map.legend, colors.begin(), [](Terrain terrain) {
    terrain.color.reset();  // Only our own colours are sure to be dark just where a cell blocks.
    return TerrainColor(terrain);
  });
  std::vector<Color> pixels(map.cells.size());
  std::ranges::transform(map.cells, pixels.begin(), [&](std::uint8_t id) { return colors[id]; });
  return EncodePng(map.width, map.height, pixels);
}

}  // namespace

absl::StatusOr<OutputFormat> OutputFormatOf(const std::filesystem::path& path) {
  const std::string extension = Lowercase(path.extension().string());
  if (extension == ".map") return OutputFormat::kMovingAi;
  if (extension == ".txt") return OutputFormat::kText;
  if (extension == ".png") return OutputFormat::kPng;
  if (extension == ".json") return OutputFormat::kJson;
  return absl::InvalidArgumentError(
      path.string() + ": the name must end in .json (lossless), .map (Moving AI), .txt or .png");
}

absl::StatusOr<std::string> EncodeMap(const GridMap& map, OutputFormat format) {
  MAPS_RETURN_IF_ERROR(Validate(map));
  if (format == OutputFormat::kJson) return EncodeWaylineJson(map);
  const GridMap ground = VisibleFloor(map, 0);
  if (format == OutputFormat::kPng) return EncodePixelPerCell(ground);
  if (format == OutputFormat::kText) return JoinRows(ground, 0, TextGridSymbol, "\n") + "\n";
  return fmt::format("type octile\nheight {}\nwidth {}\nmap\n{}\n", map.height, map.width,
                     JoinRows(ground, 0, MovingAiSymbol, "\n"));
}

absl::Status WriteMapFile(const GridMap& map, const std::filesystem::path& path) {
  MAPS_ASSIGN_OR_RETURN(const OutputFormat format, OutputFormatOf(path));
  MAPS_ASSIGN_OR_RETURN(const std::string bytes, EncodeMap(map, format));
  return WriteWholeFile(path, bytes);
}

std::string DescribeLoss(const GridMap& map, OutputFormat format) {
  if (format == OutputFormat::kJson) return "";
  std::vector<std::string> lost;
  if (map.floors > 1) lost.emplace_back("every floor but 0");
  if (map.topology != Topology::kSquare) {
    lost.push_back(fmt::format("the topology {}", TopologyName(map.topology)));
  }
  if (!map.links.empty()) lost.emplace_back("the links");
  if (!map.obstacles.empty()) lost.emplace_back("the obstacles' names and what lies under them");
  if (std::ranges::any_of(map.legend, [](const Terrain& t) { return !t.blocked && t.cost != 1; })) {
    lost.emplace_back("the terrain costs");
  }
  if (map.placement != Placement{}) lost.emplace_back("the cell size and origin");
  if (lost.empty()) return "";
  return fmt::format("this format drops {}; .json keeps everything", fmt::join(lost, ", and "));
}

std::string CellsAsText(const GridMap& map) {
  GridMap shown = map;
  shown.cells = VisibleCells(map);
  const auto spell = [](const Terrain& terrain) { return terrain.symbol; };
  std::string text;
  for (int floor = 0; floor < map.floors; ++floor) {
    if (floor > 0) text += '\n';
    text += JoinRows(shown, floor, spell, "\n");
    text += '\n';
  }
  return text;
}

}  // namespace wayline::maps
