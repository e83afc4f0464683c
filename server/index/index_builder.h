#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "server/spaces/map_view.h"

namespace wayline::server {

class MeshView;
struct Accelerator;
struct Indexes;

struct IndexStatus {
  enum class State : std::uint8_t { kNone = 1, kBuilding, kReady, kOverBudget };

  State state = State::kNone;
  std::size_t bytes = 0;
  std::string tier;  // The best that answers, if any does.
  std::string note;  // Why no better one does.
};

// Builds and repairs indexes in the background, for the maps and profiles in use. No query waits
// for that. Thread-safe.
class IndexBuilder {
 public:
  struct Options {
    // 0 builds nothing. The default grows with the map, within the memory budget.
    std::optional<std::size_t> max_bytes_per_map;
    // The CPU time for one build on a map of up to 512² cells. A larger map gets more in
    // proportion, up to 16 times as much. By default each accelerator has its own.
    std::optional<std::chrono::milliseconds> max_cpu_time;
    // How many queries make a profile, or an edited fork, busy.
    std::size_t busy_queries = 1000;
    // How long a map must go unedited before a tier that does not follow edits is built. It waits
    // longer while its rebuilds have cost more time than they have saved.
    std::chrono::milliseconds settle_time{250};
  };

  explicit IndexBuilder(const Options& options);
  // With other accelerators for grids than the product's, which must outlive this and its maps.
  IndexBuilder(const Options& options, std::span<const Accelerator> accelerators);
  ~IndexBuilder();  // Cancels the builds in progress.

  // A map was put or loaded. Its default profile's index is kBuilding when this returns.
  void Prepare(const SnapshotPtr& snapshot);
  // A later version was published.
  void NoteEdit(const SnapshotPtr& snapshot);
  // The map was removed or unloaded, which cancels its builds.
  void Forget(const std::string& map);

  // What is ready for the view, or null. The first call for a version updates what it can from an
  // earlier one's. Called once for each group of `auto` queries, whose number tells which maps and
  // profiles are busy enough to deserve an index.
  std::shared_ptr<const Indexes> Use(const MapView& view, std::size_t queries);
  std::shared_ptr<const Indexes> Use(const MeshView& view, std::size_t queries);
  // Of the default profile.
  IndexStatus StatusOf(const SnapshotPtr& snapshot) const;

  // For tests and benchmarks: returns once no build is running or waiting.
  void WaitUntilIdle();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace wayline::server
