// wayline nearest, height and raycast: the queries that only a mesh answers.
#include "client/cli/queries/query_runner.h"

namespace wayline::cli {
namespace {

using Points = std::span<const Vector3>;

Command& AddMeshQueryCommand(Command& root, const Context& context, const char* name,
                             const char* summary, QueryShape shape) {
  Command& command = root.AddCommand(name, summary);
  auto& runner = command.Make<QueryRunner>();
  runner.Declare(command, std::move(shape));
  runner.AddSharedFlags(command);
  OnRunConnected(command, context,
                 [&](const Client& client) { return runner.Run(client, context.json); });
  return command;
}

}  // namespace

void AddMeshQueryCommands(Command& root, const Context& context) {
  const auto nearest = [](v1::Group& group, Points points, std::uint64_t /*index*/) -> v1::Query& {
    return AddMeshNearest(group, points[0]);
  };
  AddMeshQueryCommand(root, context, "nearest",
                      "Find the nearest point of a mesh where the unit can stand",
                      {.syntax = {"POINT", 1, 1}, .on_mesh = {v1::Query::kMeshNearest, nearest}})
      .Example("wayline nearest storeys -3,1,5 --snap 10");

  const auto height = [](v1::Group& group, Points points, std::uint64_t /*index*/) -> v1::Query& {
    return AddMeshHeight(group, points[0]);
  };
  AddMeshQueryCommand(root, context, "height",
                      "Find a mesh's ground above or below a point, on the nearest storey",
                      {.syntax = {"POINT", 1, 1}, .on_mesh = {v1::Query::kMeshHeight, height}})
      .Example("wayline height storeys 2,3,2");

  const auto raycast = [](v1::Group& group, Points points, std::uint64_t /*index*/) -> v1::Query& {
    return AddMeshRaycast(group, points[0], points[1]);
  };
  AddMeshQueryCommand(root, context, "raycast",
                      "Find how far the unit can walk in a straight line on a mesh",
                      {.syntax = {"FROM TO", 2, 2},
                       .on_mesh = {v1::Query::kMeshRaycast, raycast},
                       .instead = "sight"})
      .Example("wayline raycast storeys 2,0,2 30,0,20");
}

}  // namespace wayline::cli
