#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/world/snapshot.h"
#include "wayline/v1/watch.pb.h"

namespace wayline::server {

// A query and its result, lent for the length of a call.
struct AnsweredQuery {
  const v1::Group& group;
  const v1::Query& query;
  const v1::Result& result;
  const std::string& peer;
  const MapSnapshot* snapshot = nullptr;  // Null if none was pinned.
};

// Samples the queries that match one watcher's filters. It never waits for the watcher: past its
// quota for an interval it only counts. Thread-safe.
class QueryWatcher {
 public:
  static constexpr auto kInterval = std::chrono::milliseconds(100);

  explicit QueryWatcher(v1::WatchQueriesRequest filters);

  void Offer(const AnsweredQuery& answered);
  // What has gathered since the last call. Call it every kInterval.
  v1::WatchQueriesResponse Take();

 private:
  bool Matches(const AnsweredQuery& answered) const;

  const v1::WatchQueriesRequest filters_;
  const double records_per_interval_;
  std::atomic<std::uint64_t> matched_ = 0;
  std::atomic<std::uint64_t> stride_ = 1;  // Spreads the sample over a busy interval.
  std::atomic<bool> full_ = false;

  std::mutex mutex_;
  double quota_ = 1;
  std::size_t bytes_ = 0;
  v1::WatchQueriesResponse gathered_;
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
};

// Shows answered queries to watchers and to the slow-query log. Thread-safe.
class QueryFeed {
 public:
  struct SlowLog {
    std::chrono::nanoseconds threshold{};
    std::function<void(const std::string& json)> write;  // Null is no log. Must not block.
  };

  // Those who were listening when a batch arrived.
  class Audience {
   public:
    void Offer(const AnsweredQuery& answered) const;

   private:
    friend class QueryFeed;
    QueryFeed* feed_ = nullptr;
    std::vector<std::shared_ptr<QueryWatcher>> watchers_;
  };

  explicit QueryFeed(SlowLog slow_log) : slow_log_(std::move(slow_log)) { Publish({}); }

  // Null when nobody is, and then the feed costs a query nothing.
  std::shared_ptr<const Audience> audience() const;

  void Add(std::shared_ptr<QueryWatcher> watcher);
  void Remove(const std::shared_ptr<QueryWatcher>& watcher);

 private:
  // These two need `mutex_`.
  std::vector<std::shared_ptr<QueryWatcher>> Watchers() const;
  void Publish(std::vector<std::shared_ptr<QueryWatcher>> watchers);

  void LogIfSlow(const AnsweredQuery& answered);

  const SlowLog slow_log_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Audience> audience_;
  std::chrono::steady_clock::time_point log_second_;
  int logged_this_second_ = 0;
};

}  // namespace wayline::server
