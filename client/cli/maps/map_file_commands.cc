// wayline map put, get and generate: the commands that read and write map files.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <variant>

#include "client/cli/maps/grid_maps.h"
#include "client/cli/maps/map_commands.h"
#include "client/cli/maps/map_text.h"
#include "client/cli/maps/read_flags.h"
#include "client/cli/meshes/mesh_files.h"
#include "client/common/open_map.h"
#include "client/common/positions.h"
#include "client/common/query_flags.h"
#include "client/common/text.h"
#include "client/studies/report/progress.h"
#include "maps/formats/mesh/write_mesh.h"
#include "maps/formats/read.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/write.h"
#include "maps/generate/generate.h"

namespace wayline::cli {
namespace {

struct PutFlags {
  v1::PutMapHeader header;
  std::vector<std::string> files;
  maps::ReadOptions read;
};

struct GetFlags {
  std::string name;
  std::string out;
  std::uint64_t min_version = 0;
  std::optional<int> floor;
};

struct GenerateFlags {
  maps::GenerateOptions generate;
  v1::PutMapHeader header;
  std::string out;
};

// Leaves out what an older server does not know, where the paths stay the same without it.
absl::StatusOr<v1::MapInfo> UploadGrid(const Client& client, v1::PutMapHeader header,
                                       const maps::GridMap& map) {
  *header.mutable_layout() = LayoutOf(map);
  absl::StatusOr<v1::MapInfo> info = client.PutMap(header, map.cells, FurnishingsOf(map));
  const bool colored =
      std::ranges::any_of(map.legend, [](auto& terrain) { return terrain.color.has_value(); });
  if (IsUnknownToServer(info.status()) && (colored || !map.obstacles.empty()) &&
      map.links.empty()) {
    for (v1::Terrain& terrain : *header.mutable_layout()->mutable_legend()) terrain.clear_color();
    info = client.PutMap(header, maps::VisibleCells(map));
    if (info.ok() && colored) PrintNote("this server keeps no colours, so they are left out");
    if (info.ok() && !map.obstacles.empty()) {
      PrintNote("this server takes no obstacles with a map, so they are painted in");
    }
  }
  return info;
}

absl::StatusOr<v1::MapInfo> NameTheWayOut(absl::StatusOr<v1::MapInfo> put,
                                          const v1::PutMapHeader& header) {
  if (header.replace() || !absl::IsAlreadyExists(put.status())) return put;
  return absl::AlreadyExistsError(
      fmt::format("there is a map named '{}' already; --replace overwrites it", header.name()));
}

absl::Status Save(const maps::GridMap& map, const std::string& file, bool json) {
  MAPS_ASSIGN_OR_RETURN(const maps::OutputFormat format, maps::OutputFormatOf(file));
  MAPS_RETURN_IF_ERROR(maps::WriteMapFile(map, file));
  if (const std::string loss = maps::DescribeLoss(map, format); !loss.empty()) PrintNote(loss);
  if (json) {
    PrintJson(Json::Object().Set("file", file).Set("width", map.width).Set("height", map.height));
  } else {
    PrintLine(fmt::format("wrote {}, {} x {}", file, map.width, map.height));
  }
  return absl::OkStatus();
}

Json RowsJson(std::string_view text) {
  Json rows = Json::Array();
  for (std::size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    rows.Push(text.substr(0, end));
  }
  return rows;
}

// `row` holds the JSON keys that come before the cells.
void PrintCells(const maps::GridMap& map, Json row, bool json) {
  const std::string text = maps::CellsAsText(map);
  json ? PrintJson(row.Set("rows", RowsJson(text))) : Print(text);
}

void AddReplaceFlag(Command& command, v1::PutMapHeader* header) {
  AddField(command, "--replace", header, &v1::PutMapHeader::set_replace,
           "Overwrite a map of this name");
}

void AddMapOutFlag(Command& command, std::string* out, bool for_meshes) {
  command.AddParsed("--out FILE",
                    fmt::format("Write a .map (Moving AI), .txt, .png or .json file{}",
                                for_meshes ? "; of a mesh, .obj, .png or .json" : ""),
                    [out, for_meshes](std::string_view file) {
                      *out = file;
                      if (for_meshes && maps::MeshFormatOf(*out).ok()) return absl::OkStatus();
                      return maps::OutputFormatOf(*out).status();
                    });
}

absl::StatusOr<maps::Imported> ReadFiles(const PutFlags& flags) {
  const std::vector<std::filesystem::path> paths(flags.files.begin(), flags.files.end());
  studies::ProgressLine progress("baking");
  maps::ReadOptions options = flags.read;
  if (options.mesh.bake) options.mesh.progress = progress.Callback();
  return maps::ReadGridOrMeshFiles(paths, options);
}

// `file` is an ImportedMap or an ImportedMesh, and `map` the map in it.
template <typename File, typename Map, typename Upload>
absl::Status PutFile(const Client& client, const PutFlags& flags, const File& file, const Map& map,
                     Upload upload, bool json) {
  MAPS_ASSIGN_OR_RETURN(const v1::MapInfo info,
                        NameTheWayOut(upload(client, flags.header, map), flags.header));
  if (json) {
    PrintJson(MapJson(info).Set("format", file.format).Set("rule", file.rule));
  } else {
    Print(DescribeMap(info));
    if (!map.obstacles.empty()) Print(fmt::format("  obstacles {}\n", map.obstacles.size()));
    Print(fmt::format("  read as   {}: {}\n", file.format, Printable(file.rule)));
  }
  return absl::OkStatus();
}

absl::Status RunPut(const Client& client, const PutFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const maps::Imported file, ReadFiles(flags));
  if (const auto* mesh = std::get_if<maps::ImportedMesh>(&file)) {
    return PutFile(client, flags, *mesh, mesh->mesh, UploadMesh, json);
  }
  const auto& grid = std::get<maps::ImportedMap>(file);
  return PutFile(client, flags, grid, grid.map, UploadGrid, json);
}

// `row` gets the keys of `map info`.
absl::StatusOr<maps::GridMap> Download(const OpenedMap& opened, const GetFlags& flags, Json& row) {
  const auto convert = [&](auto map) -> absl::StatusOr<maps::GridMap> {
    if (!map.ok()) return map.status();
    MAPS_RETURN_IF_ERROR(CheckFloor(map->info, flags.floor.value_or(0)));
    row = MapJson(map->info);
    return ToGridMap(*std::move(map));
  };
  // Only our JSON holds obstacles, and only a server that knows of features sends them apart.
  const absl::StatusOr<maps::OutputFormat> format = maps::OutputFormatOf(flags.out);
  if (format.ok() && *format == maps::OutputFormat::kJson &&
      !FeaturesKnownTo(opened.info).empty()) {
    return convert(opened.client.ExportMap(flags.name, flags.min_version));
  }
  return convert(opened.client.ReadMap(flags.name, flags.min_version));
}

absl::Status RunGet(const Client& client, const Command& command, const GetFlags& flags,
                    bool json) {
  MAPS_ASSIGN_OR_RETURN(const OpenedMap opened,
                        OpenMap(client, flags.name, {flags.min_version, /*lasting=*/true}));
  MAPS_RETURN_IF_ERROR(command.CheckFlagsSuit(KindOf(opened.info), flags.name));
  if (IsMesh(opened.info.layout())) {
    MAPS_ASSIGN_OR_RETURN(const MeshData mesh,
                          opened.client.ReadMesh(flags.name, flags.min_version));
    return ExportMesh(mesh, flags.out, json);
  }
  Json row;
  MAPS_ASSIGN_OR_RETURN(const maps::GridMap map, Download(opened, flags, row));
  if (!flags.out.empty() && !flags.floor) return Save(map, flags.out, json);
  const maps::GridMap floor = maps::VisibleFloor(map, flags.floor.value_or(0));
  if (!flags.out.empty()) return Save(floor, flags.out, json);
  PrintCells(floor, row.Set("floor", flags.floor.value_or(0)), json);
  if (map.floors > 1 && !flags.floor && !json) {
    PrintNote(fmt::format("this is floor 0 of {}; --floor prints another", map.floors));
  }
  return absl::OkStatus();
}

absl::Status RunGenerate(const Context& context, const GenerateFlags& flags) {
  const bool upload = !flags.header.name().empty();
  if (!upload && (flags.header.replace() || flags.header.lifetime().ByteSizeLong() > 0)) {
    return UsageError("--replace, --ephemeral and --lease need --put NAME");
  }
  MAPS_ASSIGN_OR_RETURN(const maps::GridMap map, maps::GenerateMap(flags.generate));
  if (!flags.out.empty()) {
    MAPS_RETURN_IF_ERROR(Save(map, flags.out, context.json));
  } else if (!upload) {
    PrintCells(maps::VisibleFloor(map, 0),
               Json::Object().Set("width", map.width).Set("height", map.height), context.json);
    if (map.floors > 1) PrintNote("this is floor 0; --put, or --out with a .json file, keeps all");
  }
  if (!upload) return absl::OkStatus();
  return context.WithClient([&](const Client& client) {
    const absl::StatusOr<v1::MapInfo> info =
        NameTheWayOut(UploadGrid(client, flags.header, map), flags.header);
    if (info.ok()) Print(context.json ? MapJson(*info).text() + '\n' : DescribeMap(*info));
    return info.status();
  });
}

}  // namespace

