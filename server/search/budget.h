#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "absl/status/status.h"

namespace wayline::server {

// Whoever runs a search, consulted now and then while it runs.
class Pacer {
 public:
  virtual ~Pacer() = default;
  // An error ends the search: it was cancelled or is out of time. May block, to let quicker work
  // go first, so no lock may be held.
  virtual absl::Status Poll() = 0;
  // Sets memory aside until the query has been answered. May block likewise.
  virtual absl::Status Reserve(std::size_t /*bytes*/) { return absl::OkStatus(); }
};

// Bounds the work of one query. Every loop that can run long must call it.
class Budget {
 public:
  // `max_expansions` 0 and a null `pacer` are no limit.
  explicit Budget(std::uint64_t max_expansions = 0, Pacer* pacer = nullptr)
      : max_expansions_(max_expansions == 0 ? std::numeric_limits<std::uint64_t>::max()
                                            : max_expansions),
        pacer_(pacer) {}

  // Counts one expansion. On false it was not counted, and the search must stop.
  [[nodiscard]] bool Expand() {
    if (expanded_ == max_expansions_) {
      spent_ = true;
      return false;
    }
    if (!Work()) return false;
    ++expanded_;
    return true;
  }

  // Notes other work, in units of about one expansion. On false the caller must stop.
  [[nodiscard]] bool Work(std::int64_t units = 1) { return (until_poll_ -= units) > 0 || Poll(); }

  // Call before allocating anything large that is not workspace scratch, such as the answer. It
  // waits its turn for that much of the memory budget, which is then the query's until its answer
  // is encoded. No lock may be held. On false the caller must stop, and interruption() says why.
  [[nodiscard]] bool Reserve(std::size_t bytes) {
    const std::size_t more = bytes - std::min(bytes, reusable_);
    reusable_ -= bytes - more;
    reserved_ += bytes;
    if (more > 0 && pacer_ != nullptr && interruption_.ok()) interruption_ = pacer_->Reserve(more);
    if (!interruption_.ok()) until_poll_ = 0;
    return interruption_.ok();
  }

  // How much Reserve has been asked for.
  std::size_t reserved() const { return reserved_; }
  // Says that so much of it is being freed, so that the next calls of Reserve take that first.
  void Reuse(std::size_t bytes) { reusable_ += bytes; }

  std::uint64_t expanded() const { return expanded_; }
  // Whether Expand refused because `max_expansions` had run out.
  bool spent() const { return spent_; }
  // Whether the work has been more than a quick query's.
  bool polled() const { return polled_; }
  // Not OK once the pacer has ended the search. The query's result is then this error.
  const absl::Status& interruption() const { return interruption_; }

 private:
  static constexpr std::int64_t kPollEvery = 1024;

  bool Poll() {
    polled_ = true;
    if (pacer_ != nullptr && interruption_.ok()) interruption_ = pacer_->Poll();
    until_poll_ = interruption_.ok() ? kPollEvery : 0;
    return interruption_.ok();
  }

  std::uint64_t expanded_ = 0;
  std::uint64_t max_expansions_;
  std::int64_t until_poll_ = kPollEvery;
  std::size_t reserved_ = 0;
  std::size_t reusable_ = 0;
  bool spent_ = false;
  bool polled_ = false;
  Pacer* pacer_;
  absl::Status interruption_;
};

}  // namespace wayline::server
