#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "server/search/budget.h"

namespace wayline::server::squads {

// The work of one query: counted, paced by its Budget, and perhaps ended by a deadline. Once it has
// stopped, distances and searches give no usable answer, so callers look before they conclude.
class Effort {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Effort(Budget& budget, std::optional<Clock::time_point> deadline = {})
      : budget_(budget),
        deadline_(deadline),
        began_(deadline ? Clock::now() : Clock::time_point()) {}

  // A unit is about one expansion of a search. On false the caller must stop.
  bool Spend(std::int64_t units = 1) {
    spent_ += units;
    if (spent_ >= next_look_) Look();
    return !stopped_;
  }
  // Counts one node of a search over several units against the budget's expansions.
  bool Expand() {
    if (!budget_.Expand()) stopped_ = true;
    return !stopped_;
  }
  // Claims memory for the rest of the query.
  bool Reserve(std::size_t bytes) {
    if (!budget_.Reserve(bytes)) stopped_ = true;
    return !stopped_;
  }

  // How much more work the deadline allows at the pace so far, up to `most`.
  std::int64_t Affordable(std::int64_t most) const {
    if (!deadline_) return most;
    const Clock::time_point now = Clock::now();
    const double times =
        static_cast<double>((*deadline_ - now).count()) / ((now - began_).count() + 1);
    return std::clamp<double>(times * spent_, 0, most);
  }

  std::int64_t spent() const { return spent_; }
  bool stopped() const { return stopped_; }
  Budget& budget() { return budget_; }

 private:
  static constexpr std::int64_t kLookEvery = 1024;

  void Look() {
    if (!budget_.Work(kLookEvery) || (deadline_ && Clock::now() >= *deadline_)) stopped_ = true;
    next_look_ = spent_ + kLookEvery;
  }

  Budget& budget_;
  std::optional<Clock::time_point> deadline_;
  Clock::time_point began_;
  std::int64_t spent_ = 0;
  std::int64_t next_look_ = kLookEvery;
  bool stopped_ = false;
};

// Claims memory for something that grows, and hands it on to the query's next claim when it ends.
class Booking {
 public:
  explicit Booking(Effort& effort) : effort_(effort) {}
  Booking(const Booking&) = delete;
  Booking& operator=(const Booking&) = delete;
  ~Booking() { effort_.budget().Reuse(booked_); }

  // On false the caller must stop.
  bool Cover(std::size_t bytes) {
    if (bytes <= booked_) return true;
    const std::size_t more = bytes + bytes / 4 - booked_;
    booked_ += more;
    return effort_.Reserve(more);
  }

 private:
  Effort& effort_;
  std::size_t booked_ = 0;
};

}  // namespace wayline::server::squads
