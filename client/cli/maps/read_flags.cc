#include "client/cli/maps/read_flags.h"

#include "client/cli/meshes/mesh_files.h"
#include "client/common/positions.h"

namespace wayline::cli {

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
  command
      .AddParsed("--terrain-color SYMBOL=RRGGBB",
                 "How pictures and the viewer show a terrain, by its symbol or name",
                 [&read](std::string_view text) { return read.AddTerrainColor(text); })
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
  AddMeshReadFlags(command, read.mesh);
}

}  // namespace wayline::cli
