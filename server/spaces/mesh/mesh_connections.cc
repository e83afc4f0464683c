#include "server/spaces/mesh/mesh_connections.h"

#include <algorithm>
#include <string_view>

#include "server/spaces/disjoint_sets.h"

namespace wayline::server {
namespace {

std::vector<MeshConnections::Region> RegionsOfPolygons(const MeshView& view) {
  const WalkableMesh& mesh = view.mesh();
  DisjointSets regions;
  regions.Add(mesh.polygon_limit());
  for (PolygonId id = 0; id < mesh.polygon_limit(); ++id) {
    if (!view.IsOpen(id)) continue;
    for (const MeshCorner& corner : mesh[id].corners) {
      if (view.Across(corner) < id) regions.Unite(corner.across, id);
    }
  }
  return std::move(regions).Roots();
}

std::vector<MeshHop> HopsOfLinks(const MeshView& view) {
  const std::vector<std::string>& kinds = view.profile().without_link_kinds;
  const absl::flat_hash_set<std::string_view> ruled_out(kinds.begin(), kinds.end());
  std::vector<MeshHop> hops;
  view.content().links().ForEach([&](const MeshLinks::ItemPtr& link) {
    if (ruled_out.contains(link->kind)) return;
    const std::optional<MeshSpot> from = view.StandOn(link->from_anchor);
    const std::optional<MeshSpot> to = view.StandOn(link->to_anchor);
    if (!from || !to) return;
    hops.push_back({*from, *to, link->cost, link.get()});
    if (link->two_way) hops.push_back({*to, *from, link->cost, link.get()});
  });
  std::ranges::stable_sort(hops, {}, [](const MeshHop& hop) { return hop.from.polygon; });
  return hops;
}

}  // namespace

MeshConnections::MeshConnections(const MeshView& view) : regions_(RegionsOfPolygons(view)) {
  if (!view.profile().takes_links) return;
  links_ = view.content().links();
  hops_ = HopsOfLinks(view);
  for (const MeshHop& hop : hops_) {
    const Passage passage = {RegionOf(hop.from.polygon), RegionOf(hop.to.polygon)};
    if (passage.first != passage.second) passages_.push_back(passage);
  }
  std::ranges::sort(passages_);
  passages_.erase(std::unique(passages_.begin(), passages_.end()), passages_.end());
}

bool MeshConnections::Leads(Region from, Region to) const {
  if (from == to || passages_.empty()) return from == to;
  absl::flat_hash_set<Region> reached;
  return SpreadTo(from, to, reached);
}

void MeshConnections::Spread(Region from, absl::flat_hash_set<Region>& reached) const {
  SpreadTo(from, kNoPolygon, reached);
}

bool MeshConnections::SpreadTo(Region from, Region goal,
                               absl::flat_hash_set<Region>& reached) const {
  reached.insert(from);
  for (std::vector<Region> pending = {from}; !pending.empty();) {
    const Region region = pending.back();
    pending.pop_back();
    for (auto passage = std::ranges::lower_bound(passages_, Passage(region, 0));
         passage != passages_.end() && passage->first == region; ++passage) {
      if (passage->second == goal) return true;
      if (reached.insert(passage->second).second) pending.push_back(passage->second);
    }
  }
  return false;
}

std::size_t MeshConnections::bytes() const {
  return hops_.capacity() * sizeof(MeshHop) + regions_.capacity() * sizeof(Region) +
         passages_.capacity() * sizeof(Passage);
}

}  // namespace wayline::server