void AddMapPutCommand(Command& map, const Context& context) {
  Command& command = map.AddCommand("put", "Upload a map file");
  auto& flags = command.Make<PutFlags>();
  command.Add("NAME", flags.header.mutable_name(), "1 to 128 letters, digits, '.', '_' and '-'")
      .Required();
  command
      .Add("FILE", &flags.files,
           "A text grid, Moving AI, Tiled, LDtk, ROS, PNG, PGM, CSV or JSON file, or a mesh as a "
           "Detour tile set, OBJ or glTF; told by content. "
           "Several grids of one size are the floors of one map, from 0")
      .Required();
  AddReplaceFlag(command, &flags.header);
  AddLifetimeFlags(command, flags.header.mutable_lifetime());
  AddReadFlags(command, flags.read);
  command.Example("wayline map put my-maze maps/samples/maze.txt");
  command.Example("wayline map put swamp swamp.txt --blocked '#T' --cost '~=4' --replace");
  command.Example("wayline map put keep cellar.txt hall.txt roof.txt --topology hex-odd-r");
  command.Example("wayline map put town town.tmx --layer Walls");
  command.Example("wayline map put world world.ldtk --levels side-by-side --link-field leads_to");
  command.Example("wayline map put castle all_tiles_navmesh.bin");
  command.Example(
      "wayline map put keep keep.glb --bake --unit-radius 0.4 --materials --cost mud=3");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunPut(client, flags, context.json); });
}

