// wayline map edit.
#include <fmt/core.h>

#include <algorithm>

#include "client/cli/maps/map_commands.h"
#include "client/cli/meshes/mesh_edits.h"
#include "client/common/open_map.h"
#include "client/common/points.h"
#include "client/common/positions.h"
#include "client/common/query_flags.h"
#include "client/common/query_lines.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {
namespace {

struct EditFlags {
  v1::EditMapRequest edit;
  v1::Profile profile;  // Of the unit that must stay connected.
  bool no_links = false;
};

// Splits at the first "=". With none, all of `text` is the first part.
std::pair<std::string_view, std::string_view> SplitAtEquals(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == text.npos) return {text, {}};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

absl::Status ParsePaint(std::string_view where, std::string_view symbol, v1::EditMapRequest& edit) {
  MAPS_ASSIGN_OR_RETURN(const Rect rect, ParseRect(where));
  AddPaint(edit, rect, symbol);
  return absl::OkStatus();
}

absl::Status ParseSet(std::string_view text, v1::EditMapRequest& edit) {
  const auto [where, symbol] = SplitAtEquals(text);
  if (!maps::IsSymbol(symbol)) {
    return UsageError(fmt::format("'{}' is not X,Y=SYMBOL, with a symbol of one character", text));
  }
  return ParsePaint(where, symbol, edit);
}

absl::Status ParseObstacle(std::string_view text, bool hazard, v1::EditMapRequest& edit) {
  const auto [name, rest] = SplitAtEquals(text);
  auto [rects, symbol] = SplitAtEquals(rest);
  if (hazard && (name.empty() || rects.empty() || symbol.empty())) {
    return UsageError(fmt::format("'{}' is not NAME=CELLS=SYMBOL, as in flood=3,4,2x1=~", text));
  }
  if (name.empty() || rects.empty()) {
    return UsageError(fmt::format("'{}' is not NAME=CELLS, as in gate=3,4,2x1", text));
  }
  v1::Obstacle& obstacle = *edit.add_changes()->mutable_place_obstacle();
  obstacle.set_name(std::string(name));
  obstacle.set_hazard(hazard);
  if (!symbol.empty()) obstacle.mutable_terrain()->set_symbol(std::string(symbol));
  while (!rects.empty()) {
    MAPS_ASSIGN_OR_RETURN(const Rect rect, ParseRect(maps::TakeWord(rects, "+")));
    SetRect(obstacle.add_rects(), rect);
  }
  return absl::OkStatus();
}

// FROM:TO: two cells, or two points of a mesh.
absl::StatusOr<QueryLine> ParseEnds(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == text.npos) {
    return UsageError(
        fmt::format("'{}' is not two cells X,Y:X,Y, nor two points X,Y,Z:X,Y,Z", text));
  }
  QueryLine ends;
  for (const std::string_view end : {text.substr(0, colon), text.substr(colon + 1)}) {
    if (LooksLikeMeshPoint(text.substr(0, colon))) {
      MAPS_ASSIGN_OR_RETURN(ends.points.emplace_back(), ParseMeshPoint(end));
    } else {
      MAPS_RETURN_IF_ERROR(ParseValue(end, ends.cells.emplace_back()));
    }
  }
  return ends;
}

