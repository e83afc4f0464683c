// The flags that several query commands share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/common/flags.h"
#include "client/common/positions.h"
#include "wayline/client.h"

namespace wayline::cli {

// For the Range of a flag whose 0 would mean "not set" on the wire, and so be ignored.
inline constexpr double kLargestWhole = 9'007'199'254'740'992;

// Adds a flag whose value goes to a setter of `message`.
template <typename Message, typename Value>
Flag& AddField(Command& command, std::string_view usage, Message* message,
               void (Message::*set)(Value), const std::string& help) {
  return command.AddParsed(usage, help, [message, set](std::string_view text) {
    Value value{};
    absl::Status status;
    if constexpr (std::is_same_v<Value, bool>) {
      value = true;
    } else {
      status = ParseValue(text, value);
    }
    (message->*set)(value);
    return status;
  });
}

// By a word that --diagonal takes.
std::optional<v1::Diagonal> DiagonalNamed(std::string_view name);

// --diagonal, --size and --cost.
void AddProfileFlags(Command& command, v1::Profile* profile);
// --without-link and --no-links.
void AddLinkFlags(Command& command, v1::Profile* profile, bool* no_links);
// --encoding.
void AddEncodingFlag(Command& command, v1::PathOptions* options);
// --param.
void AddParamFlag(Command& command, v1::Group* group);
// Refuses a --read-only that has no seeker or colony to spare.
absl::Status CheckReadOnlyFlag(const v1::Group& group, std::string_view seeker);

// What TargetFlags come to, once the server has described the map.
struct Target {
  Client client;  // Opted into the map's features.
  v1::MapInfo map;
  Positions positions;
  v1::Group group;  // For the command to copy and add its queries to.
  std::vector<Cell> avoid;
};

// Which map is asked, for what kind of unit, and how positions are written.
struct TargetFlags {
  // MAP, the first argument.
  void AddMapArgument(Command& command);
  void AddTo(Command& command);

  // Refuses a kind of map that the command or a flag is not for. `lasting` is as in MapUse.
  absl::StatusOr<Target> Open(const Client& client, bool lasting = false) const;

  v1::Group group;
  std::vector<std::string> avoid;
  std::optional<std::string> snap;
  bool world = false;
  bool no_links = false;

  // The command sets these before AddTo.
  bool prices_steps = true;  // Whether the flags that raise costs mean anything to it.
  bool avoids_cells = true;
  bool on_grids = true;
  bool on_meshes = false;
  bool snaps_on_grids = false;
  std::string instead;  // The like of this command for the other kind of map, if there is one.
  std::string world_help =
      "Positions, given and printed, are in world units; a grid's distances stay in cells";

  const Command* declared_in = nullptr;
};

}  // namespace wayline::cli
