// The flags that several query commands share.
#pragma once

#include <cstdint>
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

  // `lasting` is as in MapUse.
  absl::StatusOr<Target> Open(const Client& client, bool lasting = false) const;

  v1::Group group;
  std::vector<std::string> avoid;
  bool world = false;
  bool no_links = false;
  bool prices_steps = true;  // Whether the flags that raise costs mean anything to the command.
};

}  // namespace wayline::cli
