// Queries between random positions, of any kinds that one unit can ask.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/bench/mesh_region.h"
#include "client/bench/workload.h"
#include "client/common/flags.h"

namespace wayline::bench {

enum class QueryKind : std::uint8_t {
  kPath,
  kSight,  // On a mesh, a ray.
  kReachable,
  kRandom,
  kValidate,
  kMatrix,
  kAssign,
  kExplain,
  kArea,
  kFlee,
  kIntercept,
  kSteer,
  kNearest,
  kHeight,
};

// The error lists the names. With a kind of map, it also refuses those that are for the other.
absl::StatusOr<QueryKind> QueryKindNamed(std::string_view name,
                                         std::optional<cli::MapKind> map = {});
std::string QueryKindNames();

struct QueryMix {
  std::vector<QueryKind> kinds = {QueryKind::kPath};  // Each repeated by its weight.
  // Goals lie within this of their start, as an MMO's monsters ask. Otherwise anywhere.
  std::optional<int> radius;
  std::optional<int> goals;   // By default one, and eight starts and goals for a matrix.
  bool shares_goals = false;  // Paths take those of their group.
  int avoided_cells = 0;
  v1::PathQuery path;  // Its range and sight.
  std::uint64_t seed = 0;
};

// The region must outlive it.
std::unique_ptr<Workload> RandomQueries(const Region& region, QueryMix mix);
std::unique_ptr<Workload> RandomQueries(const MeshRegion& region, QueryMix mix);

}  // namespace wayline::bench
