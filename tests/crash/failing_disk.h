#pragma once

#include <cstdint>

namespace wayline::server {

// Stands between SQLite and every file that it opens while this lives, and fails chosen writes,
// truncations and syncs. It skips the syncs that succeed. One at a time.
class FailingDisk {
 public:
  enum class Fault : std::uint8_t { kOnce, kUntilRepaired };

  FailingDisk();
  FailingDisk(const FailingDisk&) = delete;
  FailingDisk& operator=(const FailingDisk&) = delete;
  ~FailingDisk();

  // Lets that many operations through first. A failing write stores half of its bytes.
  static void FailAfter(int operations, Fault fault);
  // Whether anything failed since FailAfter.
  static bool Repair();
};

}  // namespace wayline::server
