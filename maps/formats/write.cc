#include "maps/formats/write.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "maps/formats/files.h"
#include "maps/formats/image/image.h"
#include "maps/formats/image/palette.h"
#include "maps/formats/legend.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

std::string JsonEscape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += (c & 0xFF) < ' ' ? fmt::format("\\u{:04x}", c & 0xFF) : std::string(1, c);
  }
  return escaped;
}

// Spells each cell as `spell` spells its terrain, with `between` after every row but the last.
std::string JoinRows(const GridMap& map, std::string (*spell)(const Terrain&),
                     std::string_view between) {
  std::vector<std::string> spellings(map.legend.size());
  std::ranges::transform(map.legend, spellings.begin(), spell);
  std::string text;
  text.reserve(map.cells.size() + between.size() * (map.height + 1));
  for (size_t start = 0; start < map.cells.size(); start += map.width) {
    if (start > 0) text += between;
    for (int x = 0; x < map.width; ++x) text += spellings[map.cells[start + x]];
  }
  return text;
}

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

// Written out rather than dumped, so that each terrain and each row has a line to itself.
std::string EncodeJson(const GridMap& map) {
  std::vector<std::string> legend;
  for (const Terrain& terrain : map.legend) {
    std::string entry = fmt::format(R"({{"symbol": "{}")", JsonEscape(terrain.symbol));
    if (!terrain.blocked || terrain.cost != 1) entry += fmt::format(", \"cost\": {}", terrain.cost);
    if (terrain.blocked) entry += R"(, "blocked": true)";
    if (!terrain.name.empty()) entry += fmt::format(R"(, "name": "{}")", JsonEscape(terrain.name));
    legend.push_back(entry + "}");
  }
  const auto spell = [](const Terrain& terrain) { return JsonEscape(terrain.symbol); };
  const Placement& place = map.placement;
  return fmt::format(R"({{
  "format": "wayline-map",
  "version": 1,
  "topology": "square-grid",
  "width": {},
  "height": {},
  "placement": {{"cell_size": {}, "origin_x": {}, "origin_y": {}, "y_up": {}}},
  "legend": [
    {}
  ],
  "rows": [
    "{}"
  ]
}}
)",
                     map.width, map.height, place.cell_size, place.origin_x, place.origin_y,
                     place.y_up, fmt::join(legend, ",\n    "), JoinRows(map, spell, "\",\n    \""));
}

absl::StatusOr<std::string> EncodePixelPerCell(const GridMap& map) {
  std::vector<Color> colors(map.legend.size());
  std::ranges::transform(map.legend, colors.begin(), TerrainColor);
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
  if (format == OutputFormat::kJson) return EncodeJson(map);
  if (format == OutputFormat::kPng) return EncodePixelPerCell(map);
  if (format == OutputFormat::kText) return JoinRows(map, TextGridSymbol, "\n") + "\n";
  return fmt::format("type octile\nheight {}\nwidth {}\nmap\n{}\n", map.height, map.width,
                     JoinRows(map, MovingAiSymbol, "\n"));
}

absl::Status WriteMapFile(const GridMap& map, const std::filesystem::path& path) {
  MAPS_ASSIGN_OR_RETURN(const OutputFormat format, OutputFormatOf(path));
  MAPS_ASSIGN_OR_RETURN(const std::string bytes, EncodeMap(map, format));
  return WriteWholeFile(path, bytes);
}

std::string DescribeLoss(const GridMap& map, OutputFormat format) {
  if (format == OutputFormat::kJson) return "";
  std::vector<std::string_view> lost;
  if (std::ranges::any_of(map.legend, [](const Terrain& t) { return !t.blocked && t.cost != 1; })) {
    lost.emplace_back("the terrain costs");
  }
  if (map.placement != Placement{}) lost.emplace_back("the cell size and origin");
  if (lost.empty()) return "";
  return fmt::format("this format drops {}; .json keeps everything", fmt::join(lost, ", and "));
}

std::string CellsAsText(const GridMap& map) {
  return JoinRows(
             map, [](const Terrain& terrain) { return terrain.symbol; }, "\n") +
         "\n";
}

}  // namespace wayline::maps
