#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "server/spaces/mesh/joining/rings.h"
#include "server/spaces/mesh/surface.h"

// The steps by which JoinedMesh::Create joins an upload's polygons. Only welding and splitting
// compare distances seen from above. Whether two edges meet is then a matter of their sites'
// numbers, so both sides always agree.

namespace wayline::server::joining {

inline constexpr std::uint32_t kNoEdge = UINT32_MAX;

// What the steps share.
struct Plan {
  const Surface& surface;
  double tolerance = 0;  // Points this near, seen from above, are one.
  double rounding = 0;   // What the arithmetic may be wrong by.
  double join_height = 0;
  std::vector<Point2> sites;
};

struct Matching {
  std::vector<std::uint32_t> twins;  // By edge: the one that runs back along it, or kNoEdge.
  // Edges left as walls because another polygon had the better claim to their neighbour.
  std::size_t contested = 0;
  Point3 first_contested;
};

// With no sites yet.
Plan PlanFor(const Surface& surface, const Box3& bounds);

// Gives the plan its sites, and the polygons one winding. It leaves out those without area and
// repeats, and refuses one that is not convex.
absl::StatusOr<Rings> Weld(Plan& plan);

// Pairs the edges that run between the same two sites, either way, at about the same heights.
absl::StatusOr<Matching> Match(const Rings& rings, const Plan& plan);

// Gives each edge without a twin a corner wherever another such edge ends on it, so that edges
// which meet only in part can be matched. Empty if there is no such place.
absl::StatusOr<std::optional<Rings>> SplitLooseEdges(const Rings& rings, const Matching& matching,
                                                     const Plan& plan);

// Takes out the inserted corners that joined nothing, and splits the rings that the other steps
// have dented, however slightly, into convex ones.
Rings MakeConvex(const Rings& rings, const Matching& matching, const Plan& plan);

}  // namespace wayline::server::joining
