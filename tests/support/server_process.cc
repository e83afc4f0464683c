#include "tests/support/server_process.h"

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace wayline::test {

ServerProcess::ServerProcess(std::vector<std::string> flags) : flags_(std::move(flags)) {
  const auto names_store = [](const std::string& flag) {
    return flag == "--store" || flag == "--data";
  };
  if (std::ranges::none_of(flags_, names_store)) {
    flags_.insert(flags_.end(), {"--data", folder_.PathOf("store")});
  }
  Start();
}

void ServerProcess::Start() {
  constexpr std::string_view kGreeting = "listening on ";
  std::vector<std::string> command = {"wayline-server", "--listen", address_};
  command.insert(command.end(), flags_.begin(), flags_.end());
  process_ = std::make_unique<ChildProcess>(std::move(command));
  const std::string line = process_->ReadLine();
  if (!line.starts_with(kGreeting)) throw std::runtime_error("the server began with: " + line);
  address_ = line.substr(kGreeting.size());
}

void ServerProcess::Kill() {
  Signal(SIGKILL);
  process_->Wait();
}

int ServerProcess::Terminate() {
  Signal(SIGTERM);
  return process_->Wait().exit_status;
}

void ServerProcess::Restart() {
  Kill();
  Start();
}

ClientOptions ServerProcess::options() const {
  ClientOptions options;
  options.address = address_;
  return options;
}

Client ServerProcess::Connect(const ClientOptions& options) {
  absl::StatusOr<Client> client = Client::Connect(options);
  if (!client.ok()) throw std::runtime_error(client.status().ToString());
  return *std::move(client);
}

v1::MapInfo ServerProcess::PutMap(std::string_view name, const std::vector<std::string>& rows,
                                  const std::map<char, double>& costs) const {
  absl::StatusOr<v1::MapInfo> info = PutRows(Connect(), name, rows, costs);
  if (!info.ok()) throw std::runtime_error(info.status().ToString());
  return *std::move(info);
}

ProgramResult ServerProcess::Cli(std::vector<std::string> arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), "wayline");
  return RunProgram(std::move(arguments), input, environment());
}

absl::StatusOr<v1::MapInfo> PutRows(const Client& client, std::string_view name,
                                    const std::vector<std::string>& rows,
                                    const std::map<char, double>& costs,
                                    const v1::Lifetime& lifetime) {
  std::string symbols = ".#";
  for (const auto& [symbol, cost] : costs) {
    if (symbols.find(symbol) == std::string::npos) symbols += symbol;
  }
  std::vector<std::uint8_t> cells;
  for (const std::string& row : rows) {
    for (const char symbol : row) {
      if (symbols.find(symbol) == std::string::npos) symbols += symbol;
      cells.push_back(symbols.find(symbol));
    }
  }

  v1::PutMapHeader header;
  header.set_name(std::string(name));
  header.set_replace(true);
  *header.mutable_lifetime() = lifetime;
  header.mutable_layout()->set_width(static_cast<int>(rows.at(0).size()));
  header.mutable_layout()->set_height(static_cast<int>(rows.size()));
  for (const char symbol : symbols) {
    v1::Terrain& terrain = *header.mutable_layout()->add_legend();
    terrain.set_symbol(std::string(1, symbol));
    terrain.set_cost(costs.contains(symbol) ? costs.at(symbol) : 1);
    terrain.set_blocked(symbol == '#');
  }
  return client.PutMap(header, cells);
}

}  // namespace wayline::test
