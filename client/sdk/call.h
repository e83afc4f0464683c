#pragma once

#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "client/sdk/channel.h"
#include "client/sdk/retry.h"
#include "google/protobuf/message_lite.h"

namespace wayline::internal {

// One blocking RPC of any shape. Call Start, then Write and Read while they succeed, then Finish.
class Call {
 public:
  using Message = google::protobuf::MessageLite;

  // `method` is "Service/Method".
  Call(const Channel& channel, std::string_view route, std::string_view method,
       Clock::time_point deadline = Clock::time_point::max());
  // Cancels the call if it is unfinished.
  ~Call();

  // False if the call never left this process.
  bool Start();
  bool Write(const Message& message);
  bool WriteLast(const Message& message);
  bool Read(Message& message);
  // Only after Start or Read has failed, or after Cancel. A watch is `lasting`.
  absl::Status Finish(bool lasting = false);

  // Safe from any thread.
  void Cancel();

 private:
  struct Rpc;

  std::unique_ptr<Rpc> rpc_;
};

}  // namespace wayline::internal
