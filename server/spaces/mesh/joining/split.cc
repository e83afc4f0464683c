#include <algorithm>
#include <utility>

#include "server/spaces/mesh/box_tree.h"
#include "server/spaces/mesh/joining/steps.h"
#include "server/world/memory_budget.h"

namespace wayline::server::joining {
namespace {

// These bound the memory and the time that a heap of overlapping polygons can take.
constexpr std::size_t kMostEdges = 2 * kMaxMeshCorners;
constexpr std::size_t kMostBoxTests = std::size_t{1} << 30;

std::vector<Site> EndsOfLooseEdges(const Rings& rings, const Matching& matching,
                                   std::size_t site_count) {
  std::vector<bool> is_end(site_count);
  for (std::uint32_t edge = 0; edge < rings.edge_count(); ++edge) {
    if (matching.twins[edge] == kNoEdge)
      is_end[rings.From(edge).site] = is_end[rings.To(edge).site] = true;
  }
  std::vector<Site> ends;
  for (Site site = 0; site < site_count; ++site) {
    if (is_end[site]) ends.push_back(site);
  }
  return ends;
}

// Finds the sites that lie on an edge. It ignores heights, so that edges which run together are
// split alike.
class SiteFinder {
 public:
  struct Found {
    double share;  // Of the way along the edge.
    Site site;
  };

  SiteFinder(std::vector<Site> sites, const Plan& plan) : plan_(plan), sites_(std::move(sites)) {
    std::vector<Box3> boxes;
    boxes.reserve(sites_.size());
    for (const Site site : sites_)
      boxes.push_back({AtHeight(plan.sites[site], 0), AtHeight(plan.sites[site], 0)});
    tree_ = BoxTree(boxes);
  }

  // In order, without the ends. The list holds until the next call.
  const std::vector<Found>& On(Site from, Site to) {
    const Point2 a = plan_.sites[from];
    const Point2 b = plan_.sites[to];
    const Point2 along = b - a;
    Box3 around = {AtHeight(a, 0), AtHeight(a, 0)};
    Include(around, AtHeight(b, 0));
    around = Grown(around, plan_.tolerance, 0);
    const double margin = plan_.tolerance * Length(along);
    const auto touches_edge = [&](const Box3& box) {
      ++box_tests_;
      if (!Overlap(box, around)) return false;
      const Point2 half = (FromAbove(box.max) - FromAbove(box.min)) * 0.5;
      const double reach = std::abs(along.x) * half.z + std::abs(along.z) * half.x;
      return std::abs(Cross(along, FromAbove(box.min) - a + half)) <= reach + margin;
    };
    found_.clear();
    tree_.ForEachWhere(touches_edge, [&](std::uint32_t item) {
      const Site site = sites_[item];
      const double share = NearestShare(a, b, plan_.sites[site]);
      if (site != from && site != to && share > 0 && share < 1) found_.push_back({share, site});
    });
    std::ranges::sort(found_, {},
                      [](const Found& found) { return std::pair(found.share, found.site); });
    return found_;
  }

  std::size_t box_tests() const { return box_tests_; }

 private:
  const Plan& plan_;
  std::vector<Site> sites_;
  BoxTree tree_;
  std::vector<Found> found_;
  std::size_t box_tests_ = 0;
};

}  // namespace

absl::StatusOr<std::optional<Rings>> SplitLooseEdges(const Rings& rings, const Matching& matching,
                                                     const Plan& plan) {
  constexpr std::size_t kBytesPerEnd = 200;
  std::vector<Site> ends = EndsOfLooseEdges(rings, matching, plan.sites.size());
  const auto room =
      MemoryBudget::Reserve(MemoryUse::kWork, ends.size() * kBytesPerEnd, "joining the mesh");
  if (!room.ok()) return room.status();
  SiteFinder finder(std::move(ends), plan);

  Rings split;
  bool changed = false;
  Loop loop;
  for (std::uint32_t ring = 0; ring < rings.size(); ++ring) {
    const std::uint32_t origin = rings.OriginOf(ring);
    loop.clear();
    for (std::uint32_t edge = rings.FirstEdgeOf(ring); edge < rings.FirstEdgeOf(ring + 1); ++edge) {
      loop.push_back(rings.From(edge));
      if (matching.twins[edge] != kNoEdge) continue;
      for (const auto& [share, site] : finder.On(rings.From(edge).site, rings.To(edge).site))
        loop.push_back({site, true, plan.surface.HeightAt(origin, plan.sites[site])});
      if (split.edge_count() + loop.size() > kMostEdges || finder.box_tests() > kMostBoxTests) {
        return absl::InvalidArgumentError(
            "too many of the mesh's edges lie along one another to be joined; remove the polygons "
            "that overlap");
      }
    }
    if (loop.size() == rings[ring].size()) {
      split.Add(loop, origin);
    } else {
      changed = true;
      AddUntangled(loop, origin, plan.sites, split);
    }
  }
  if (!changed) return std::optional<Rings>();
  return std::optional(std::move(split));
}

}  // namespace wayline::server::joining
