// wayline map list, info, rm, fork, obstacles and links.
#include "client/cli/maps/map_commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/cli/maps/grid_maps.h"
#include "client/cli/maps/map_text.h"
#include "client/cli/meshes/mesh_listings.h"
#include "client/common/open_map.h"
#include "client/common/positions.h"
#include "client/common/query_flags.h"
#include "client/common/table.h"
#include "client/common/text.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct MapFlags {
  std::string name;
  std::string new_name;
  v1::Lifetime lifetime;
  std::uint64_t min_version = 0;
  std::uint64_t uid = 0;
};

absl::Status ListMaps(const Client& client, bool json) {
  MAPS_ASSIGN_OR_RETURN(const std::vector<v1::MapInfo> maps, client.ListMaps());
  // A column without a heading is left out.
  const bool flat =
      std::ranges::all_of(maps, [](auto& map) { return FeaturesNeededBy(map).empty(); });
  const bool grids = std::ranges::none_of(maps, [](auto& map) { return IsMesh(map.layout()); });
  Table table({{"", "Map"},
               {"", "Width"},
               {"", "Height"},
               {"", flat ? "" : "Floors"},
               {"", grids ? "" : "Polygons"},
               {"", flat ? "" : "Links"},
               {"", flat ? "" : "Topology"},
               {"", "Version"},
               {"", "Index"},
               {"", "Lifetime"}});
  for (const v1::MapInfo& map : maps) {
    if (json) PrintJson(MapJson(map));
    if (map.has_damage()) PrintNote(map.damage().message());
    const v1::Layout& layout = map.layout();
    const auto of_grid = [&](int value) { return IsMesh(layout) ? Table::Value() : value; };
    const std::uint64_t polygons = layout.mesh().polygons();
    table.AddRow({map.name(), of_grid(layout.width()), of_grid(layout.height()),
                  of_grid(FloorCount(layout)), IsMesh(layout) ? polygons : Table::Value(),
                  std::uint64_t{map.links()}, std::string(NameOf(map.layout().topology())),
                  map.version(), std::string(map.has_damage() ? "damaged" : NameOf(map.index())),
                  map.lifetime().ephemeral() ? "ephemeral" : "durable"});
  }
  if (!json) maps.empty() ? PrintNote("no maps; 'wayline map put' adds one") : Print(table.Text());
  return absl::OkStatus();
}

std::string DescribeIndex(const v1::MapInfo& map) {
  std::string text =
      fmt::format("  index     {}, {}", NameOf(map.index()), FormatBytes(map.index_bytes()));
  if (!map.index_tier().empty()) text += fmt::format(", {} answers", map.index_tier());
  if (!map.index_note().empty()) text += "\n            " + map.index_note();
  return text + '\n';
}

absl::Status ShowMap(const Client& client, const MapFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const v1::MapInfo map, client.GetMap(flags.name, flags.min_version));
  Print(json ? MapJson(map).text() + '\n'
             : DescribeMap(map) + DescribeIndex(map) + fmt::format("  uid       {}\n", map.uid()));
  return absl::OkStatus();
}

absl::Status RemoveMap(const Client& client, const MapFlags& flags, bool json) {
  MAPS_RETURN_IF_ERROR(client.DeleteMap(flags.name, flags.uid));
  PrintLine(json ? Json::Object().Set("name", flags.name).Set("removed", true).text()
                 : "removed " + flags.name);
  return absl::OkStatus();
}

absl::Status ForkMap(const Client& client, const MapFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const v1::MapInfo map, client.ForkMap(flags.name, flags.new_name,
                                                              flags.lifetime, flags.min_version));
  Print(json ? MapJson(map).text() + '\n' : DescribeMap(map));
  return absl::OkStatus();
}

