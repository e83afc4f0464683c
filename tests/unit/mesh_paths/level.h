#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "server/algorithms/mesh/mesh_paths.h"
#include "server/index/indexes.h"

namespace wayline::server {

// The terrains of every level.
inline constexpr std::uint32_t kGrass = 0;  // ".", at 1.
inline constexpr std::uint32_t kMud = 1;    // "m", at 4.

// A mesh, drawn a polygon at a time.
struct Drawing {
  Drawing& Polygon(const std::vector<Point3>& corners, std::uint32_t terrain = kGrass);
  // Level, from (x, z) to (to_x, to_z).
  Drawing& Floor(double x, double z, double to_x, double to_z, std::uint32_t terrain = kGrass,
                 double y = 0);
  SnapshotPtr Snapshot() const;

  MeshSource source = {.legend = {{".", 1}, {"m", 4}}};
  std::vector<MeshObstacle> obstacles;
  std::vector<MeshLink> links;
};

enum class Method : std::uint8_t { kPolyanya, kLabels };

// Asks one view its questions by one method.
class Level {
 public:
  Level(const SnapshotPtr& snapshot, Method method, const Profile& profile = {.takes_links = true});
  Level(const Drawing& drawing, Method method, const Profile& profile = {.takes_links = true})
      : Level(drawing.Snapshot(), method, profile) {}

  // Also expects any path to be valid, at the cost that it claims.
  MeshPath Find(const MeshPathQuery& query, const MeshPathOptions& options = {},
                std::uint64_t max_expansions = 0);
  MeshValidateAnswer Validate(const MeshValidateQuery& query);
  MatrixAnswer Costs(const MeshMatrixQuery& query);

  const MeshView& view() const { return view_; }
  SearchContext Context(Budget budget = Budget()) {
    return {.workspace = workspace_, .budget = std::move(budget), .indexes = &indexes_};
  }

 private:
  MeshView view_;
  Indexes indexes_{MeshAccelerators()};
  Workspace workspace_;
};

}  // namespace wayline::server
