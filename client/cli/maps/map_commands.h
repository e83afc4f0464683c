// The subcommands of `wayline map`.
#pragma once

#include "client/cli/commands.h"

namespace wayline::cli {

void AddMapPutCommand(Command& map, const Context& context);
void AddMapGetCommand(Command& map, const Context& context);
void AddMapGenerateCommand(Command& map, const Context& context);
void AddMapEditCommand(Command& map, const Context& context);
void AddMapWatchCommand(Command& map, const Context& context);

// --ephemeral and --lease.
void AddLifetimeFlags(Command& command, v1::Lifetime* lifetime);

}  // namespace wayline::cli
