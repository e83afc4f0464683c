#pragma once

#include <memory>
#include <string>
#include <thread>

#include "client/sdk/channel.h"
#include "wayline/pending_batch.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::internal {

// The one thread that drives a client's batch streams, one stream for each routing key in use.
// Encoding, decoding and callbacks all happen on it, so Submit costs its caller next to nothing.
class NetworkThread {
 public:
  explicit NetworkThread(const Channel& channel);
  // Ends every unfinished batch as cancelled.
  ~NetworkThread();

  // Thread-safe.
  PendingBatch Submit(const std::string& route, v1::Batch batch, ResultsCallback on_done);

 private:
  class Loop;

  std::shared_ptr<Loop> loop_;
  std::thread thread_;
};

}  // namespace wayline::internal
