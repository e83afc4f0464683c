#pragma once

#include <grpcpp/support/status.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace google::protobuf {
class Message;
}
namespace grpc {
class ServerContext;
}

namespace wayline::server {

class Tokens;

enum class Access : std::uint8_t {
  kRead,
  kWrite,
  kCreate,  // A write that takes much memory, refused while the server is past its cap.
};

// Decides which calls may run. Every service method is one call of Unary or Stream. Thread-safe.
class Gate {
 public:
  using Body = absl::FunctionRef<absl::Status()>;

  explicit Gate(int max_streams) : max_streams_(max_streams) {}

  // Runs `body` if the token allows the access and the request has no unknown fields.
  grpc::Status Unary(const grpc::ServerContext& call, Access access,
                     const google::protobuf::Message& request, Body body) const;
  // Likewise, and counts the call against the cap on streams. `request` is null if the client
  // streams its requests, which `body` must then check itself.
  grpc::Status Stream(const grpc::ServerContext& call, Access access,
                      const google::protobuf::Message* request, Body body);

  // Runs a Read or Write that only the client can hold up. If that takes too long, CancelStalled
  // cancels the call, and `transfer` returns false.
  bool Transfer(grpc::ServerContext& call, absl::FunctionRef<bool()> transfer);
  void CancelStalled(std::chrono::milliseconds longest);

  // A long stream asks again now and then, so that withdrawing its token ends it.
  absl::Status Authorize(const grpc::ServerContext& call, Access access) const;
  // kResourceExhausted while the server is past its memory cap.
  absl::Status CheckMemory() const;

  // Null lets everybody in.
  void set_tokens(std::shared_ptr<const Tokens> tokens);
  void set_short_of_memory(bool is_short) { short_of_memory_ = is_short; }
  // From now on calls are refused with kUnavailable, and streams should end.
  void Close() { closed_ = true; }
  bool closed() const { return closed_; }
  int streams() const { return streams_; }
  std::uint64_t unauthorized_calls() const { return unauthorized_calls_; }

 private:
  absl::Status Admit(const grpc::ServerContext& call, Access access,
                     const google::protobuf::Message* request) const;

  const int max_streams_;
  std::atomic<int> streams_ = 0;
  std::atomic<bool> closed_ = false;
  std::atomic<bool> short_of_memory_ = false;
  mutable std::atomic<std::uint64_t> unauthorized_calls_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const Tokens> tokens_;
  std::list<std::pair<grpc::ServerContext*, std::chrono::steady_clock::time_point>> transfers_;
};

// What a call gets once the gate has closed.
absl::Status ShuttingDown();

}  // namespace wayline::server
