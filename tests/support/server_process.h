#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/child_process.h"
#include "wayline/client.h"

namespace wayline::test {

// A real wayline-server on a free loopback port, killed when this goes. Unless `flags` name a
// store, it has a scratch one that outlives a restart. Throws if it cannot do its job.
class ServerProcess {
 public:
  explicit ServerProcess(std::vector<std::string> flags = {});

  const std::string& address() const { return address_; }
  pid_t pid() const { return process_->pid(); }
  const ScratchFolder& folder() const { return folder_; }
  // The stderr of its current or last run.
  std::string log() const { return process_->errors(); }

  void Signal(int signal) const { process_->Signal(signal); }
  // SIGKILL.
  void Kill();
  // SIGTERM; returns the exit status.
  int Terminate();
  // Kills it if it runs, and starts it again on the same port.
  void Restart();

  // The defaults, with this server's address.
  ClientOptions options() const;
  Client Connect() const { return Connect(options()); }
  static Client Connect(const ClientOptions& options);

  // Creates or replaces a map. "#" blocks; any other symbol costs 1 unless `costs` has it.
  v1::MapInfo PutMap(std::string_view name, const std::vector<std::string>& rows,
                     const std::map<char, double>& costs = {}) const;

  // Runs `wayline ARGUMENTS...` against this server.
  ProgramResult Cli(std::vector<std::string> arguments, std::string_view input = {}) const;
  // Points any client program at this server.
  std::vector<std::string> environment() const { return {"WAYLINE_SERVER=" + address_}; }

 private:
  void Start();

  ScratchFolder folder_;
  std::vector<std::string> flags_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<ChildProcess> process_;
};

// As ServerProcess::PutMap, through any client.
absl::StatusOr<v1::MapInfo> PutRows(const Client& client, std::string_view name,
                                    const std::vector<std::string>& rows,
                                    const std::map<char, double>& costs = {},
                                    const v1::Lifetime& lifetime = {});

}  // namespace wayline::test
