#pragma once

#include <grpcpp/support/server_interceptor.h>

#include <memory>
#include <mutex>
#include <set>

namespace grpc {
class Server;
}
struct grpc_call;

namespace wayline::server {

// Has gRPC's health service say SERVING for each of Wayline's services, by its full name.
void ReportServicesHealthy(grpc::Server& server);

// The calls of gRPC's own services. A health watch or a reflection stream lasts as long as its
// client likes, and a shutdown would wait for it. Thread-safe.
class BuiltInCalls {
 public:
  // For the server's builder. This must outlive the server.
  std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> MakeTracker();

  // Ends the streams as UNAVAILABLE, and any that begin later.
  void EndStreams();

 private:
  class Tracker;
  class TrackedCall;

  void Add(grpc_call* call);
  void Remove(grpc_call* call);

  std::mutex mutex_;
  std::set<grpc_call*> open_;  // Each holds a reference.
  bool ended_ = false;
};

}  // namespace wayline::server
