#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "server/agents/squads/ticks/outlook.h"
#include "server/agents/squads/unit.h"
#include "server/search/context.h"

namespace wayline::server::squads {

// A squad's distance tables, one for each kind of unit and goal.
//
// When the map or the fixed units change, tables are stale. Each tick refills the stalest few, and
// at once any that has led a unit to a dead end. So an edit costs no tick much, and traps nobody.
class Atlas {
 public:
  // The atlas during one tick.
  class Reader;

  std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    GoalTable table;
    std::uint64_t filled = 0;  // These two are ticks.
    std::uint64_t used = 0;
  };
  // The tables are for this state of the world, or are stale.
  struct World {
    std::uint64_t version = 0;
    std::uint64_t digest = 0;
    std::uint64_t held_digest = 0;

    bool operator==(const World&) const = default;
  };
  using Tables = absl::node_hash_map<Cell, Entry>;  // By goal.

  std::map<std::string, Tables> by_kind_;
  World world_;
  std::uint64_t tick_ = 0;
  std::uint64_t changed_ = 0;  // The tick on which the world last did.
  std::int64_t credit_ = 0;    // The work that refilling may still take.
  std::size_t bytes_ = 0;
};

class Atlas::Reader {
 public:
  // `context.indexes` are those of the first kind. All must outlive this.
  Reader(Atlas& atlas, UnitKinds kinds, std::uint64_t held_digest, SearchContext& context,
         Effort& effort);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  // Asks for the distances from the mover's start to its goal, which the map alone must allow.
  void Ask(Mover& mover, int kind);
  // Gives each mover that was asked about an Outlook, unless units that will not move bar its way.
  void Deliver();

  GoalTable::Tools tools() { return {queue_, effort_}; }

  // Ends the tick, and drops tables that nobody has used for longest.
  void Close();

 private:
  struct Request {
    Mover* mover;
    Entry* entry;
    Outlook outlook;
  };

  bool IsStale(const Entry& entry) const { return entry.filled < atlas_.changed_; }
  void RefillStalest();
  void Cover(const Mover& mover, GoalTable& table);
  bool IsPennedIn(const Mover& mover);

  Atlas& atlas_;
  UnitKinds kinds_;
  SearchContext& context_;
  Effort& effort_;
  BucketQueue& queue_;
  std::vector<Tables*> tables_;  // These two by kind.
  std::vector<std::optional<Tariff>> tariffs_;
  std::vector<Request> requests_;
};

}  // namespace wayline::server::squads
