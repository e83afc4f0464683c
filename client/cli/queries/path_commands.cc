// wayline path, and wayline flee: the queries that a path answers.
#include <unistd.h>

#include <cstdlib>

#include "client/cli/maps/grid_maps.h"
#include "client/cli/queries/query_runner.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/render/picture.h"

namespace wayline::cli {
namespace {

constexpr int kWidestDrawing = 120;
constexpr int kTallestDrawing = 64;

struct PathFlags {
  QueryRunner runner;
  v1::PathQuery path;
  double flee_distance = 0;
  std::string seeker;
  std::string picture;
};

// The queries of one run and their paths, to be drawn over the map.
struct Sketch {
  struct Trip {
    std::vector<Cell> given;  // The start, then the goals or the threats.
    v1::PathAnswer path;
  };

  std::vector<Trip> trips;
  std::uint64_t map_version = 0;
};

std::string DrawAsText(const MapData& map, const Sketch::Trip& trip, const char* target_mark) {
  const char* no_color = std::getenv("NO_COLOR");
  const bool color = isatty(STDOUT_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
  std::vector<const char*> marks(map.cells.size());
  const auto mark = [&](Cell cell, const char* symbol) {
    if (map.Contains(cell)) marks[cell.y * map.width() + cell.x] = symbol;
  };
  for (const Cell cell : PathCells(trip.path)) mark(cell, "*");
  for (const Cell cell : trip.given) mark(cell, target_mark);
  mark(trip.given.front(), "S");

  std::string text;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const char* symbol = marks[y * map.width() + x];
      if (symbol == nullptr) {
        text += map.TerrainAt({x, y}).symbol();
      } else {
        text.append(color ? "\x1b[1;33m" : "").append(symbol).append(color ? "\x1b[0m" : "");
      }
    }
    text += '\n';
  }
  return text;
}

maps::Overlay OverlayOf(const Sketch& sketch) {
  maps::Overlay overlay;
  for (const Sketch::Trip& trip : sketch.trips) {
    std::vector<maps::Cell>& line = overlay.paths.emplace_back();
    for (const Cell cell : Waypoints(trip.path)) line.push_back({cell.x, cell.y});
    for (const Cell cell : std::span(trip.given).subspan(1)) {
      overlay.markers.push_back({{cell.x, cell.y}, maps::kGoalColor, maps::Marker::Shape::kSquare});
    }
    overlay.markers.push_back({{trip.given.front().x, trip.given.front().y}});
  }
  return overlay;
}

absl::Status Draw(const Client& client, PathFlags& flags, const Sketch& sketch, bool as_text,
                  const char* target_mark) {
  const std::string& name = flags.runner.group().map();
  if (as_text) {
    MAPS_ASSIGN_OR_RETURN(const v1::MapInfo info, client.GetMap(name));
    as_text = info.layout().width() <= kWidestDrawing && info.layout().height() <= kTallestDrawing;
  }
  if (!as_text && flags.picture.empty()) return absl::OkStatus();
  MAPS_ASSIGN_OR_RETURN(MapData map, client.ReadMap(name, sketch.map_version));
  if (map.info.version() != sketch.map_version) {
    PrintNote("the map has been edited since the answer, and is drawn as it is now");
  }
  if (as_text) Print("\n" + DrawAsText(map, sketch.trips.front(), target_mark));
  if (flags.picture.empty()) return absl::OkStatus();
  return maps::WritePicture(ToGridMap(std::move(map)), OverlayOf(sketch), flags.picture);
}

absl::Status RunPaths(const Client& client, PathFlags& flags, bool json, const char* target_mark) {
  MAPS_RETURN_IF_ERROR(CheckReadOnlyFlag(flags.runner.group(), flags.seeker));
  const bool has_points = flags.runner.group().options().encoding() != v1::ENCODING_NONE;
  if (!has_points && !flags.picture.empty()) {
    return UsageError("--out has no path to draw with --encoding none");
  }
  const bool as_text = !json && flags.runner.single() && has_points;
  if (!as_text && flags.picture.empty()) return flags.runner.Run(client, json);
  Sketch sketch;
  absl::Status status =
      flags.runner.Run(client, json, [&](std::span<const Cell> given, const v1::Result& result) {
        if (!result.has_path()) return;
        if (sketch.trips.empty()) sketch.map_version = result.map_version();
        sketch.trips.push_back({{given.begin(), given.end()}, result.path()});
      });
  if (!sketch.trips.empty()) status.Update(Draw(client, flags, sketch, as_text, target_mark));
  return status;
}

void AddPathOptionFlags(Command& command, PathFlags& flags) {
  using Options = v1::PathOptions;
  Options* options = flags.runner.group().mutable_options();
  AddField(command, "--partial", options, &Options::set_partial,
           "If the unit cannot arrive, go as near as it can");
  AddField(command, "--snap RADIUS", options, &Options::set_snap_radius_cells,
           "Move a blocked start or goal to the nearest open cell within RADIUS");
  AddField(command, "--max-expansions N", options, &Options::set_max_expansions,
           "Stop the search after N expansions")
      .Range(1, kLargestWhole);
  AddField(command, "--smooth", options, &Options::set_smooth,
           "Straighten the path into any-angle legs where that is no dearer");

  command.Section("Output");
  AddEncodingFlag(command, options);
  AddField(command, "--max-steps N", options, &Options::set_max_steps,
           "Only the first N steps; the cost is still the whole path's")
      .Range(1, 1e9);
  AddField(command, "--trace N", options, &Options::set_max_trace_events,
           "Record up to N events of the search");
  command.AddParsed("--out FILE.png", "Draw the map with the paths on it",
                    [&flags](std::string_view file) {
                      flags.picture = file;
                      return maps::Lowercase(file).ends_with(".png")
                                 ? absl::OkStatus()
                                 : UsageError("the file's name must end in .png");
                    });
  flags.runner.AddSharedFlags(command);
}

void AddPathCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("path", "Find the cheapest way from a start to any goal");
  auto& flags = command.Make<PathFlags>();
  const auto add = [&flags](v1::Group& group, std::span<const Cell> cells,
                            std::uint64_t /*index*/) -> v1::Query& {
    v1::Query& query = AddPathToNearest(group, cells.front(), cells.subspan(1));
    query.mutable_path()->MergeFrom(flags.path);
    query.set_seeker(flags.seeker);
    return query;
  };
  flags.runner.Declare(command, {v1::Query::kPath, "START GOAL...", 2, QueryShape::kMany, add});

