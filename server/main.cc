#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdio>

#include "absl/synchronization/mutex.h"
#include "server/backup_command.h"
#include "server/logging.h"
#include "server/server.h"
#include "server/settings.h"

namespace wayline::server {
namespace {

constexpr timespec kTendEvery = {.tv_nsec = 200'000'000};

int Serve(const Settings& settings) {
  // Blocked before any thread starts, so that only the loop below receives them.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A closed pipe or a file size limit is a failed write, not the end of the process.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);

  const absl::StatusOr<std::unique_ptr<Server>> started = Server::Start(settings);
  if (!started.ok()) {
    spdlog::error("{}", std::string(started.status().message()));
    return 1;
  }
  Server& server = **started;
  std::printf("listening on %s\n", server.address().c_str());
  std::fflush(stdout);

  for (;;) {
    const int signal = sigtimedwait(&signals, nullptr, &kTendEvery);
    if (signal == SIGTERM || signal == SIGINT) break;
    if (const absl::Status status = signal == SIGHUP ? server.ReloadTokens() : absl::OkStatus();
        !status.ok()) {
      spdlog::error("keeping the tokens as they were: {}", std::string(status.message()));
    }
    server.Tend();
  }
  spdlog::info("stopping");
  server.Stop();
  return 0;
}

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) try {
  // Debian's Abseil checks the order of every lock that gRPC takes, under one global lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  wayline::server::Settings settings;
  if (const std::optional<int> status = ReadSettings(argc, argv, settings)) return *status;
  wayline::server::SetUpLogging(settings.log_format, settings.log_level);
  if (!settings.backup_file.empty()) return wayline::server::RunBackup(settings);
  if (!settings.restore_file.empty()) return wayline::server::RunRestore(settings);
  return wayline::server::Serve(settings);
} catch (const std::exception& error) {
  std::fprintf(stderr, "wayline-server: %s\n", error.what());
  return 1;
}
