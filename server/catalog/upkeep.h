#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "server/catalog/loader.h"
#include "server/catalog/map_table.h"
#include "server/storage/store.h"

namespace wayline::server {

// The catalog's background work, on two threads so that leases end while the store hangs.
class Upkeep {
 public:
  Upkeep(Store& store, MapTable& table, Loader& loader);
  ~Upkeep();

  // Has the map refreshed soon if it is in memory or awaited. With no name, all of them.
  void NoteNews(std::optional<std::string> name);
  // Likewise, and waits for that. The wait is bounded, unlike one for a silent database.
  void AwaitRefresh(const std::string& name, std::chrono::milliseconds longest);

 private:
  void TendLeases();
  void TendStore();
  void LookForDamage();
  // Returns the names to try again.
  std::set<std::string> Refresh(std::set<std::string> names);
  void LogAvailability();
  // False once it is time to stop.
  bool Sleep(std::chrono::milliseconds duration, bool until_news = false);

  Store& store_;
  MapTable& table_;
  Loader& loader_;
  bool was_available_ = true;

  std::mutex mutex_;
  std::condition_variable woken_;
  std::set<std::string> news_;
  std::uint64_t rounds_begun_ = 0;  // Each round refreshes all the news so far.
  std::uint64_t rounds_ended_ = 0;
  std::condition_variable round_ended_;
  bool stopping_ = false;

  std::thread leases_;
  std::thread store_work_;
};

}  // namespace wayline::server
