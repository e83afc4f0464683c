#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"
#include "maps/formats/mesh/mesh_options.h"
#include "maps/formats/mesh/nav_mesh.h"

namespace wayline::maps {

// Each field is the flag of `wayline map put` named beside it. An option that does not apply to
// the file's format is refused.
struct ReadOptions {
  // --blocked: the symbols that block, in place of the format's rule. "#" blocks regardless. Where
  // a format names its terrains, also a comma-separated list of names.
  std::optional<std::string> blocked;
  // --cost: by symbol or name. Opens a terrain that the format blocks, and adds a new symbol.
  std::map<std::string, double> costs;
  // --layer, repeatable: Tiled's blocking layers, or LDtk's IntGrid layer.
  std::vector<std::string> layers;
  // --level, repeatable: LDtk.
  std::vector<std::string> levels;
  // --levels: "floors" or "side-by-side", to join several LDtk levels.
  std::string arrangement;
  // --color: an image's legend, from 0xRRGGBB to symbol.
  std::map<std::uint32_t, std::string> colors;
  // --threshold: an image's pixels darker than this (1 to 255, by default 128) block.
  std::optional<int> threshold;
  // --numbers-as-costs: an array's numbers are costs, and those at or below 0 block.
  bool numbers_as_costs = false;
  // --skip-rows: the lines before the first row of a text grid or CSV file.
  std::optional<int> skip_rows;
  // --cell-size, --origin and --y-up replace the file's own placement.
  std::optional<double> cell_size;
  std::optional<std::array<double, 2>> origin;
  std::optional<bool> y_up;
  // --format: "text" or "csv", for the rare file whose content could be either.
  std::string format;
  // --max-side: a wider or taller map is refused before its cells are allocated.
  int max_side = 8192;
  // --topology: for a file that does not say that its cells are hexes.
  std::optional<Topology> topology;
  // --classes: each Tiled class in use becomes a terrain of that name.
  bool classes = false;
  // --no-costs: in this Tiled or LDtk file, `cost` is not a cost of movement.
  bool no_costs = false;
  // --project: the Tiled project file with the classes' defaults; by default the nearest.
  std::string project;
  // --link-field, repeatable: only the references of these names are links. --no-links: none is.
  std::vector<std::string> link_fields;
  bool no_links = false;
  // --terrain-color, repeatable: by symbol or name.
  std::map<std::string, Color> terrain_colors;
  MeshOptions mesh;

  // Parse a flag's value, `SYMBOL=COST` or `RRGGBB=SYMBOL`, into `costs` or `colors`.
  absl::Status AddCost(std::string_view assignment);
  absl::Status AddColor(std::string_view assignment);
  absl::Status AddTerrainColor(std::string_view assignment);  // `SYMBOL=RRGGBB`.
};

struct ImportedMap {
  GridMap map;         // Its legend has "." and a blocked "#".
  std::string format;  // For people, such as "Moving AI".
  std::string rule;    // For people: what made cells blocked, and anything that was left out.
};

struct ImportedMesh {
  NavMesh mesh;        // Its legend begins with "." and a blocked "#".
  std::string format;  // These two as in ImportedMap.
  std::string rule;
};

using Imported = std::variant<ImportedMap, ImportedMesh>;

// Reads a grid in any format of docs/map-formats.md, recognised by content. An error's message
// gives the file, the line where there is one, the cause and the way out.
absl::StatusOr<ImportedMap> ReadMapFile(const std::filesystem::path& path,
                                        const ReadOptions& options = {});

// Reads grids of one size as the floors of one map, from 0, as StackFloors joins them.
absl::StatusOr<ImportedMap> ReadMapFiles(std::span<const std::filesystem::path> paths,
                                         const ReadOptions& options = {});

// The same, or a mesh if there is one file and it holds one.
absl::StatusOr<Imported> ReadGridOrMeshFiles(std::span<const std::filesystem::path> paths,
                                             const ReadOptions& options = {});

// Gives the bytes of a file that a map refers to, such as a tileset, by its path from the map.
using CompanionReader = std::function<absl::StatusOr<std::string>(const std::string& path)>;

// These two read from memory; `name` is for messages. They touch no file.
absl::StatusOr<ImportedMap> ReadMap(std::string_view bytes, std::string_view name,
                                    const ReadOptions& options = {},
                                    const CompanionReader& companions = nullptr);
absl::StatusOr<ImportedMesh> ReadMesh(std::string_view bytes, std::string_view name,
                                      const ReadOptions& options = {},
                                      const CompanionReader& companions = nullptr);

struct MapFile {
  std::string name;  // A valid map name, unique in its folder: normally the file's stem.
  std::filesystem::path path;
};

// The files directly in `folder`, in order of name, without those that only accompany a map:
// tilesets, images that another file refers to, scenarios, READMEs and hidden files.
absl::StatusOr<std::vector<MapFile>> ListMapFiles(const std::filesystem::path& folder);

}  // namespace wayline::maps
