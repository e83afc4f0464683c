// wayline map edit.
#include <fmt/core.h>

#include "client/cli/maps/map_commands.h"
#include "client/common/positions.h"
#include "client/common/query_flags.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {
namespace {

struct EditFlags {
  v1::EditMapRequest edit;
  v1::Profile profile;  // Of the unit that must stay connected.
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

absl::Status ParseObstacle(std::string_view text, v1::EditMapRequest& edit) {
  const auto [name, rest] = SplitAtEquals(text);
  auto [rects, symbol] = SplitAtEquals(rest);
  if (name.empty() || rects.empty()) {
    return UsageError(fmt::format("'{}' is not NAME=CELLS, as in gate=3,4,2x1", text));
  }
  v1::Obstacle& obstacle = *edit.add_changes()->mutable_place_obstacle();
  obstacle.set_name(std::string(name));
  if (!symbol.empty()) obstacle.mutable_terrain()->set_symbol(std::string(symbol));
  while (!rects.empty()) {
    MAPS_ASSIGN_OR_RETURN(const Rect rect, ParseRect(maps::TakeWord(rects, "+")));
    v1::Rect& added = *obstacle.add_rects();
    added.set_x(rect.x);
    added.set_y(rect.y);
    added.set_width(rect.width);
    added.set_height(rect.height);
  }
  return absl::OkStatus();
}

absl::Status ParseConnection(std::string_view text, v1::EditMapRequest& edit) {
  const std::size_t colon = text.find(':');
  Cell from;
  Cell to;
  if (colon == text.npos || !ParseValue(text.substr(0, colon), from).ok() ||
      !ParseValue(text.substr(colon + 1), to).ok()) {
    return UsageError(fmt::format("'{}' is not two cells X,Y:X,Y", text));
  }
  AddKeepConnected(edit, from, to);
  return absl::OkStatus();
}

absl::Status RunEdit(const Client& client, EditFlags& flags, bool json) {
  if (flags.edit.changes().empty()) {
    return UsageError("give a change: --block, --open, --set, --obstacle or --remove-obstacle");
  }
  if (flags.edit.keep_connected().empty() && flags.profile.ByteSizeLong() > 0) {
    return UsageError("--diagonal, --size and --cost describe the unit of --keep-connected");
  }
  for (v1::Connection& connection : *flags.edit.mutable_keep_connected()) {
    *connection.mutable_profile() = flags.profile;
  }
  MAPS_ASSIGN_OR_RETURN(const v1::EditMapResponse reply, client.EditMap(flags.edit));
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
  Command& command = map.AddCommand("edit", "Change cells and obstacles, in one atomic edit");
  auto& flags = command.Make<EditFlags>();
  v1::EditMapRequest& edit = flags.edit;
  const auto add = [&](const char* usage, const char* help, auto parse) {
    command
        .AddParsed(usage, help, [&edit, parse](std::string_view text) { return parse(text, edit); })
        .Repeatable();
  };
  command.Add("NAME", edit.mutable_name(), "A map on the server").Required();

  command.Section("Changes, applied in order");
  add("--block CELLS", "Make them '#'",
      [](std::string_view text, auto& request) { return ParsePaint(text, "#", request); });
  add("--open CELLS", "Make them '.'",
      [](std::string_view text, auto& request) { return ParsePaint(text, ".", request); });
  add("--set CELLS=SYMBOL", "Give them a terrain of the map's legend", ParseSet);
  add("--obstacle NAME=CELLS",
      "Place or move an obstacle. Join several CELLS with +; end with =SYMBOL for another terrain "
      "than '#'",
      ParseObstacle);
  add("--remove-obstacle NAME", "Remove it, and show what lay beneath",
      [](std::string_view name, auto& request) {
        AddObstacleRemoval(request, name);
        return absl::OkStatus();
      });

  command.Section("Conditions");
  AddField(command, "--if-version N", &edit, &v1::EditMapRequest::set_if_version,
           "Only if the map is at this version")
      .Range(1, kLargestWhole);
  AddField(command, "--if-uid N", &edit, &v1::EditMapRequest::set_if_uid,
           "Only if the map has this uid")
      .Range(1, kLargestWhole);
  command.Add("--request-id ID", edit.mutable_request_id(), "Apply once, however often it is run");
  add("--keep-connected X,Y:X,Y", "Only if the first cell can still reach the second",
      ParseConnection);
  command.Section("The unit of --keep-connected");
  AddProfileFlags(command, &flags.profile);

  command.Note("CELLS is a cell X,Y or a rectangle X,Y,WIDTHxHEIGHT.");
  command.Example("wayline map edit maze --open 2,2,5x3 --block 4,3");
  command.Example("wayline map edit maze --obstacle tower=15,1 --keep-connected 1,1:39,19");
  OnRunConnected(command, context,
                 [&](const Client& client) { return RunEdit(client, flags, context.json); });
}

}  // namespace wayline::cli
