// wayline map put, get and generate: the commands that read and write map files.
#include <fmt/core.h>

#include <filesystem>
#include <functional>
#include <optional>

#include "client/cli/maps/grid_maps.h"
#include "client/cli/maps/map_commands.h"
#include "client/cli/maps/map_text.h"
#include "client/common/open_map.h"
#include "client/common/positions.h"
#include "client/common/text.h"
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
  bool replace = false;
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
  bool replace = false;
};

absl::StatusOr<v1::MapInfo> Upload(const Client& client, v1::PutMapHeader header, bool replace,
                                   const maps::GridMap& map) {
  *header.mutable_layout() = LayoutOf(map);
  header.set_replace(replace);
  absl::StatusOr<v1::MapInfo> info = client.PutMap(header, map.cells, FurnishingsOf(map));
  if (IsUnknownToServer(info.status()) && !map.obstacles.empty() && map.links.empty()) {
    info = client.PutMap(header, maps::VisibleCells(map));
    if (info.ok()) PrintNote("this server takes no obstacles with a map, so they are painted in");
  }
  if (replace || !absl::IsAlreadyExists(info.status())) return info;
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

void AddMapOutFlag(Command& command, std::string* out) {
  command.AddParsed("--out FILE", "Write a .map (Moving AI), .txt, .png or .json file",
                    [out](std::string_view file) {
                      *out = file;
                      return maps::OutputFormatOf(*out).status();
                    });
}

absl::Status RunPut(const Client& client, const PutFlags& flags, bool json) {
  const std::vector<std::filesystem::path> paths(flags.files.begin(), flags.files.end());
  MAPS_ASSIGN_OR_RETURN(const maps::ImportedMap file, maps::ReadMapFiles(paths, flags.read));
  MAPS_ASSIGN_OR_RETURN(const v1::MapInfo map,
                        Upload(client, flags.header, flags.replace, file.map));
  if (json) {
    PrintJson(MapJson(map).Set("format", file.format).Set("rule", file.rule));
  } else {
    Print(DescribeMap(map));
    if (!file.map.obstacles.empty()) {
      Print(fmt::format("  obstacles {}\n", file.map.obstacles.size()));
    }
    Print(fmt::format("  read as   {}: {}\n", file.format, Printable(file.rule)));
  }
  return absl::OkStatus();
}

// `row` gets the keys of `map info`.
absl::StatusOr<maps::GridMap> Download(const Client& client, const GetFlags& flags, Json& row) {
  MAPS_ASSIGN_OR_RETURN(const OpenedMap opened,
                        OpenMap(client, flags.name, {flags.min_version, /*lasting=*/true}));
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

absl::Status RunGet(const Client& client, const GetFlags& flags, bool json) {
  Json row;
  MAPS_ASSIGN_OR_RETURN(const maps::GridMap map, Download(client, flags, row));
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
  if (!upload && (flags.replace || flags.header.lifetime().ByteSizeLong() > 0)) {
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
    const absl::StatusOr<v1::MapInfo> info = Upload(client, flags.header, flags.replace, map);
    if (info.ok()) Print(context.json ? MapJson(*info).text() + '\n' : DescribeMap(*info));
    return info.status();
  });
}

void AddTopologyFlag(Command& command, const char* help,
                     const std::function<void(maps::Topology)>& set) {
  command
      .AddParsed("--topology KIND", help,
                 [set](std::string_view name) {
                   const absl::StatusOr<maps::Topology> topology = maps::ParseTopology(name);
                   if (topology.ok()) set(*topology);
                   return topology.status();
                 })
      .Choices(maps::TopologyNames());
}

void AddReadFlags(Command& command, maps::ReadOptions& read) {
  command.Section("Reading the file");
  command.Add("--blocked SYMBOLS", &read.blocked, "What blocks, in place of the format's own rule");
  command
      .AddParsed("--cost SYMBOL=COST", "A terrain's cost; the symbol need not occur yet",
                 [&read](std::string_view text) { return read.AddCost(text); })
      .Repeatable();
  command.Add("--layer NAME", &read.layers, "Tiled: a layer that blocks. LDtk: the IntGrid layer");
  command.Add("--classes", &read.classes, "Tiled: each class in use is a terrain of that name");
  command.Add("--project FILE", &read.project, "Tiled: the project with the classes' defaults")
      .Default("the nearest");
  command.Add("--no-costs", &read.no_costs, "Tiled and LDtk: 'cost' is no cost of movement");
  command.Add("--level NAME", &read.levels, "LDtk: the level, or one of those to join");
  command.Add("--levels HOW", &read.arrangement, "LDtk: join several levels, by default all")
      .Choices({"floors", "side-by-side"});
  command.Add("--link-field NAME", &read.link_fields,
              "Tiled and LDtk: only the references of this name are links");
  command.Add("--no-links", &read.no_links, "Tiled and LDtk: no reference is a link");
  command
      .AddParsed("--color RRGGBB=SYMBOL", "Images: the terrain of a colour",
                 [&read](std::string_view text) { return read.AddColor(text); })
      .Repeatable();
  command.Add("--threshold N", &read.threshold, "Images: pixels darker than this block")
      .Range(1, 255)
      .Default("128");
  command.Add("--numbers-as-costs", &read.numbers_as_costs,
              "Arrays: each number is a cost, and those at or below 0 block");
  command.Add("--skip-rows N", &read.skip_rows, "Text and CSV: the lines before the first row");
  command.Add("--format FORMAT", &read.format, "For a file that could be either")
      .Choices({"text", "csv"});
  AddTopologyFlag(command, "For a file that does not say",
                  [&read](maps::Topology topology) { read.topology = topology; });
  command.Add("--max-side N", &read.max_side, "Refuse a wider or taller map").Range(1, 16'384);

  command.Section("Its place in the world");
  command.Add("--cell-size UNITS", &read.cell_size,
              "The side of a cell, or from a hex's centre to the next");
  command.AddParsed("--origin X,Y", "The corner with the least world coordinates",
                    [&read](std::string_view text) {
                      const absl::StatusOr<WorldPosition> origin = ParsePoint(text);
                      if (origin.ok()) read.origin = {origin->x, origin->y};
                      return origin.status();
                    });
  command.Add("--y-up", &read.y_up, "World y grows toward the top row");
  command.AddParsed("--y-down", "World y grows toward the bottom row", [&read](std::string_view) {
    read.y_up = false;
    return absl::OkStatus();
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
           "A text grid, Moving AI, Tiled, LDtk, ROS, PNG, PGM, CSV or JSON file, told by content. "
           "Several of one size are the floors of one map, from 0")
      .Required();
  command.Add("--replace", &flags.replace, "Overwrite a map of this name");
  AddLifetimeFlags(command, flags.header.mutable_lifetime());
  AddReadFlags(command, flags.read);
  command.Example("wayline map put my-maze maps/samples/maze.txt");
  command.Example("wayline map put swamp swamp.txt --blocked '#T' --cost '~=4' --replace");
  command.Example("wayline map put keep cellar.txt hall.txt roof.txt --topology hex-odd-r");
  command.Example("wayline map put town town.tmx --layer Walls");
  command.Example("wayline map put world world.ldtk --levels side-by-side --link-field leads_to");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunPut(client, flags, context.json); });
}

void AddMapGetCommand(Command& map, const Context& context) {
  Command& command = map.AddCommand("get", "Print a map's cells, or write them to a file");
  auto& flags = command.Make<GetFlags>();
  command.Add("NAME", &flags.name, "A map on the server").Required();
  AddMapOutFlag(command, &flags.out);
  command.Add("--floor F", &flags.floor,
              "Only this floor. Without it, floor 0 is printed, and a .json file keeps all floors, "
              "links and obstacles");
  command.Add("--min-version N", &flags.min_version, "Wait briefly for this version");
  command.Example("wayline map get outdoor --out outdoor.png");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunGet(client, flags, context.json); });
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
  AddMapOutFlag(command, &flags.out);
  command.Add("--put NAME", flags.header.mutable_name(), "Upload it under this name");
  command.Add("--replace", &flags.replace, "Overwrite a map of this name");
  AddLifetimeFlags(command, flags.header.mutable_lifetime());
  command.Example("wayline map generate maze --size 41x21 --seed 7");
  command.Example("wayline map generate outdoor --size 512 --put world --out world.json");
  command.Example("wayline map generate dungeon --floors 3 --topology hex-odd-r --put crypt");
  command.OnRun([&] { return RunGenerate(context, flags); });
}

}  // namespace wayline::cli
