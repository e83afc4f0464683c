// wayline sight, reachable, area, random and validate.
#include "client/cli/queries/query_runner.h"
#include "client/common/cost_flags.h"

namespace wayline::cli {
namespace {

using Cells = std::span<const Cell>;
using MeshPoints = std::span<const Vector3>;

// Completes a command whose own flags have been added.
void FinishDeclaring(Command& command, QueryRunner& runner, const Context& context,
                     std::string example) {
  runner.AddSharedFlags(command);
  command.Example(std::move(example));
  OnRunConnected(command, context,
                 [&](const Client& client) { return runner.Run(client, context.json); });
}

void AddSightCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("sight", "Test the line of sight between two cells");
  auto& runner = command.Make<QueryRunner>();
  const auto add = [](v1::Group& group, Cells cells, std::uint64_t /*index*/) -> v1::Query& {
    return AddSight(group, cells[0], cells[1]);
  };
  runner.Declare(
      command,
      {.syntax = {"FROM TO", 2, 2}, .on_grid = {v1::Query::kSight, add}, .instead = "raycast"});
  AddSeeThroughFlag(command, runner.group().mutable_profile());
  FinishDeclaring(command, runner, context, "wayline sight maze 1,1 9,3");
}

void AddReachableCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("reachable", "Test whether a path exists, without finding it");
  auto& runner = command.Make<QueryRunner>();
  const auto add = [](v1::Group& group, Cells cells, std::uint64_t /*index*/) -> v1::Query& {
    return AddReachable(group, cells[0], cells[1]);
  };
  const auto add_on_mesh = [](v1::Group& group, MeshPoints points,
                              std::uint64_t /*index*/) -> v1::Query& {
    return AddMeshReachable(group, points[0], points[1]);
  };
  runner.Declare(command, {{"START GOAL", 2, 2},
                           {v1::Query::kReachable, add},
                           {v1::Query::kMeshReachable, add_on_mesh}});
  FinishDeclaring(command, runner, context, "wayline reachable maze 1,1 39,19 --avoid 5,1");
}

void AddAreaCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("area", "List every cell within a movement cost");
  auto& runner = command.Make<QueryRunner>();
  auto& max_cost = command.Make<double>();
  const auto add = [&](v1::Group& group, Cells cells, std::uint64_t /*index*/) -> v1::Query& {
    return AddArea(group, cells[0], max_cost);
  };
  runner.Declare(command, {{"START", 1, 1}, {v1::Query::kArea, add}});
  command.Add("--max-cost COST", &max_cost, "The most that the unit may spend").Required();
  FinishDeclaring(command, runner, context, "wayline area maze 1,1 --max-cost 6");
}

void AddRandomCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("random", "Draw a reachable position within a radius");
  auto& runner = command.Make<QueryRunner>();
  auto& radius = command.Make<double>();
  auto& seed = command.Make<std::uint64_t>();
  const auto add = [&](v1::Group& group, Cells cells, std::uint64_t index) -> v1::Query& {
    return AddRandomCell(group, cells[0], radius, seed + index);
  };
  const auto add_on_mesh = [&](v1::Group& group, MeshPoints points,
                               std::uint64_t index) -> v1::Query& {
    return AddMeshRandomPoint(group, points[0], radius, seed + index);
  };
  runner.Declare(
      command,
      {{"START", 1, 1}, {v1::Query::kRandomCell, add}, {v1::Query::kMeshRandomPoint, add_on_mesh}});
  command
      .Add("--radius R", &radius, "As the crow flies, in cells on a grid. On a mesh, 0 is no limit")
      .Required();
  command.Add("--seed N", &seed, "Fixes the draw; each further query of a file adds 1")
      .Default("0");
  FinishDeclaring(command, runner, context, "wayline random maze 1,1 --radius 8 --seed 7");
}

void AddValidateCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("validate", "Test whether a path can still be walked");
  auto& runner = command.Make<QueryRunner>();
  auto& any_angle = command.Make<bool>();
  const auto add = [&](v1::Group& group, Cells cells, std::uint64_t /*index*/) -> v1::Query& {
    v1::Query& query = AddValidate(group, cells);
    query.mutable_validate()->set_any_angle(any_angle);
    return query;
  };
  const auto add_on_mesh = [](v1::Group& group, MeshPoints points,
                              std::uint64_t /*index*/) -> v1::Query& {
    return AddMeshValidate(group, points);
  };
  runner.Declare(command, {{"POINT...", 1, QuerySyntax::kMany, /*names_links=*/true},
                           {v1::Query::kValidate, add},
                           {v1::Query::kMeshValidate, add_on_mesh}});
  command.Add("--any-angle", &any_angle,
              "Legs are clear lines, as on a mesh, and not straight or diagonal runs");
  command.Note("Where the path takes a link, write link:NAME between its ends, as 'path' does.");
  FinishDeclaring(command, runner, context, "wayline validate maze 1,1 11,1 11,3");
}

}  // namespace

void AddQueryCommands(Command& root, const Context& context) {
  AddSightCommand(root, context);
  AddReachableCommand(root, context);
  AddAreaCommand(root, context);
  AddRandomCommand(root, context);
  AddValidateCommand(root, context);
}

}  // namespace wayline::cli
