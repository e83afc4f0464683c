#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "server/spaces/mesh/joining/steps.h"

namespace wayline::server::joining {
namespace {

// Two for each storey. Choosing among them takes time for each pair.
constexpr std::size_t kMostEdgesInOnePlace = 512;

struct SortedEdge {
  Site lesser;
  Site greater;
  std::uint32_t edge;

  bool operator<(const SortedEdge& other) const {
    return std::tie(greater, edge) < std::tie(other.greater, other.edge);
  }
};

// Edges between the same two sites come together.
std::vector<SortedEdge> SortBySites(const Rings& rings, std::size_t site_count) {
  const auto lesser_of = [&](std::uint32_t edge) {
    return std::min(rings.From(edge).site, rings.To(edge).site);
  };
  std::vector<std::uint32_t> first(site_count + 1);
  for (std::uint32_t edge = 0; edge < rings.edge_count(); ++edge) ++first[lesser_of(edge)];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<SortedEdge> sorted(rings.edge_count());
  for (std::uint32_t edge = 0; edge < rings.edge_count(); ++edge) {
    const Site lesser = lesser_of(edge);
    sorted[--first[lesser]] = {lesser, std::max(rings.From(edge).site, rings.To(edge).site), edge};
  }
  for (std::size_t site = 0; site < site_count; ++site)
    std::sort(sorted.begin() + first[site], sorted.begin() + first[site + 1]);
  return sorted;
}

class Matcher {
 public:
  Matcher(const Rings& rings, const Plan& plan) : rings_(rings), plan_(plan) {
    matching_.twins.assign(rings.edge_count(), kNoEdge);
  }

  // Takes the edges between two sites. The nearest in height pair up first. Where a ramp leaves the
  // middle of a floor, the higher of the two ways on is taken, since it covers the other.
  void PairUp(std::span<const SortedEdge> edges) {
    pairs_.clear();
    for (std::size_t i = 0; i < edges.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) Consider(edges[j].edge, edges[i].edge);
    }
    if (pairs_.size() > 1) {
      for (Pair& pair : pairs_) pair.fall = -RiseBeside(pair.a) - RiseBeside(pair.b);
      std::ranges::sort(pairs_, {}, [](const Pair& pair) {
        return std::tuple(pair.gap, pair.fall, pair.a, pair.b);
      });
    }
    std::vector<std::uint32_t>& twins = matching_.twins;
    for (const Pair& pair : pairs_) {
      if (twins[pair.a] != kNoEdge || twins[pair.b] != kNoEdge) continue;
      twins[pair.a] = pair.b;
      twins[pair.b] = pair.a;
    }
    const auto has_loser = [&](const Pair& pair) {
      return twins[pair.a] == kNoEdge || twins[pair.b] == kNoEdge;
    };
    const auto lost = std::ranges::find_if(pairs_, has_loser);
    if (lost != pairs_.end() && matching_.contested++ == 0)
      matching_.first_contested = StartOf(lost->a);
  }

  Point3 StartOf(std::uint32_t edge) const {
    return AtHeight(plan_.sites[rings_.From(edge).site], rings_.From(edge).y);
  }

  Matching Finish() && { return std::move(matching_); }

 private:
  struct Pair {
    std::uint32_t a;
    std::uint32_t b;
    double gap;
    double fall = 0;
  };

  void Consider(std::uint32_t a, std::uint32_t b) {
    if (rings_.From(a).site == rings_.From(b).site) return;
    const double gap = std::max(std::abs(rings_.From(a).y - rings_.To(b).y),
                                std::abs(rings_.To(a).y - rings_.From(b).y));
    if (gap <= plan_.join_height + plan_.tolerance)
      pairs_.push_back({a, b, std::max(gap, plan_.tolerance)});
  }

  // Of the ground, a little way in from the edge's middle.
  double RiseBeside(std::uint32_t edge) const {
    const Point2 from = plan_.sites[rings_.From(edge).site];
    const Point2 along = plan_.sites[rings_.To(edge).site] - from;
    const Point2 middle = from + along * 0.5;
    const Point2 inward = Point2{-along.z, along.x} * (10 * plan_.tolerance / Length(along));
    const std::uint32_t origin = rings_.OriginOf(rings_.RingOf(edge));
    return plan_.surface.HeightAt(origin, middle + inward) - plan_.surface.HeightAt(origin, middle);
  }

  const Rings& rings_;
  const Plan& plan_;
  Matching matching_;
  std::vector<Pair> pairs_;
};

}  // namespace

absl::StatusOr<Matching> Match(const Rings& rings, const Plan& plan) {
  const std::vector<SortedEdge> sorted = SortBySites(rings, plan.sites.size());
  Matcher matcher(rings, plan);
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end = std::find_if(first, sorted.end(), [&](const SortedEdge& edge) {
      return edge.lesser != first->lesser || edge.greater != first->greater;
    });
    const std::span<const SortedEdge> edges(first, end);
    if (edges.size() > kMostEdgesInOnePlace) {
      return absl::InvalidArgumentError(fmt::format(
          "{} polygons have an edge above or below the one at {}, and the limit is {}",
          edges.size(), DescribePoint(matcher.StartOf(first->edge)), kMostEdgesInOnePlace));
    }
    matcher.PairUp(edges);
    first = end;
  }
  return std::move(matcher).Finish();
}

}  // namespace wayline::server::joining
