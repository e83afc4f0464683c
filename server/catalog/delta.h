#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/storage/change.h"

namespace wayline::server {

// The terrain that a rectangle within one tile now shows, row by row.
struct Patch {
  FloorRect rect;
  std::vector<TerrainId> cells;
};

// What one version changed.
struct Delta {
  static constexpr std::size_t kAllocationBytes = 32;

  void Add(Patch patch) {
    bytes += sizeof(Patch) + kAllocationBytes + patch.cells.size();
    patches.push_back(std::move(patch));
  }
  void Add(PlacedLink link) {
    bytes += sizeof(PlacedLink) + link.name.size() + link.kind.size();
    placed_links.push_back(std::move(link));
  }
  void Add(RemoveLink removal) {
    bytes += sizeof(std::string) + removal.name.size();
    removed_links.push_back(std::move(removal.name));
  }
  void Add(MeshLink link) {
    bytes += sizeof(MeshLink) + link.heap_bytes();
    placed_mesh_links.push_back(std::move(link));
  }
  void Add(MeshObstacle obstacle) {
    bytes += sizeof(MeshObstacle) + obstacle.name.size();
    placed_mesh_obstacles.push_back(std::move(obstacle));
  }
  void Add(RemoveObstacle removal) {
    bytes += sizeof(std::string) + removal.name.size();
    removed_mesh_obstacles.push_back(std::move(removal.name));
  }

  std::uint64_t version = 0;
  std::uint64_t digest = 0;
  std::uint64_t digest_before = 0;  // Of the version that it applies to.
  std::vector<Patch> patches;
  std::vector<PlacedLink> placed_links;  // New or altered. No name is in both lists.
  std::vector<std::string> removed_links;
  // A mesh has these in place of `patches` and `placed_links`.
  std::vector<MeshObstacle> placed_mesh_obstacles;
  std::vector<std::string> removed_mesh_obstacles;
  std::vector<MeshLink> placed_mesh_links;
  std::size_t bytes = sizeof(Delta) + 2 * kAllocationBytes;
};
using DeltaPtr = std::shared_ptr<const Delta>;

}  // namespace wayline::server
