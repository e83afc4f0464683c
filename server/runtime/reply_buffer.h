#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>

#include "server/runtime/batch.h"

namespace wayline::server {

// Gathers a batch's encoded replies so that they share messages, and marks the last. Thread-safe.
class ReplyBuffer {
 public:
  // With no replies to wait for, it sends the last message at once.
  ReplyBuffer(std::shared_ptr<ReplySink> sink, std::size_t replies);

  ReplySink& sink() const { return *sink_; }

  // Takes this many replies, and leaves `bytes` empty.
  void Add(std::string& bytes, std::size_t replies);
  // Sends what has gathered.
  void Flush();

 private:
  const std::shared_ptr<ReplySink> sink_;
  std::mutex mutex_;
  std::size_t awaited_;
  std::string held_;
};

}  // namespace wayline::server