absl::Status ListObstacles(const Client& client, const MapFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const OpenedMap map, OpenMap(client, flags.name));
  if (IsMesh(map.info.layout())) return ListMeshObstacles(map.client, flags.name, json);
  MAPS_ASSIGN_OR_RETURN(const auto obstacles, map.client.ListObstacles(flags.name));
  const v1::Layout& layout = map.info.layout();
  const Positions positions(layout);
  Table table({{"", "Obstacle"}, {"", "Terrain"}, {"", "Covers"}, {"", "Hazard"}});
  for (const v1::Obstacle& obstacle : obstacles) {
    const std::string symbol = SymbolOf(layout, TerrainIdOf(obstacle, layout));
    std::string covers;
    for (const v1::Rect& rect : obstacle.rects())
      covers += (covers.empty() ? "" : "+") + positions.ToText(rect);
    table.AddRow({obstacle.name(), symbol, covers, obstacle.hazard()});
    if (!json) continue;
    PrintJson(Json::Object()
                  .Set("name", obstacle.name())
                  .Set("symbol", symbol)
                  .Set("rects", Json::ArrayOf(obstacle.rects(), RectJson))
                  .Set("hazard", obstacle.hazard()));
  }
  if (!json) obstacles.empty() ? PrintNote("no obstacles") : Print(table.Text());
  return absl::OkStatus();
}

absl::Status ListLinks(const Client& client, const MapFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const v1::MapInfo map, client.GetMap(flags.name));
  if (IsMesh(map.layout()))
    return ListMeshLinks(client.WithFeatures(MeshFeatures()), flags.name, json);
  std::vector<v1::Link> links;
  if (!FeaturesKnownTo(map).empty()) {
    MAPS_ASSIGN_OR_RETURN(links, client.ListLinks(flags.name));
  }
  const Positions positions(map.layout());
  Table table({{"", "Link"},
               {"", "From"},
               {"", "To"},
               {"", "Two-way"},
               {"", "Cost", 2},
               {"", "Kind"},
               {"", "Largest unit"}});
  for (const v1::Link& link : links) {
    if (json) PrintJson(LinkJson(link, positions));
    const std::uint64_t largest = link.max_size_cells();
    table.AddRow({link.name(), positions.ToText(ToCell(link.from())),
                  positions.ToText(ToCell(link.to())), link.two_way(), link.cost(), link.kind(),
                  largest == 0 ? Table::Value() : largest});
  }
  if (!json) links.empty() ? PrintNote("no links") : Print(table.Text());
  return absl::OkStatus();
}

}  // namespace

void AddLifetimeFlags(Command& command, v1::Lifetime* lifetime) {
  AddField(command, "--ephemeral", lifetime, &v1::Lifetime::set_ephemeral,
           "Keep the map in the server's memory only");
  AddField(command, "--lease SECONDS", lifetime, &v1::Lifetime::set_idle_lease_seconds,
           "With --ephemeral, drop it after this long without use");
}

void AddMapCommands(Command& root, const Context& context) {
  Command& map = root.AddCommand("map", "Upload, inspect, edit and fork maps");
  map.Example("wayline map put my-maze maps/samples/maze.txt");
  map.Example("wayline map edit maze --block 3,1");
  auto& flags = map.Make<MapFlags>();
  const auto add = [&](const char* name, const char* summary, auto* run,
                       const char* example) -> Command& {
    Command& command = map.AddCommand(name, summary);
    command.Add("NAME", &flags.name, "A map on the server").Required();
    command.Example(example);
    OnRunConnected(command, context, [&flags, &context, run](const Client& client) {
      return run(client, flags, context.json);
    });
    return command;
  };

  AddMapPutCommand(map, context);
  Command& list = map.AddCommand("list", "List the maps");
  list.Example("wayline map list");
  OnRunConnected(list, context,
                 [&](const Client& client) { return ListMaps(client, context.json); });
  add("info", "Show a map's size, version, terrains and index", ShowMap, "wayline map info maze")
      .Add("--min-version N", &flags.min_version, "Wait briefly for this version");
  AddMapGetCommand(map, context);
  add("rm", "Remove a map", RemoveMap, "wayline map rm match-17")
      .Add("--if-uid N", &flags.uid, "Only if the map has this uid")
      .Range(1, kLargestWhole);
  AddMapEditCommand(map, context);

  Command& fork = add("fork", "Make a copy-on-write instance of a map", ForkMap,
                      "wayline map fork maze match-17 --ephemeral --lease 600");
  fork.Add("NEW", &flags.new_name, "The instance's name").Required();
  AddLifetimeFlags(fork, &flags.lifetime);
  fork.Add("--min-version N", &flags.min_version, "Wait briefly for this version of the template");

  add("obstacles", "List a map's named obstacles", ListObstacles, "wayline map obstacles maze");

  add("links", "List a map's links", ListLinks, "wayline map links tower");
  AddMapWatchCommand(map, context);
  AddMapGenerateCommand(map, context);
}

}  // namespace wayline::cli
