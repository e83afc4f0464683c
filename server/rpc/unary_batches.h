#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/functional/function_ref.h"
#include "server/runtime/engine.h"

namespace wayline::server {

class Call;

// Runs batches for calls that wait for all their replies. The calls of one connection share a lane,
// so a flood of them has the share of the workers that one stream has. Thread-safe.
class UnaryBatches {
 public:
  explicit UnaryBatches(Engine& engine) : engine_(engine) {}

  // `on_reply` is called by several workers at once. Returns after the last reply, which comes
  // early if the call is cancelled.
  void Run(Call& call, Batch batch, absl::FunctionRef<void(Reply&)> on_reply);

 private:
  struct SharedLane {
    std::shared_ptr<Scheduler::Lane> lane = std::make_shared<Scheduler::Lane>();
    int calls = 0;
  };

  Engine& engine_;
  std::mutex mutex_;
  std::map<std::string, SharedLane> lanes_;  // By peer.
};

}  // namespace wayline::server
