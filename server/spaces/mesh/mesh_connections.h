#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "server/spaces/mesh/mesh_view.h"

namespace wayline::server {

// What leads where on one content, for the terrains and the kinds of link that a profile allows.
class MeshConnections : public Derived {
 public:
  using Region = std::uint32_t;

  // It asks the view only where the unit can stand.
  explicit MeshConnections(const MeshView& view);

  const std::vector<MeshHop>& hops() const { return hops_; }
  Region RegionOf(PolygonId polygon) const { return regions_[polygon]; }

  bool Leads(Region from, Region to) const;
  // Adds all the regions that `from` leads to, itself included.
  void Spread(Region from, absl::flat_hash_set<Region>& reached) const;

  std::size_t bytes() const override;

 private:
  using Passage = std::pair<Region, Region>;

  // Stops early, and returns true, once it has reached `goal`.
  bool SpreadTo(Region from, Region goal, absl::flat_hash_set<Region>& reached) const;

  MeshLinks links_;  // Which the hops point into.
  std::vector<MeshHop> hops_;
  std::vector<Region> regions_;    // By polygon.
  std::vector<Passage> passages_;  // By hops from one region to another. Sorted.
};

}  // namespace wayline::server
