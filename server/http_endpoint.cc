#include "server/http_endpoint.h"

#include <civetweb.h>
#include <fmt/core.h>
#include <prometheus/collectable.h>
#include <prometheus/text_serializer.h>

#include <array>

namespace wayline::server {
namespace {

int Respond(mg_connection* connection, int code, std::string_view body) {
  const bool head_only =
      std::string_view(mg_get_request_info(connection)->request_method) == "HEAD";
  const std::string response = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
      "Content-Length: {}\r\nConnection: close\r\n\r\n{}",
      code, mg_get_response_code_text(connection, code), body.size(), head_only ? "" : body);
  mg_write(connection, response.data(), response.size());
  return code;
}

}  // namespace

absl::StatusOr<std::unique_ptr<HttpEndpoint>> HttpEndpoint::Start(const std::string& address,
                                                                  const Metrics& metrics,
                                                                  std::function<bool()> ready) {
  std::unique_ptr<HttpEndpoint> endpoint(new HttpEndpoint(metrics, std::move(ready)));
  std::array<const char*, 7> options = {"listening_ports",
                                        address.c_str(),  //
                                        "num_threads",
                                        "4",  //
                                        "request_timeout_ms",
                                        "2000",
                                        nullptr};
  mg_callbacks callbacks = {};
  callbacks.begin_request = Handle;
  // A bare port would listen on every interface.
  if (address.find(':') != std::string::npos) {
    endpoint->server_ = mg_start(&callbacks, endpoint.get(), options.data());
  }
  if (endpoint->server_ == nullptr) {
    return absl::UnavailableError(fmt::format(
        "cannot serve HTTP on '{}': it is taken, or is not an IP:PORT of this machine", address));
  }
  return endpoint;
}

HttpEndpoint::~HttpEndpoint() {
  if (server_ != nullptr) mg_stop(server_);
}

int HttpEndpoint::port() const {
  mg_server_port bound = {};
  mg_get_server_ports(server_, 1, &bound);
  return bound.port;
}

int HttpEndpoint::Handle(mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const auto& self = *static_cast<const HttpEndpoint*>(request.user_data);
  const std::string_view path = request.local_uri != nullptr ? request.local_uri : "";
  if (path == "/livez") return Respond(connection, 200, "live\n");
  if (path == "/readyz") {
    return self.ready_() ? Respond(connection, 200, "ready\n")
                         : Respond(connection, 503, "not ready\n");
  }
  if (path == "/metrics") {
    return Respond(connection, 200,
                   prometheus::TextSerializer().Serialize(self.metrics_.collectable()->Collect()));
  }
  return Respond(connection, 404, "this server has /metrics, /livez and /readyz\n");
}

}  // namespace wayline::server
