// All waiting happens here. The rest of the model belongs to one thread, which polls Jobs and Feeds
// once a frame, so it needs no locks and never blocks.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace wayline::viewer {

// Owns the threads of work whose caller may be gone before it ends. The destructor waits for them.
class Background {
 public:
  // `wake` is called, from any thread, when there is something new to poll.
  explicit Background(std::function<void()> wake = [] {}) : wake_(std::move(wake)) {}

  // Runs and destroys `work` on a thread of its own.
  void Spawn(std::function<void()> work);
  void Wake() const { wake_(); }
  // Whether all work ended in time.
  bool WaitFor(std::chrono::milliseconds timeout) const;

 private:
  std::function<void()> wake_;
  std::vector<std::future<void>> threads_;
};

// One blocking call. Its closure must own all that it uses: the Job can be dropped at any time.
template <typename T>
class Job {
 public:
  // Forgets any earlier call.
  template <typename Work>
  void Start(Background& background, Work work) {
    slot_ = std::make_shared<Slot>();
    background.Spawn([slot = slot_, work = std::move(work)]() mutable {
      slot->value.emplace(work());
      slot->done = true;
    });
  }

  // Forgets the call, for a result whose destructor may block.
  void Discard(Background& background) {
    if (slot_) background.Spawn([slot = std::move(slot_)] {});
  }

  // Started and not yet taken.
  bool running() const { return slot_ != nullptr; }

  // The result, once.
  std::optional<T> Take() {
    if (!slot_ || !slot_->done) return std::nullopt;
    return std::move(std::exchange(slot_, nullptr)->value);
  }

 private:
  struct Slot {
    std::optional<T> value;
    std::atomic<bool> done = false;
  };

  std::shared_ptr<Slot> slot_;
};

}  // namespace wayline::viewer
