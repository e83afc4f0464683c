#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "server/index/builder/build_queue.h"
#include "server/world/snapshot.h"

namespace wayline::server {

// It bounds the bookkeeping when every request brings costs of its own.
inline constexpr std::size_t kMaxProfilesTracked = 256;

// How each named map is queried and edited, and so when background work on it is worth its time.
//
// An edited map owes the CPU time of its builds, and the more it owes the longer the next one
// waits. It pays with the time that its indexes save, and with a small share of the time that
// passes. Thread-safe.
class Demand {
 public:
  explicit Demand(BuildClock::duration settle_time) : settle_time_(settle_time) {}

  void NoteNewMap(const MapSnapshot& snapshot);
  // Returns whether the ground has changed too.
  bool NoteEdit(const MapSnapshot& snapshot);
  void Forget(const std::string& map);

  // The counts of one version's queries under one key, before and after some more.
  struct Count {
    bool Passed(std::size_t step) const { return before / step != after / step; }

    std::size_t before = 0;
    std::size_t after = 0;
  };
  // Empty if the version is outdated, and so deserves no work.
  std::optional<Count> NoteQueries(const MapSnapshot& snapshot, const std::string& key,
                                   std::size_t queries, bool indexed);
  void NoteWork(const std::string& map, Lane lane, BuildClock::duration cpu_time);

  // When the map's next job in the lane may start.
  BuildClock::time_point DueTime(const std::string& map, Lane lane) const;
  // Empty if the map is gone.
  AnyContent LatestContent(const std::string& map) const;

 private:
  struct Account {
    BuildClock::duration debt = {};
    BuildClock::time_point last_worked;
  };
  struct History {
    void Pay(BuildClock::duration amount);

    WeakContent content;  // These five of the latest version.
    WeakContent ground;
    std::uint64_t uid = 0;
    std::uint64_t version = 0;
    std::unordered_map<std::string, std::size_t> queries;  // By key.
    std::optional<BuildClock::time_point> edited;
    BuildClock::time_point ground_edited;
    BuildClock::duration rhythm =
        {};  // The longest recent gap between edits, if they are frequent.
    std::array<Account, kLanes> accounts;
  };

  // Moves the map's history on to `snapshot`. Needs `mutex_` held.
  History& Advance(const MapSnapshot& snapshot);

  const BuildClock::duration settle_time_;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, History> histories_;  // By name.
  std::size_t sweep_at_ = 0;
};

}  // namespace wayline::server
