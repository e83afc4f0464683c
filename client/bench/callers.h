#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "client/bench/measurement.h"
#include "client/bench/region.h"
#include "wayline/client.h"

namespace wayline::bench {

// Threads that edit a map on a fixed schedule. Each edit moves a one-cell obstacle, so the map's
// character stays the same however long they run.
class Editors {
 public:
  // Starts at once. `region` must outlive this.
  Editors(Client client, std::string map, const Region& region, double rate, int threads,
          std::uint64_t seed);
  ~Editors() { Stop(); }

  // Waits for the edits in progress.
  EditMeasurement Stop();

 private:
  void Edit(int editor);

  const Client client_;
  const std::string map_;
  const Region& region_;
  const double rate_;
  const Clock::time_point began_ = Clock::now();

  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  Random random_;
  std::uint64_t scheduled_ = 0;
  EditMeasurement measured_;
  std::vector<std::thread> threads_;
};

}  // namespace wayline::bench
