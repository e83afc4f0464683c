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
template <class Request, class Response>
class ServerSplitStreamer;
template <class Request, class Response>
class ServerUnaryStreamer;
}  // namespace grpc

namespace wayline::server {

class Tokens;

enum class Access : std::uint8_t {
  kRead,
  kWrite,
  kCreate,  // A write that takes much memory, refused while the server is past its cap.
};

// Decides which calls may run. Every service method is one call of Unary, ServerStream or Stream.
// They use gRPC's "streamed" methods, so that nothing of a stranger's request is read or parsed.
// Thread-safe.
class Gate {
 public:
  using Body = absl::FunctionRef<absl::Status()>;

  explicit Gate(int max_streams) : max_streams_(max_streams) {}

  // Calls `answer(request, response)` if the token allows the access and the request has no
  // unknown fields.
  template <typename Request, typename Response, typename Answer>
  grpc::Status Unary(grpc::ServerContext& call, Access access,
                     grpc::ServerUnaryStreamer<Request, Response>& exchange, Answer answer,
                     bool check_fields = true) {
    return Run(call, access, [&] {
      Request request;
      Response response;
      absl::Status status = Receive(
          call, [&] { return exchange.Read(&request); }, request, check_fields);
      if (status.ok()) status = answer(request, response);
      if (status.ok()) Transfer(call, [&] { return exchange.Write(response); });
      return status;
    });
  }

  // Likewise with `answer(request)`, and counts the call against the cap on streams.
  template <typename Request, typename Response, typename Answer>
  grpc::Status ServerStream(grpc::ServerContext& call, Access access,
                            grpc::ServerSplitStreamer<Request, Response>& stream, Answer answer) {
    return Stream(call, access, [&] {
      Request request;
      const absl::Status status = Receive(
          call, [&] { return stream.Read(&request); }, request, /*check_fields=*/true);
      return status.ok() ? answer(request) : status;
    });
  }

  // For a client that streams its requests, which `body` must read and check itself.
  grpc::Status Stream(const grpc::ServerContext& call, Access access, Body body);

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
  // Those in progress, streams included. A stop closes every connection soon after this is 0.
  int calls() const { return calls_; }
  int streams() const { return streams_; }
  std::uint64_t unauthorized_calls() const { return unauthorized_calls_; }

 private:
  grpc::Status Run(const grpc::ServerContext& call, Access access, Body body) const;
  absl::Status Receive(grpc::ServerContext& call, absl::FunctionRef<bool()> read,
                       const google::protobuf::Message& request, bool check_fields);

  const int max_streams_;
  mutable std::atomic<int> calls_ = 0;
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
