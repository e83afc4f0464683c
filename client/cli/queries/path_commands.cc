// wayline path, flee and intercept: the queries that a path answers.
#include "client/cli/queries/path_drawing.h"
#include "client/cli/queries/query_runner.h"
#include "client/common/cost_flags.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct PathFlags {
  QueryRunner runner;
  v1::PathQuery path;
  double flee_distance = 0;
  std::vector<std::string> via;
  std::vector<Cell> route;  // The same, once the map is known.
  double speed = 0;
  double target_speed = 0;
  std::string seeker;
  std::string picture;
};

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
      flags.runner.Run(client, json, [&](const QueryLine& given, const v1::Result& result) {
        if (!result.has_path()) return;
        if (sketch.trips.empty()) sketch.map_version = result.map_version();
        sketch.trips.push_back({given, result.path()});
      });
  if (const std::optional<Target>& target = flags.runner.target();
      target && !sketch.trips.empty()) {
    status.Update(DrawTrips(*target, sketch, {as_text ? target_mark : nullptr, flags.picture}));
  }
  return status;
}

void AddPathOptionFlags(Command& command, PathFlags& flags) {
  using Options = v1::PathOptions;
  Options* options = flags.runner.group().mutable_options();
  AddField(command, "--partial", options, &Options::set_partial,
           "If the unit cannot arrive, go as near as it can");
  AddField(command, "--max-expansions N", options, &Options::set_max_expansions,
           "Stop the search after N expansions")
      .Range(1, kLargestWhole);
  AddPathCostFlags(command, options);
  AddField(command, "--smooth", options, &Options::set_smooth,
           "Straighten the path into any-angle legs where that is no dearer")
      .OnlyFor(MapKind::kGrid);

  command.Section("Output");
  AddEncodingFlag(command, options);
  AddField(command, "--max-steps N", options, &Options::set_max_steps,
           "Only the first N steps; the cost is still the whole path's")
      .Range(1, 1e9)
      .OnlyFor(MapKind::kGrid);
  AddField(command, "--trace N", options, &Options::set_max_trace_events,
           "Record up to N events of the search")
      .OnlyFor(MapKind::kGrid);
  AddPictureFlag(command, &flags.picture);
  if (flags.runner.takes_meshes()) {
    command
        .AddParsed("--follow-ground", "Add a point wherever the ground's slope changes",
                   [&flags](std::string_view) {
                     flags.runner.group().mutable_mesh_options()->set_follow_ground(true);
                     return absl::OkStatus();
                   })
        .OnlyFor(MapKind::kMesh);
    flags.runner.AddExplainFlag(command);
  }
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
  const auto add_on_mesh = [&flags](v1::Group& group, std::span<const Vector3> points,
                                    std::uint64_t /*index*/) -> v1::Query& {
    v1::Query& query = AddMeshPathToNearest(group, points.front(), points.subspan(1));
    query.mutable_mesh_path()->set_range(flags.path.range_cells());
    query.set_seeker(flags.seeker);
    return query;
  };
  flags.runner.Declare(command, {.syntax = {"START GOAL...", 2, QuerySyntax::kMany},
                                 .on_grid = {v1::Query::kPath, add},
                                 .on_mesh = {v1::Query::kMeshPath, add_on_mesh}});

  v1::Group& group = flags.runner.group();
  command.Section("The search");
  command
      .Add("--algorithm NAME", group.mutable_algorithm(),
           "One that 'wayline algorithms' lists; on a mesh, auto or polyanya")
      .Default("auto");
  AddParamFlag(command, &group);
  flags.runner.AddSharedGoalsFlag(command);
  AddField(command, "--seed N", &flags.path, &v1::PathQuery::set_seed,
           "For algorithms that draw random numbers")
      .OnlyFor(MapKind::kGrid);
  command.Add("--seeker ID", &flags.seeker, "Resume and keep this unit's state on the server");
  command
      .Add("--colony NAME", group.mutable_colony(),
           "With aco, share pheromone with all who name this colony")
      .OnlyFor(MapKind::kGrid);
  AddField(command, "--read-only", &group, &v1::Group::set_read_only,
           "Leave the seeker and the colony as they were");
  AddField(command, "--range R", &flags.path, &v1::PathQuery::set_range_cells,
           "Arrive within R cells of a goal, or on a mesh within the distance R");
  AddField(command, "--sight", &flags.path, &v1::PathQuery::set_require_sight,
           "With --range, arrive only where the goal is in sight")
      .OnlyFor(MapKind::kGrid);
  AddSeeThroughFlag(command, group.mutable_profile());
  AddPathOptionFlags(command, flags);
  command.Example("wayline path maze 1,1 39,19");
  command.Example("wayline path maze 1,1 39,19 21,1 --range 3 --sight --out path.png");
  command.Example("wayline path maze 1,1 39,19 --algorithm astar --param heuristic=euclidean");
  command.Example("wayline path tower 0,18 11,8@3 --without-link teleporter --out tower.png");
  command.Example("wayline path maze 1,1 39,19 --size 2 --explain");
  command.Example("wayline path storeys 2,0,2 4,4,5 --follow-ground --out storeys.png");
  command.Example("wayline path colony --queries workers.txt --to 4,9 --to 30,2 --to 17,21");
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
  flags.runner.Declare(command,
                       {{"START THREAT...", 2, QuerySyntax::kMany}, {v1::Query::kFlee, add}});
  command.Section("The search");
  command.Add("--distance R", &flags.flee_distance, "End at least R cells from each threat")
      .Required();
  AddPathOptionFlags(command, flags);
  command.Example("wayline flee maze 1,1 3,1 --distance 10");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunPaths(client, flags, context.json, "!"); });
}

void AddInterceptCommand(Command& root, const Context& context) {
  Command& command =
      root.AddCommand("intercept", "Meet a target on its known route, as soon as can be");
  auto& flags = command.Make<PathFlags>();
  const auto add = [&flags](v1::Group& group, std::span<const Cell> cells,
                            std::uint64_t /*index*/) -> v1::Query& {
    return AddIntercept(group, cells.front(), flags.route, flags.speed, flags.target_speed);
  };
  const auto read_route = [&flags](const Target& target) -> absl::Status {
    MAPS_ASSIGN_OR_RETURN(flags.route, target.positions.ParseAll(flags.via));
    return absl::OkStatus();
  };
  flags.runner.Declare(
      command,
      {.syntax = {"START", 1, 1}, .on_grid = {v1::Query::kIntercept, add}, .prepare = read_route});
  command.Section("The chase");
  command
      .Add("--via X,Y", &flags.via,
           "The target's route from where it is, as cells or turning points")
      .Required();
  command.Add("--speed S", &flags.speed, "The unit's, in cost a second").Required();
  command.Add("--target-speed T", &flags.target_speed, "The target's").Required();
  command
      .Add("--algorithm NAME", flags.runner.group().mutable_algorithm(),
           "One that finds cheapest paths")
      .Default("auto");
  AddPathOptionFlags(command, flags);
  command.Example("wayline intercept field 0,9 --via 0,0 --via 30,0 --speed 3 --target-speed 2");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunPaths(client, flags, context.json, "G"); });
}

}  // namespace

void AddPathCommands(Command& root, const Context& context) {
  AddPathCommand(root, context);
  AddFleeCommand(root, context);
  AddInterceptCommand(root, context);
}

}  // namespace wayline::cli
