#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/catalog/catalog.h"
#include "server/http_endpoint.h"
#include "server/rpc/gate.h"
#include "server/rpc/listener.h"
#include "server/rpc/query_feed.h"
#include "server/runtime/process_memory.h"
#include "server/settings.h"

namespace wayline::server {

// Puts the parts together, and starts and stops them in order. One thread calls its methods.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(const Settings& settings);

  const std::string& address() const { return listener_->address(); }

  // Enforces the limits that depend on time or on the whole process. Call it a few times a second.
  void Tend();
  // On failure the tokens stay as they were.
  absl::Status ReloadTokens();
  // Turns readiness off, then lets the calls in flight finish, within the shutdown timeout.
  void Stop();

 private:
  explicit Server(const Settings& settings)
      : settings_(settings),
        indexes_(settings.indexes),
        seekers_(settings.seekers),
        gate_(settings.max_streams, settings.max_unary_calls) {}

  absl::Status OpenCatalog();
  absl::Status StartEngine();
  absl::Status Listen();
  void AddReadings();

  // Each part may use those above it.
  const Settings settings_;
  std::atomic<bool> ready_ = false;
  MemoryAuditor auditor_;
  bool within_memory_ = true;
  IndexBuilder indexes_;
  SeekerTable seekers_;
  Gate gate_;
  std::unique_ptr<Catalog> catalog_;
  std::optional<QueryFeed> feed_;
  std::optional<Engine> engine_;
  std::optional<Backend> backend_;
  std::unique_ptr<HttpEndpoint> http_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace wayline::server
