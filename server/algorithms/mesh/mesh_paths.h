#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "server/index/mesh_sight/mesh_route.h"
#include "server/search/context.h"
#include "server/search/query.h"
#include "server/search/result.h"
#include "server/spaces/mesh/mesh_view.h"

// The questions about a mesh that take a search. Meanings are in proto/wayline/v1/queries.proto.
// Each function checks its own positions and numbers. It uses labels if `context.indexes`, which
// must be the view's, has them, and fails with the budget's interruption if that ends it.

namespace wayline::server {

using MeshGoals = absl::InlinedVector<Point3, 2>;

struct MeshPathOptions {
  double snap_radius = kDefaultSnapRadius;
  bool partial = false;
  bool follow_ground = false;
  double max_cost = 0;  // 0 is no limit.

  bool operator==(const MeshPathOptions&) const = default;
};

struct MeshPathQuery {
  Point3 start;
  MeshGoals goals;  // At least one.
  double range = 0;
};

// A worker keeps one and reuses its lists, so that a query allocates nothing.
struct MeshPath : MeshRoute {
  Outcome outcome = Outcome::kNone;
  Reason reason = Reason::kNone;
  double cost = 0;
  int goal_index = 0;
  std::string_view algorithm;  // Of static storage.
  bool optimal = false;
  std::uint64_t expanded = 0;

  void Clear() {
    MeshRoute::Clear();
    *this = {MeshRoute{std::move(points), std::move(links)}};
  }
};

absl::Status FindMeshPath(const MeshView& view, const MeshPathOptions& options,
                          const MeshPathQuery& query, SearchContext& context, MeshPath& path);
// The same between spots of the view's open polygons.
absl::Status FindMeshPath(const MeshView& view, const MeshPathOptions& options,
                          const MeshSpot& start, const MeshSpot& goal, SearchContext& context,
                          MeshPath& path);

inline constexpr std::size_t kMaxValidatedPoints = 65'536;

struct MeshValidateQuery {
  std::vector<Point3> path;  // At least one point.
  std::vector<NamedLink> links;
};

struct MeshValidateAnswer {
  std::optional<Point3> blocker;  // Empty if the path is valid.
  int leg_index = 0;
  double cost = 0;
};

// No point is snapped: each must stand on the ground that the leg before it leads to.
absl::StatusOr<MeshValidateAnswer> ValidateMeshPath(const MeshView& view,
                                                    const MeshValidateQuery& query,
                                                    SearchContext& context);

struct MeshMatrixQuery {
  std::vector<Point3> starts;  // At least one of each.
  MeshGoals goals;
  bool assign = false;
  bool omit_costs = false;
};

// Each cost is that of FindMeshPath. Of the options it reads only the snap radius.
absl::StatusOr<MatrixAnswer> FindMeshCosts(const MeshView& view, const MeshPathOptions& options,
                                           const MeshMatrixQuery& query, SearchContext& context);

}  // namespace wayline::server
