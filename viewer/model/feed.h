#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "viewer/model/background.h"

namespace wayline::viewer {

// Reads a blocking stream in the background until its first failure, which is the last item.
template <typename Item>
class Feed {
 public:
  using Items = std::vector<absl::StatusOr<Item>>;

  // `cancel` must make a blocked `next` return.
  Feed(Background& background, std::function<absl::StatusOr<Item>()> next,
       const std::function<void()>& cancel) {
    queue_->cancel = cancel;
    background.Spawn([&background, queue = queue_, next = std::move(next)] {
      for (bool ok = true; ok;) {
        absl::StatusOr<Item> item = next();
        ok = item.ok();
        std::unique_lock lock(queue->mutex);
        queue->room.wait(lock, [&] { return queue->closed || queue->items.size() < kMaxQueued; });
        if (queue->closed) return;
        queue->items.push_back(std::move(item));
        background.Wake();
      }
    });
  }
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  ~Feed() {
    queue_->cancel();
    const std::lock_guard lock(queue_->mutex);
    queue_->closed = true;
    queue_->room.notify_one();
  }

  Items Take() {
    const std::lock_guard lock(queue_->mutex);
    queue_->room.notify_one();
    return std::exchange(queue_->items, {});
  }

 private:
  static constexpr std::size_t kMaxQueued = 4096;

  struct Queue {
    std::function<void()> cancel;
    std::mutex mutex;
    std::condition_variable room;
    Items items;
    bool closed = false;
  };

  std::shared_ptr<Queue> queue_ = std::make_shared<Queue>();
};

}  // namespace wayline::viewer
