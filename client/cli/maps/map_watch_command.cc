// wayline map watch.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "client/cli/maps/map_commands.h"
#include "client/cli/maps/map_text.h"
#include "client/cli/meshes/mesh_listings.h"
#include "client/common/open_map.h"
#include "client/common/text.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct MapWatchFlags {
  std::string name;
  std::uint64_t uid = 0;
  std::uint64_t after_version = 0;
  std::uint64_t count = 0;
};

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

Json UpdateJson(const v1::WatchMapResponse& update, const Positions& positions) {
  if (positions.on_mesh()) return MeshUpdateJson(update);
  const auto patch_json = [&](const v1::Patch& patch) {
    return PatchJson(patch, positions.layout());
  };
  const auto link_json = [&](const v1::Link& link) { return LinkJson(link, positions); };
  return Json::Object()
      .Set("uid", update.uid())
      .Set("version", update.version())
      .Set("snapshot", update.has_snapshot())
      .Set("patches", Json::ArrayOf(update.patches(), patch_json))
      .Set("placed_links", Json::ArrayOf(update.placed_links(), link_json))
      .Set("removed_links", Json::ArrayOf(update.removed_links()));
}

std::string DescribeChanges(const v1::WatchMapResponse& update, const Positions& positions) {
  if (positions.on_mesh()) return DescribeMeshChanges(update);
  if (update.has_snapshot()) {
    const int links = update.placed_links_size();
    return " the whole map, " + DescribeSize(positions.layout()) +
           (links == 0 ? "" : ", with " + Count(links, "link"));
  }
  std::string changes;
  for (const v1::Patch& patch : update.patches()) {
    changes += ' ' + positions.ToText(patch.rect());
    const std::string& cells = patch.cells();
    if (!cells.empty() && cells.find_first_not_of(cells[0]) == cells.npos) {
      changes += '=' + SymbolOf(positions.layout(), static_cast<unsigned char>(cells[0]));
    }
  }
  for (const std::string& name : update.removed_links()) changes += " -link " + Printable(name);
  for (const v1::Link& link : update.placed_links()) {
    changes +=
        fmt::format(" +link {}={}:{}", Printable(link.name()),
                    positions.ToText(ToCell(link.from())), positions.ToText(ToCell(link.to())));
  }
  return changes.empty() ? " no cell changed" : changes;
}

absl::Status WatchMap(const Client& client, const MapWatchFlags& flags, bool json) {
  if (flags.uid != 0 && flags.after_version == 0) return UsageError("--uid needs --after");
  MAPS_ASSIGN_OR_RETURN(const OpenedMap map, OpenMap(client, flags.name, {.lasting = true}));
  const std::uint64_t uid = flags.uid != 0 ? flags.uid : map.info.uid();
  MapWatch watch =
      map.client.WatchMap(flags.name, flags.after_version > 0 ? uid : 0, flags.after_version);
  Positions positions(map.info.layout());
  for (std::uint64_t seen = 0; std::fflush(stdout) == 0;) {
    MAPS_ASSIGN_OR_RETURN(const v1::WatchMapResponse update, watch.Next());
    if (update.has_snapshot()) positions = Positions(update.snapshot().layout());
    PrintLine(
        json ? UpdateJson(update, positions).text()
             : fmt::format("version {}:{}", update.version(), DescribeChanges(update, positions)));
    if (++seen == flags.count) break;
  }
  return absl::OkStatus();
}

}  // namespace

void AddMapWatchCommand(Command& map, const Context& context) {
  Command& watch = map.AddCommand("watch", "Follow a map's changes, a version a line");
  auto& flags = watch.Make<MapWatchFlags>();
  watch.Add("NAME", &flags.name, "A map on the server").Required();
  watch.Add("--after VERSION", &flags.after_version, "Resume here, and not from a snapshot");
  watch.Add("--uid N", &flags.uid, "The uid that this version had; another map starts afresh");
  watch.Add("--count N", &flags.count, "Stop after N lines");
  watch.Example("wayline map watch maze --after 12 --json");
  OnRunConnected(watch, context,
                 [&](const Client& client) { return WatchMap(client, flags, context.json); });
}

}  // namespace wayline::cli
