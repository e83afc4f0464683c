// wayline map list, info, rm, fork, obstacles and watch.
#include "client/cli/maps/map_commands.h"

#include <fmt/format.h>

#include <cstdio>

#include "client/cli/maps/grid_maps.h"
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
  std::uint64_t after_version = 0;
  std::uint64_t count = 0;
};

absl::Status ListMaps(const Client& client, bool json) {
  MAPS_ASSIGN_OR_RETURN(const std::vector<v1::MapInfo> maps, client.ListMaps());
  Table table({{"", "Map"},
               {"", "Width"},
               {"", "Height"},
               {"", "Version"},
               {"", "Index"},
               {"", "Lifetime"}});
  for (const v1::MapInfo& map : maps) {
    if (json) PrintJson(MapJson(map));
    if (map.has_damage()) PrintNote(map.damage().message());
    table.AddRow({map.name(), map.layout().width(), map.layout().height(), map.version(),
                  std::string(map.has_damage() ? "damaged" : NameOf(map.index())),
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

std::string SymbolOf(const v1::Layout& layout, std::uint32_t id) {
  return std::cmp_less(id, layout.legend_size()) ? layout.legend(static_cast<int>(id)).symbol()
                                                 : "?";
}

absl::Status ListObstacles(const Client& client, const MapFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const v1::MapInfo map, client.GetMap(flags.name));
  MAPS_ASSIGN_OR_RETURN(const auto obstacles, client.ListObstacles(flags.name));
  Table table({{"", "Obstacle"}, {"", "Terrain"}, {"", "Covers"}});
  for (const v1::Obstacle& obstacle : obstacles) {
    const v1::TerrainRef& terrain = obstacle.terrain();
    std::string symbol = terrain.has_id() ? SymbolOf(map.layout(), terrain.id()) : terrain.symbol();
    if (symbol.empty()) symbol = "#";
    std::string covers;
    for (const v1::Rect& rect : obstacle.rects())
      covers += (covers.empty() ? "" : "+") + RectText(rect);
    table.AddRow({obstacle.name(), symbol, covers});
    if (!json) continue;
    PrintJson(Json::Object()
                  .Set("name", obstacle.name())
                  .Set("symbol", symbol)
                  .Set("rects", Json::ArrayOf(obstacle.rects(), RectJson)));
  }
  if (!json) obstacles.empty() ? PrintNote("no obstacles") : Print(table.Text());
  return absl::OkStatus();
}

Json PatchJson(const v1::Patch& patch, const v1::Layout& layout) {
  Json rows = Json::Array();
  std::string row;
  int column = 0;
  for (const unsigned char id : patch.cells()) {
    row += SymbolOf(layout, id);
    if (++column % std::max(patch.rect().width(), 1) == 0) rows.Push(std::exchange(row, ""));
  }
  return RectJson(patch.rect()).Set("rows", rows);
}

void PrintUpdate(const v1::WatchMapResponse& update, const v1::Layout& layout, bool json) {
  if (json) {
    const auto patch_json = [&](const v1::Patch& patch) { return PatchJson(patch, layout); };
    return PrintJson(Json::Object()
                         .Set("uid", update.uid())
                         .Set("version", update.version())
                         .Set("snapshot", update.has_snapshot())
                         .Set("patches", Json::ArrayOf(update.patches(), patch_json)));
  }
  std::string what = fmt::format(" the whole map, {} x {}", layout.width(), layout.height());
  if (!update.has_snapshot()) {
    what = update.patches().empty() ? " no cell changed" : "";
    for (const v1::Patch& patch : update.patches()) {
      what += ' ' + RectText(patch.rect());
      const std::string& cells = patch.cells();
      if (!cells.empty() && cells.find_first_not_of(cells[0]) == cells.npos) {
        what += '=' + SymbolOf(layout, static_cast<unsigned char>(cells[0]));
      }
    }
  }
  PrintLine(fmt::format("version {}:{}", update.version(), what));
}

absl::Status WatchMap(const Client& client, const MapFlags& flags, bool json) {
  if (flags.uid != 0 && flags.after_version == 0) return UsageError("--uid needs --after");
  MAPS_ASSIGN_OR_RETURN(v1::MapInfo map, client.GetMap(flags.name));
  const std::uint64_t uid = flags.uid != 0 ? flags.uid : map.uid();
  MapWatch watch =
      client.WatchMap(flags.name, flags.after_version > 0 ? uid : 0, flags.after_version);
  for (std::uint64_t seen = 0; std::fflush(stdout) == 0;) {
    MAPS_ASSIGN_OR_RETURN(const v1::WatchMapResponse update, watch.Next());
    if (update.has_snapshot()) map = update.snapshot();
    PrintUpdate(update, map.layout(), json);
    if (++seen == flags.count) break;
  }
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

  Command& watch = add("watch", "Follow a map's changes, a version a line", WatchMap,
                       "wayline map watch maze --after 12 --json");
  watch.Add("--after VERSION", &flags.after_version, "Resume here, and not from a snapshot");
  watch.Add("--uid N", &flags.uid, "The uid that this version had; another map starts afresh");
  watch.Add("--count N", &flags.count, "Stop after N lines");
  AddMapGenerateCommand(map, context);
}

}  // namespace wayline::cli
