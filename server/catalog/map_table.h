#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/catalog/history.h"
#include "server/catalog/map_state.h"
#include "server/catalog/receipt_book.h"
#include "server/index/index_builder.h"
#include "server/storage/group_commit.h"
#include "server/world/memory_budget.h"

namespace wayline::server {

struct PendingEdit;

// A name that has a map in memory, or that a call is working on or waiting for.
class MapEntry {
 public:
  explicit MapEntry(std::string_view map_name) : name(map_name) {}

  const std::string name;
  GroupCommit<PendingEdit> edits;
  std::mutex writer;     // Held from reading the state to publishing the next.
  ReceiptBook receipts;  // Of an ephemeral map. Guarded by `writer`.

 private:
  friend class MapTable;

  // Guarded by the table's mutex.
  StatePtr state_;
  History history_;
  std::condition_variable changed_;
  std::chrono::steady_clock::time_point last_used_ = std::chrono::steady_clock::now();
  int holders_ = 0;
  MemoryCharge charge_{MemoryUse::kMaps};  // For all but the body, whose parts charge themselves.
};

// What is in memory. Its one mutex is never held across the store, a search or an edit, so nobody
// waits for it long. Thread-safe.
class MapTable {
 public:
  using Clock = std::chrono::steady_clock;

  struct Release {
    MapTable* table = nullptr;
    bool counts_as_use = true;
    void operator()(MapEntry* entry) const;
  };
  // While an entry is held, its map is not unloaded and its lease does not end.
  using Hold = std::unique_ptr<MapEntry, Release>;

  MapTable(IndexBuilder& indexes, const CatalogOptions& options)
      : indexes_(indexes), options_(options) {}

  // Makes an empty entry if there is none.
  Hold Use(std::string_view name);
  // Null if there is none. Does not count as use.
  Hold Find(std::string_view name);
  SnapshotPtr Peek(std::string_view name);

  StatePtr StateOf(const MapEntry& entry) const;
  // The caller holds `entry.writer`. Does nothing if that is the entry's state already.
  void Publish(MapEntry& entry, const Progress& progress);

  // Asks `done` now and after each change of the entry, until it agrees. It runs under the table's
  // mutex. kDeadlineExceeded at the deadline, and kUnavailable after Stop.
  absl::Status Await(MapEntry& entry, Clock::time_point deadline,
                     absl::FunctionRef<bool(const StatePtr&, const History&)> done);
  void Stop();

  // Unloads idle durable maps, and then forgets histories, until memory is under its cap.
  // kResourceExhausted if it stays over.
  absl::Status MakeRoom();
  void EndLeases();

  std::vector<std::string> Names() const;
  // Up to `limit`, in order of name.
  std::vector<StatePtr> StatesAfter(std::string_view name, std::size_t limit,
                                    bool ephemeral_only) const;
  // Fills in what the table knows.
  CatalogStats Stats() const;

 private:
  using Entries = std::map<std::string_view, std::unique_ptr<MapEntry>>;

  // These need the mutex. The old state should be destroyed after its release.
  StatePtr Exchange(MapEntry& entry, StatePtr state);
  MapEntry* LeastRecentlyUsedIdle() const;
  bool ForgetLargestHistory();

  IndexBuilder& indexes_;
  const CatalogOptions& options_;

  mutable std::mutex mutex_;
  Entries entries_;
  CatalogStats stats_;
  bool stopped_ = false;
};

}  // namespace wayline::server
