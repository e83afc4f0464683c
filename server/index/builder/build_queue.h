#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "server/index/builder/any_content.h"
#include "server/spaces/profile.h"

namespace wayline::server {

using BuildClock = std::chrono::steady_clock;

// Kinds of background work, from the shortest up. Each has a thread, so that a repair never waits
// for a build, nor a new map's first tier for another map's last.
enum class Lane : std::uint8_t {
  kUpkeep,     // Repairs, and finding out what else is needed.
  kFollowing,  // Builds that an edit may overtake.
  kGround,     // Builds that an edit of the ground cancels.
  kQuiet,      // Builds that any edit cancels.
};
inline constexpr std::size_t kLanes = 4;

// The work on one map's tiers for one profile. While it waits it does not keep the map alive.
struct BuildJob {
  std::string map;
  bool fork = false;
  WeakContent content;
  std::string key;
  Profile profile;
  std::int64_t cells = 0;  // Or as many as a mesh counts for.

  Lane lane = Lane::kUpkeep;
  Lane last_lane = Lane::kUpkeep;  // Work of a later lane is not wanted.
  bool any_tier_will_do = false;   // Nothing is to be built once one answers.
  std::size_t first_tier = 0;      // Those below it have been dealt with.
  BuildClock::time_point due;
};

// The background threads and their waiting jobs. Of those that are due, the smallest map's goes
// first. Thread-safe.
class BuildQueue {
 public:
  using Run = std::function<void(const BuildJob&, const std::atomic<bool>& cancelled)>;

  // `run` is called with no lock held.
  explicit BuildQueue(Run run);
  ~BuildQueue();  // Cancels all.

  // A like job that is waiting or running takes its place.
  void Push(BuildJob job);
  // The map's waiting jobs move on to `content`, but those from lane `outdated` on are cancelled.
  void NoteEdit(const std::string& map, const AnyContent& content, Lane outdated);
  void Cancel(const std::string& map);

  bool Has(const AnyContent& content, const std::string& key) const;
  void WaitUntilIdle();

 private:
  struct Entry {
    BuildJob job;
    bool running = false;
    std::atomic<bool> cancelled = false;
  };
  struct Worker {
    std::condition_variable wake;
    BuildClock::time_point asleep_until;
    std::thread thread;
  };

  void Serve(Lane lane);
  void DropCancelled();  // Needs `mutex_` held.

  const Run run_;
  mutable std::mutex mutex_;
  std::condition_variable idle_;
  bool stopping_ = false;
  std::list<Entry> entries_;
  std::array<Worker, kLanes> workers_;
};

}  // namespace wayline::server
