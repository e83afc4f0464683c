// The commands of `wayline`. A new one is a file with one of these functions, called from main.cc.
#pragma once

#include <functional>

#include "client/common/flags.h"
#include "wayline/client.h"

namespace wayline::cli {

// The flags that every command takes. They are filled in by the time that a command runs.
struct Context {
  // Connects, and runs `action`.
  absl::Status WithClient(const std::function<absl::Status(const Client&)>& action) const {
    const absl::StatusOr<Client> client = Client::Connect(connection);
    return client.ok() ? action(*client) : client.status();
  }

  ClientOptions connection = ClientOptions::FromEnvironment();
  bool json = false;
};

// Makes `command` connect, and then run `action`.
inline void OnRunConnected(Command& command, const Context& context,
                           std::function<absl::Status(const Client&)> action) {
  command.OnRun([&context, action = std::move(action)] { return context.WithClient(action); });
}

void AddMapCommands(Command& root, const Context& context);
void AddPathCommands(Command& root, const Context& context);
void AddQueryCommands(Command& root, const Context& context);
void AddFieldCommand(Command& root, const Context& context);
void AddMatrixCommand(Command& root, const Context& context);
void AddSteerCommand(Command& root, const Context& context);
void AddMeshQueryCommands(Command& root, const Context& context);
void AddPlanCommand(Command& root, const Context& context);
void AddTickCommands(Command& root, const Context& context);
void AddSeekerCommands(Command& root, const Context& context);
void AddRecordCommands(Command& root, const Context& context);
void AddServerCommands(Command& root, const Context& context);
void AddStudyCommands(Command& root, const Context& context);

}  // namespace wayline::cli
