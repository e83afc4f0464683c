// wayline sight, reachable, area, random and validate.
#include "client/cli/queries/query_runner.h"
#include "client/common/cost_flags.h"

namespace wayline::cli {
namespace {

using Cells = std::span<const Cell>;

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
  runner.Declare(command, {v1::Query::kSight, {"FROM TO", 2, 2}, add});
  AddSeeThroughFlag(command, runner.group().mutable_profile());
  FinishDeclaring(command, runner, context, "wayline sight maze 1,1 9,3");
}

void AddReachableCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("reachable", "Test whether a path exists, without finding it");
  auto& runner = command.Make<QueryRunner>();
  const auto add = [](v1::Group& group, Cells cells, std::uint64_t /*index*/) -> v1::Query& {
    return AddReachable(group, cells[0], cells[1]);
  };
  runner.Declare(command, {v1::Query::kReachable, {"START GOAL", 2, 2}, add});
  FinishDeclaring(command, runner, context, "wayline reachable maze 1,1 39,19 --avoid 5,1");
}

void AddAreaCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("area", "List every cell within a movement cost");
  auto& runner = command.Make<QueryRunner>();
  auto& max_cost = command.Make<double>();
  const auto add = [&](v1::Group& group, Cells cells, std::uint64_t /*index*/) -> v1::Query& {
    return AddArea(group, cells[0], max_cost);
  };
  runner.Declare(command, {v1::Query::kArea, {"START", 1, 1}, add});
  command.Add("--max-cost COST", &max_cost, "The most that the unit may spend").Required();
  FinishDeclaring(command, runner, context, "wayline area maze 1,1 --max-cost 6");
}

void AddRandomCommand(Command& root, const Context& context) {
  Command& command = root.AddCommand("random", "Draw a reachable cell within a radius");
  auto& runner = command.Make<QueryRunner>();
  auto& radius = command.Make<double>();
  auto& seed = command.Make<std::uint64_t>();
  const auto add = [&](v1::Group& group, Cells cells, std::uint64_t index) -> v1::Query& {
    return AddRandomCell(group, cells[0], radius, seed + index);
  };
  runner.Declare(command, {v1::Query::kRandomCell, {"START", 1, 1}, add});
  command.Add("--radius R", &radius, "In cells, as the crow flies").Required();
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
  runner.Declare(
      command,
      {v1::Query::kValidate, {"POINT...", 1, QuerySyntax::kMany, /*names_links=*/true}, add});
  command.Add("--any-angle", &any_angle, "Legs are clear lines, not straight or diagonal runs");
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
