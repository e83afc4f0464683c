#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "server/agents/swarms/colony.h"
#include "server/search/seeker_state.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

// A seeker's id is scoped to a map's name; its state, to that map's uid.
struct SeekerKey {
  std::string map;
  std::string id;

  bool operator<(const SeekerKey& other) const {
    return std::tie(map, id) < std::tie(other.map, other.id);
  }
};

struct SeekerInfo {
  std::string id;
  std::vector<std::string_view> methods;
  std::uint64_t queries = 0;
  std::size_t bytes = 0;
  std::chrono::steady_clock::duration idle{};
};

// Keeps each seeker's state, and has its queries take turns. Past a limit, the least recently used
// state is dropped. Thread-safe.
class SeekerTable {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  struct Options {
    std::size_t max_seekers = 100'000;
    std::size_t max_bytes = std::size_t{1} << 30;
    std::chrono::seconds idle_expiry = std::chrono::minutes(5);
  };

  // Only the query whose turn it is may change `memory`, and it holds `in_use` meanwhile.
  struct State {
    std::uint64_t map_uid = 0;
    std::mutex in_use;
    SeekerMemory memory;
  };

  explicit SeekerTable(const Options& options) : options_(options) {}

  struct Waiter {
    const void* owner = nullptr;
    // Called once, with no lock held: when the turn comes, or with false after LeaveLine.
    std::function<void(bool has_turn)> on_done;
  };

  // True if the turn is the caller's at once; otherwise `waiter` joins the seeker's line. Every
  // turn must be ended by EndTurn.
  bool JoinLine(const SeekerKey& key, Waiter waiter);
  // Takes all of the owner's waiters out of the line.
  void LeaveLine(const SeekerKey& key, const void* owner);
  // In a turn: the seeker's state, new if it has none for this uid.
  std::shared_ptr<State> Use(const SeekerKey& key, std::uint64_t map_uid, TimePoint now);
  // In a turn: a copy of it, which leaves the seeker untouched.
  SeekerMemory Copy(const SeekerKey& key, std::uint64_t map_uid) const;
  // `used` is what Use gave, or null if it was not called.
  void EndTurn(const SeekerKey& key, const State* used);

  // A colony is kept as a seeker's state is, but takes no turns. Call Recount when it has grown.
  std::shared_ptr<Colony> UseColony(const SeekerKey& key, std::uint64_t map_uid, TimePoint now);
  void Recount(const SeekerKey& key, const Colony& colony);
  // Null if there is none. This is no use of it.
  std::shared_ptr<Colony> FindColony(const SeekerKey& key, std::uint64_t map_uid) const;

  // Up to `limit` of the map's seekers whose ids come after `after_id`.
  std::vector<SeekerInfo> List(const std::string& map, const std::string& after_id,
                               std::size_t limit, TimePoint now) const;
  // Waits for a query that is using the state.
  std::optional<std::pair<SeekerInfo, SeekerReport>> Inspect(const SeekerKey& key, TimePoint now,
                                                             const Floors& floors = {1, 1}) const;

  // These return how many states they dropped.
  std::size_t Release(const SeekerKey& key);
  std::size_t ReleaseMap(const std::string& map);
  std::size_t ReleaseUid(std::uint64_t map_uid);
  std::size_t ExpireIdle(TimePoint now);

  std::size_t size() const;
  std::size_t bytes() const;

 private:
  struct Entry {
    bool turn_taken = false;
    std::list<Waiter> line;
    // The rest has meaning while there is a state.
    std::shared_ptr<State> state;
    std::shared_ptr<Colony> colony;
    std::vector<std::string_view> methods;
    std::uint64_t queries = 0;
    std::size_t bytes = 0;
    std::size_t colony_bytes = 0;  // Part of `bytes`.
    TimePoint last_used;
    std::list<const SeekerKey*>::iterator place;
  };
  using Entries = std::map<SeekerKey, Entry>;

  static SeekerInfo InfoOf(const Entries::value_type& seeker, TimePoint now);
  // The rest need `mutex_`.
  // Counts a query, and gives the entry a state for this uid if it has none.
  Entry& Touch(const SeekerKey& key, std::uint64_t map_uid, TimePoint now);
  // Sets an entry's size. Past a limit that drops states, perhaps this one.
  void Charge(Entry& entry, std::size_t bytes);
  // Also erases the entry unless its turn is taken.
  bool DropState(Entries::iterator seeker);

  const Options options_;
  mutable std::mutex mutex_;
  Entries entries_;
  std::list<const SeekerKey*> by_use_;        // Those with a state, least recently used first.
  MemoryCharge charge_{MemoryUse::kSeekers};  // The sum of the entries' bytes.
};

}  // namespace wayline::server