// NAME=FROM:TO[=COST[=KIND[=SIZE]]], where a part left empty takes its default.
absl::Status ParseLink(std::string_view text, bool two_way, v1::EditMapRequest& edit) {
  const auto [name, after_name] = SplitAtEquals(text);
  const auto [ends, after_ends] = SplitAtEquals(after_name);
  const auto [cost_text, after_cost] = SplitAtEquals(after_ends);
  const auto [kind, size_text] = SplitAtEquals(after_cost);
  if (name.empty() || ends.empty()) {
    return UsageError(fmt::format("'{}' is not NAME=FROM:TO, as in stairs=3,4:3,4@1", text));
  }
  double cost = 1;
  std::uint32_t max_size = 0;
  MAPS_ASSIGN_OR_RETURN(const QueryLine at, ParseEnds(ends));
  if (!cost_text.empty()) MAPS_RETURN_IF_ERROR(ParseValue(cost_text, cost));
  if (!size_text.empty()) MAPS_RETURN_IF_ERROR(ParseValue(size_text, max_size));
  if (at.cells.empty()) {
    if (!size_text.empty()) return UsageError("a link on a mesh has no SIZE");
    v1::MeshLink& link = AddMeshLink(edit, name, at.points[0], at.points[1], cost);
    link.set_two_way(two_way);
    link.set_kind(std::string(kind));
    return absl::OkStatus();
  }
  v1::Link& link = AddLink(edit, name, at.cells[0], at.cells[1], cost);
  link.set_two_way(two_way);
  link.set_kind(std::string(kind));
  link.set_max_size_cells(max_size);
  return absl::OkStatus();
}

absl::Status ParseConnection(std::string_view text, v1::EditMapRequest& edit) {
  MAPS_ASSIGN_OR_RETURN(const QueryLine at, ParseEnds(text));
  if (at.cells.empty()) {
    AddKeepMeshConnected(edit, at.points[0], at.points[1]);
  } else {
    AddKeepConnected(edit, at.cells[0], at.cells[1]);
  }
  return absl::OkStatus();
}

absl::Status CheckEndsSuit(const v1::MapInfo& map, const v1::EditMapRequest& edit) {
  if (IsMesh(map.layout())) {
    return edit.keep_connected().empty() &&
                   std::ranges::none_of(edit.changes(), &v1::Change::has_place_link)
               ? absl::OkStatus()
               : UsageError(fmt::format("'{}' is a mesh, whose positions are X,Y,Z", map.name()));
  }
  return edit.keep_mesh_connected().empty() &&
                 std::ranges::none_of(edit.changes(), &v1::Change::has_place_mesh_link)
             ? absl::OkStatus()
             : UsageError(
                   fmt::format("'{}' is a grid, whose positions are X,Y or X,Y@FLOOR", map.name()));
}

absl::Status RunEdit(const Client& client, const Command& command, EditFlags& flags, bool json) {
  if (flags.edit.changes().empty()) {
    return UsageError(
        "give a change: --block, --open, --set, --obstacle, --box, --link or another that --help "
        "lists");
  }
  if (flags.edit.keep_connected().empty() && flags.edit.keep_mesh_connected().empty() &&
      (flags.profile.ByteSizeLong() > 0 || flags.no_links)) {
    return UsageError(
        "--diagonal, --size, --cost, --without-link and --no-links describe the unit of "
        "--keep-connected");
  }
  MAPS_ASSIGN_OR_RETURN(
      const OpenedMap map,
      OpenMap(client, flags.edit.name(), {.lasting = true, .no_links = flags.no_links}));
  MAPS_RETURN_IF_ERROR(command.CheckFlagsSuit(KindOf(map.info), map.info.name()));
  MAPS_RETURN_IF_ERROR(CheckEndsSuit(map.info, flags.edit));
  FitProfile(map.client.options().features, flags.profile);
  for (v1::Connection& connection : *flags.edit.mutable_keep_connected()) {
    *connection.mutable_profile() = flags.profile;
  }
  for (v1::MeshConnection& connection : *flags.edit.mutable_keep_mesh_connected()) {
    *connection.mutable_profile() = flags.profile;
  }
  MAPS_ASSIGN_OR_RETURN(const v1::EditMapResponse reply, map.client.EditMap(flags.edit));
  if (json) {
    PrintJson(Json::Object()
                  .Set("version", reply.version())
                  .Set("uid", reply.uid())
                  .Set("repeated", reply.repeated_request()));
  } else {
    PrintLine(
        fmt::format("{}: version {}{}", flags.edit.name(), reply.version(),
                    reply.repeated_request() ? ", from the first time that this request ran" : ""));
  }
  return absl::OkStatus();
}

}  // namespace