void AddMapGetCommand(Command& map, const Context& context) {
  Command& command =
      map.AddCommand("get", "Print a grid's cells or a mesh as OBJ, or write either to a file");
  auto& flags = command.Make<GetFlags>();
  command.Add("NAME", &flags.name, "A map on the server").Required();
  AddMapOutFlag(command, &flags.out, /*for_meshes=*/true);
  command
      .Add("--floor F", &flags.floor,
           "Only this floor. Without it, floor 0 is printed, and a .json file keeps all floors, "
           "links and obstacles")
      .OnlyFor(MapKind::kGrid);
  command.Add("--min-version N", &flags.min_version, "Wait briefly for this version");
  command.Example("wayline map get outdoor --out outdoor.png");
  OnRunConnected(command, context, [&](const Client& client) {
    return RunGet(client, command, flags, context.json);
  });
}

void AddMapGenerateCommand(Command& map, const Context& context) {
  Command& command = map.AddCommand("generate", "Make a map from a seed");
  auto& flags = command.Make<GenerateFlags>();
  maps::GenerateOptions& options = flags.generate;
  std::vector<std::string> kinds;
  for (const maps::MapKind& kind : maps::MapKinds()) {
    kinds.emplace_back(kind.name);
    command.Note(fmt::format("{}: {}", kind.name, kind.summary));
  }
  command.Add("KIND", &options.kind, "The kind of map").Choices(kinds).Required();
  command
      .AddParsed("--size WIDTHxHEIGHT", "In cells; one number makes a square",
                 [&options](std::string_view text) {
                   const absl::StatusOr<Rect> size = ParseSize(text);
                   if (size.ok()) options.width = size->width;
                   if (size.ok()) options.height = size->height;
                   return size.status();
                 })
      .Default("64");
  command.Add("--seed N", &options.seed, "The same seed gives the same map");
  command.Add("--feature-size N", &options.feature_size, "Of corridors, rooms or hills, in cells");
  command.Add("--density SHARE", &options.density, "For noise, the share of blocked cells");
  AddTopologyFlag(command, "Squares, or a layout of hexes",
                  [&options](maps::Topology topology) { options.topology = topology; });
  command.Add("--floors N", &options.floors, "Floors, each joined to the next by stairs")
      .Range(1, maps::kMaxFloors);
  command.Section("Where it goes, in place of stdout");
  AddMapOutFlag(command, &flags.out, /*for_meshes=*/false);
  command.Add("--put NAME", flags.header.mutable_name(), "Upload it under this name");
  AddReplaceFlag(command, &flags.header);
  AddLifetimeFlags(command, flags.header.mutable_lifetime());
  command.Example("wayline map generate maze --size 41x21 --seed 7");
  command.Example("wayline map generate outdoor --size 512 --put world --out world.json");
  command.Example("wayline map generate dungeon --floors 3 --topology hex-odd-r --put crypt");
  command.OnRun([&] { return RunGenerate(context, flags); });
}

}  // namespace wayline::cli
