// Workloads in which each query moves many units.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/bench/mesh_region.h"
#include "client/bench/workload.h"

namespace wayline::bench {

struct Teams {
  std::vector<std::string> seekers;  // One for each squad or crowd.
  int units = 0;                     // In each.
  int size_cells = 1;
  std::optional<int> radius;  // Goals lie within this of their unit. Otherwise anywhere.
  std::uint64_t seed = 0;
};

// Each fails if the region, which must outlive it, has no room for the units.

// A query is a tick of one team. Its units move as the answers say, and take a new goal on arrival.
absl::StatusOr<std::unique_ptr<Workload>> Squads(const Region& region, const Teams& teams);
absl::StatusOr<std::unique_ptr<Workload>> Crowds(const Region& region, const Teams& teams);
absl::StatusOr<std::unique_ptr<Workload>> Crowds(const MeshRegion& region, const Teams& teams);
// A few sets of starts and goals, in turn.
absl::StatusOr<std::unique_ptr<Workload>> Plans(const Region& region, const Teams& teams,
                                                std::chrono::milliseconds budget);

}  // namespace wayline::bench
