#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "server/spaces/map_view.h"

namespace wayline::server {

// The preprocessed structures that are ready for one view.
struct Indexes;

struct IndexStatus {
  enum class State : std::uint8_t { kNone = 1, kBuilding, kReady, kOverBudget };

  State state = State::kNone;
  std::size_t bytes = 0;
};

// Builds indexes on a low-priority thread, for the maps and profiles in use. No query waits for a
// build. Thread-safe.
class IndexBuilder {
 public:
  struct Options {
    std::size_t max_bytes_per_map = std::size_t{128} << 20;  // 0 builds nothing.
    // The CPU time for one build on a map of up to 512² cells. A larger map gets more in
    // proportion, up to 16 times as much.
    std::chrono::milliseconds max_cpu_time{1800};
    // How many queries on one version make a profile, or an edited fork, busy.
    std::size_t busy_queries = 1000;
    // How long a map must go unedited before a build. It waits longer while its rebuilds have cost
    // more time than they have saved.
    std::chrono::milliseconds settle_time{250};
  };

  explicit IndexBuilder(const Options& options);
  ~IndexBuilder();  // Cancels the build in progress.

  // A map was put or loaded. Its default profile's index is kBuilding when this returns.
  void Prepare(const SnapshotPtr& snapshot);
  // A later version was published, which outdates any build for the earlier ones.
  void NoteEdit(const SnapshotPtr& snapshot);
  // What is ready for the view, or null. Called once for each group of `auto` queries, whose
  // number tells which maps and profiles are busy enough to deserve an index.
  std::shared_ptr<const Indexes> Use(const MapView& view, std::size_t queries);
  // Of the default profile.
  IndexStatus StatusOf(const SnapshotPtr& snapshot) const;

  // For tests and benchmarks: returns once no build is running or waiting.
  void WaitUntilIdle();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace wayline::server