void AddMapEditCommand(Command& map, const Context& context) {
  Command& command =
      map.AddCommand("edit", "Change cells, obstacles and links, in one atomic edit");
  auto& flags = command.Make<EditFlags>();
  v1::EditMapRequest& edit = flags.edit;
  const auto add = [&](const char* usage, const char* help, auto parse) -> Flag& {
    return command
        .AddParsed(usage, help, [&edit, parse](std::string_view text) { return parse(text, edit); })
        .Repeatable();
  };
  command.Add("NAME", edit.mutable_name(), "A map on the server").Required();

  command.Section("Changes, applied in order");
  add("--block CELLS", "Make them '#'", [](std::string_view text, auto& request) {
    return ParsePaint(text, "#", request);
  }).OnlyFor(MapKind::kGrid);
  add("--open CELLS", "Make them '.'", [](std::string_view text, auto& request) {
    return ParsePaint(text, ".", request);
  }).OnlyFor(MapKind::kGrid);
  add("--set CELLS=SYMBOL", "Give them a terrain of the map's legend", ParseSet)
      .OnlyFor(MapKind::kGrid);
  add("--obstacle NAME=CELLS",
      "Place or move an obstacle. Join several CELLS with +; end with =SYMBOL for another terrain "
      "than '#'",
      [](std::string_view text, auto& request) { return ParseObstacle(text, false, request); })
      .OnlyFor(MapKind::kGrid);
  add("--hazard NAME=CELLS=SYMBOL",
      "The same, but it shows only on passable cells, and so opens no wall",
      [](std::string_view text, auto& request) { return ParseObstacle(text, true, request); })
      .OnlyFor(MapKind::kGrid);
  AddShapeFlags(command, edit);
  add("--remove-obstacle NAME", "Remove any of those, and show what lay beneath",
      [](std::string_view name, auto& request) {
        AddObstacleRemoval(request, name);
        return absl::OkStatus();
      });
  add("--link NAME=FROM:TO",
      "Place or move a one-way link. Go on with =COST (1 by default), =KIND and, on a grid, =SIZE, "
      "that of the "
      "largest unit that may take it",
      [](std::string_view text, auto& request) { return ParseLink(text, false, request); });
  add("--two-way-link NAME=FROM:TO", "The same, for both ways",
      [](std::string_view text, auto& request) { return ParseLink(text, true, request); });
  add("--remove-link NAME", "Remove it", [](std::string_view name, auto& request) {
    AddLinkRemoval(request, name);
    return absl::OkStatus();
  });
  AddField(command, "--ignore-missing", &edit, &v1::EditMapRequest::set_ignore_missing,
           "Removing an obstacle or a link that is not there is no error");

  command.Section("Conditions");
  AddField(command, "--if-version N", &edit, &v1::EditMapRequest::set_if_version,
           "Only if the map is at this version")
      .Range(1, kLargestWhole);
  AddField(command, "--if-uid N", &edit, &v1::EditMapRequest::set_if_uid,
           "Only if the map has this uid")
      .Range(1, kLargestWhole);
  command.Add("--request-id ID", edit.mutable_request_id(), "Apply once, however often it is run");
  add("--keep-connected FROM:TO", "Only if the first position can still reach the second",
      ParseConnection);
  command.Section("The unit of --keep-connected");
  AddProfileFlags(command, &flags.profile);
  AddLinkFlags(command, &flags.profile, &flags.no_links);

  command.Note(
      "CELLS is a cell X,Y or a rectangle X,Y,WIDTHxHEIGHT. Any position on a grid may end in "
      "@FLOOR. One on a mesh is X,Y,Z.");
  command.Example("wayline map edit maze --open 2,2,5x3 --block 4,3");
  command.Example("wayline map edit maze --obstacle tower=15,1 --keep-connected 1,1:39,19");
  command.Example("wayline map edit tower --two-way-link hoist=9,4:9,4@1=3=rope=1");
  command.Example("wayline map edit storeys --box cart=4,0,3:6,2,5 --link jump=4,4,2:2,0,2=3");
  OnRunConnected(command, context, [&](const Client& client) {
    return RunEdit(client, command, flags, context.json);
  });
}

}  // namespace wayline::cli
