#include "server/runtime/reply_buffer.h"

#include <utility>

namespace wayline::server {

ReplyBuffer::ReplyBuffer(std::shared_ptr<ReplySink> sink, std::size_t replies)
    : sink_(std::move(sink)), awaited_(replies) {
  if (awaited_ == 0) sink_->Send({}, /*last=*/true);
}

void ReplyBuffer::Add(std::string& bytes, std::size_t replies) {
  constexpr std::size_t kSendAtBytes = 64 << 10;
  const std::lock_guard lock(mutex_);
  awaited_ -= replies;
  if (bytes.size() >= kSendAtBytes) {  // Enough for a message, and too much to copy.
    if (!held_.empty()) sink_->Send(std::exchange(held_, {}), /*last=*/false);
    held_.swap(bytes);
  } else {
    held_ += bytes;
    bytes.clear();
  }
  if (awaited_ == 0 || held_.size() >= kSendAtBytes) {
    sink_->Send(std::exchange(held_, {}), /*last=*/awaited_ == 0);
  }
}

void ReplyBuffer::Flush() {
  const std::lock_guard lock(mutex_);
  if (!held_.empty()) sink_->Send(std::exchange(held_, {}), /*last=*/false);
}

}  // namespace wayline::server
