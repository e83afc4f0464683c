#include "tests/support/generated_map.h"

#include <atomic>
#include <string>
#include <vector>

namespace wayline::server {

SnapshotPtr SnapshotOf(const maps::GridMap& map) {
  static std::atomic<std::uint64_t> next_uid = 1;
  std::vector<Terrain> terrains;
  terrains.reserve(map.legend.size());
  for (const maps::Terrain& terrain : map.legend) {
    terrains.push_back({terrain.symbol, terrain.cost, terrain.blocked, terrain.name});
  }
  const std::uint64_t uid = next_uid++;
  return std::make_shared<const MapSnapshot>(MapSnapshot{
      "generated-" + std::to_string(uid), uid, 1,
      MapContent::Create(map.width, map.height, Legend::Create(terrains).value(), map.cells)
          .value()});
}

}  // namespace wayline::server
