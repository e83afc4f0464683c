#include "client/cli/commands.h"
#include "client/common/connection_flags.h"

int main(int argc, char** argv) {
  namespace cli = wayline::cli;
  cli::Context context;
  // A person wants to hear soon that no server is there, and will wait for a long file of queries.
  context.connection.connect_timeout = std::chrono::seconds(1);
  context.connection.batch_timeout = context.connection.call_timeout = std::chrono::minutes(10);

  cli::Command root("wayline", "Manage the maps on a Wayline server, and ask it for paths.");
  root.Add("--json", &context.json, "Print one JSON object a line");
  cli::AddConnectionFlags(root, &context.connection);
  root.Example("wayline map put my-maze maps/samples/maze.txt");
  root.Example("wayline path maze 1,1 39,19");
  root.Example("wayline path --help");

  cli::AddMapCommands(root, context);
  cli::AddPathCommands(root, context);
  cli::AddQueryCommands(root, context);
  cli::AddMeshQueryCommands(root, context);
  cli::AddFieldCommand(root, context);
  cli::AddMatrixCommand(root, context);
  cli::AddSteerCommand(root, context);
  cli::AddPlanCommand(root, context);
  cli::AddTickCommands(root, context);
  cli::AddSeekerCommands(root, context);
  cli::AddRecordCommands(root, context);
  cli::AddStudyCommands(root, context);
  cli::AddServerCommands(root, context);
  return root.Main(argc, argv, WAYLINE_VERSION);
}