  v1::Group& group = flags.runner.group();
  command.Section("The search");
  command.Add("--algorithm NAME", group.mutable_algorithm(), "One that 'wayline algorithms' lists")
      .Default("auto");
  AddParamFlag(command, &group);
  AddField(command, "--seed N", &flags.path, &v1::PathQuery::set_seed,
           "For algorithms that draw random numbers");
  command.Add("--seeker ID", &flags.seeker, "Resume and keep this unit's state on the server");
  AddField(command, "--read-only", &group, &v1::Group::set_read_only,
           "Work on a copy of the seeker's state");
  AddField(command, "--range R", &flags.path, &v1::PathQuery::set_range_cells,
           "Arrive within R cells of a goal");
  AddField(command, "--sight", &flags.path, &v1::PathQuery::set_require_sight,
           "With --range, arrive only where the goal is in sight");
  AddPathOptionFlags(command, flags);
  command.Example("wayline path maze 1,1 39,19");
  command.Example("wayline path maze 1,1 39,19 21,1 --range 3 --sight --out path.png");
  command.Example("wayline path maze 1,1 39,19 --algorithm astar --param heuristic=euclidean");
  command.Example("wayline path arena --queries arena.map.scen --encoding none --json");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunPaths(client, flags, context.json, "G"); });
}

void AddFleeCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("flee", "Find the cheapest way to be far from every threat");
  auto& flags = command.Make<PathFlags>();
  const auto add = [&flags](v1::Group& group, std::span<const Cell> cells,
                            std::uint64_t /*index*/) -> v1::Query& {
    return AddFlee(group, cells.front(), cells.subspan(1), flags.flee_distance);
  };
  flags.runner.Declare(command, {v1::Query::kFlee, "START THREAT...", 2, QueryShape::kMany, add});
  command.Section("The search");
  command.Add("--distance R", &flags.flee_distance, "End at least R cells from each threat")
      .Required();
  AddPathOptionFlags(command, flags);
  command.Example("wayline flee maze 1,1 3,1 --distance 10");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunPaths(client, flags, context.json, "!"); });
}

}  // namespace

void AddPathCommands(Command& root, const Context& context) {
  AddPathCommand(root, context);
  AddFleeCommand(root, context);
}

}  // namespace wayline::cli
