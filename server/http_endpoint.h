#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/runtime/metrics.h"

struct mg_connection;
struct mg_context;

namespace wayline::server {

// Serves /metrics, /livez and /readyz over plain HTTP.
class HttpEndpoint {
 public:
  // `address` is IP:PORT. `metrics` must outlive the endpoint.
  static absl::StatusOr<std::unique_ptr<HttpEndpoint>> Start(const std::string& address,
                                                             const Metrics& metrics,
                                                             std::function<bool()> ready);
  ~HttpEndpoint();

  // The one that was bound.
  int port() const;

 private:
  HttpEndpoint(const Metrics& metrics, std::function<bool()> ready)
      : metrics_(metrics), ready_(std::move(ready)) {}

  static int Handle(mg_connection* connection);

  const Metrics& metrics_;
  const std::function<bool()> ready_;
  mg_context* server_ = nullptr;
};

}  // namespace wayline::server
