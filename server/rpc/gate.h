#pragma once

#include <grpcpp/support/status.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace grpc {
class ServerContext;
}

namespace wayline::server {

class Tokens;

enum class Access : std::uint8_t {
  kRead,
  kWrite,
  kCreate,  // A write that takes much memory, refused while the server has none to spare.
};

// Each call holds a thread, so each kind has a cap.
enum class CallKind : std::uint8_t {
  kStream,
  kUnary,
  kStatus,  // Unary, with places of its own, so that an overloaded server can say so.
};

// Decides which calls may run. Thread-safe.
class Gate {
 public:
  using Body = absl::FunctionRef<absl::Status()>;

  Gate(int max_streams, int max_unary_calls)
      : max_streams_(max_streams), max_unary_calls_(max_unary_calls) {}

  // The most calls that it lets run at once.
  int max_calls() const { return max_streams_ + max_unary_calls_ + kSpareStatusCalls; }

  // Runs `body` if the token allows the access and there is room for a call of this kind. If that
  // runs out of memory or threads, only this call fails.
  grpc::Status Admit(const grpc::ServerContext& call, Access access, CallKind kind, Body body);
  absl::Status Authorize(const grpc::ServerContext& call, Access access) const;

  // Runs a Read or Write that only the client can hold up. If that takes too long, CancelStalled
  // cancels the call, and `transfer` returns false.
  bool Transfer(grpc::ServerContext& call, absl::FunctionRef<bool()> transfer);
  void CancelStalled(std::chrono::milliseconds longest);

  // Runs `body`. If the gate closes meanwhile it calls `on_close`, which must not call the gate.
  void WhileWatchingForClose(absl::FunctionRef<void()> on_close, absl::FunctionRef<void()> body);
  // From now on calls are refused with kUnavailable, and streams should end.
  void Close();
  bool closed() const { return closed_; }

  // Null lets everybody in.
  void set_tokens(std::shared_ptr<const Tokens> tokens);
  // Those in progress, streams included. A stop closes every connection soon after this is 0.
  int calls() const { return calls_; }
  int streams() const { return streams_; }
  std::uint64_t unauthorized_calls() const { return unauthorized_calls_; }

 private:
  static constexpr int kSpareStatusCalls = 64;

  absl::Status RunStream(Body body);
  absl::Status RunStatus(const std::string& peer, Body body);
  absl::Status RunUnary(const std::string& peer, Body body);

  const int max_streams_;
  const int max_unary_calls_;
  std::atomic<int> calls_ = 0;
  std::atomic<int> streams_ = 0;
  std::atomic<int> status_calls_ = 0;
  std::atomic<bool> closed_ = false;
  mutable std::atomic<std::uint64_t> unauthorized_calls_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const Tokens> tokens_;
  int unary_calls_ = 0;
  std::map<std::string, int> unary_calls_by_peer_;
  std::list<std::pair<grpc::ServerContext*, std::chrono::steady_clock::time_point>> transfers_;
  std::list<absl::FunctionRef<void()>> on_close_;
};

// What a call gets once the gate has closed.
absl::Status ShuttingDown();

}  // namespace wayline::server
