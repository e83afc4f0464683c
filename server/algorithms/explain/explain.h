#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/algorithms/explain/grid_region.h"
#include "server/algorithms/mesh/mesh_paths.h"
#include "server/algorithms/pipeline/find_path.h"

// Why a path query has no path. Meanings are in proto/wayline/v1/queries.proto.

namespace wayline::server {

template <typename Question>
struct Why {
  Question path;
  bool omit_region = false;
};

// With the proto's numbers.
enum class Cause : std::uint8_t {
  kNone,
  kOffTheMap,
  kObstacles,
  kAvoidedCells,
  kLinksRuledOut,
  kOneWayLinks,
  kUnitSize,
  kDiagonalRule,
  kBlockedTerrain,
  kWalls,
};

struct ExplainAnswer {
  Reason reason = Reason::kNone;
  Cause cause = Cause::kNone;
  std::string summary;
  std::vector<std::string> obstacles;
  std::vector<std::string> links;
  int size = 0;
  GridRegion region;
  std::vector<std::uint32_t> region_corner_counts;  // These two on a mesh.
  std::vector<Point3> region_corners;
};

// The named obstacles of one snapshot of a grid.
struct GridObstacles {
  struct Entry {
    std::string_view name;
    TerrainId terrain = 0;
    std::span<const FloorRect> rects;
  };

  std::vector<Entry> all;
  // The map as it would be after removing those of these names.
  std::function<absl::StatusOr<ContentPtr>(std::span<const std::string_view>)> without;
};

// These ask the path query. If it has no path, they change one thing at a time about the unit or
// the map until it has, so every claim in the answer has been tried. They fail as that query does.
absl::StatusOr<ExplainAnswer> Explain(const MapView& view, const Plan& plan,
                                      const Why<PathQuery>& query, Avoid avoid,
                                      const GridObstacles& obstacles, SearchContext& context);
absl::StatusOr<ExplainAnswer> Explain(const MeshView& view, const MeshPathOptions& options,
                                      const Why<MeshPathQuery>& query, SearchContext& context);

}  // namespace wayline::server
