#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/rpc/backend.h"
#include "server/rpc/services.h"

namespace grpc {
class Server;
}

namespace wayline::server {

// The gRPC server, with all of Wayline's services, health and reflection.
class Listener {
 public:
  struct Options {
    std::string address;  // HOST:PORT or unix:PATH.
    // In PEM. With a certificate and key it speaks TLS; with a client CA, mutual TLS.
    std::string certificate;
    std::string private_key;
    std::string client_ca;
    int max_threads = 0;  // One serves each call in progress.
    std::size_t max_buffer_bytes = 0;
  };

  // `backend` must outlive the listener.
  static absl::StatusOr<std::unique_ptr<Listener>> Start(const Backend& backend,
                                                         const Options& options, ServerFacts facts);
  ~Listener();

  // With the port that was bound.
  const std::string& address() const { return address_; }
  void ReportUnhealthy();
  // Returns when every call has ended. Those still running after `patience` are cancelled.
  void Stop(std::chrono::milliseconds patience);

 private:
  explicit Listener(const Gate& gate);

  const Gate& gate_;
  std::string address_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

// Whether only this machine can reach HOST:PORT or unix:PATH. Fails if it is neither.
absl::StatusOr<bool> IsLocalAddress(const std::string& address);

}  // namespace wayline::server
