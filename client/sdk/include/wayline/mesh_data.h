// Navigation meshes as a client holds them. meshes.proto says what they mean.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "wayline/v1/maps.pb.h"
#include "wayline/v1/watch.pb.h"
#include "wayline/vectors.h"

namespace wayline {

inline bool IsMesh(const v1::Layout& layout) { return layout.topology() == v1::TOPOLOGY_MESH; }

// The polygons as they are put: the ground under any obstacles.
struct Mesh {
  using Triangle = std::array<std::uint32_t, 3>;

  // Convex seen from above, and wound either way. Its numbers are positions in `vertices`.
  struct Polygon {
    std::vector<std::uint32_t> corners;
    std::uint8_t terrain = 0;           // A position in the legend.
    std::vector<Triangle> detail = {};  // The ground's heights, if the corners do not give them.

    friend bool operator==(const Polygon&, const Polygon&) = default;
  };

  std::vector<Vector3> vertices;
  std::vector<Polygon> polygons;

  friend bool operator==(const Mesh&, const Mesh&) = default;
};

// A client's copy of one version of a mesh.
struct MeshData {
  // Brings the copy to the version of an update from a MapWatch. A malformed update is refused and
  // changes nothing.
  absl::Status Apply(const v1::WatchMapResponse& update);

  // What PutMesh takes to give another mesh the same obstacles and links.
  v1::Furnishings Furnishings() const;

  v1::MapInfo info;
  // Never null. Copies share it, and only a snapshot replaces it.
  std::shared_ptr<const Mesh> mesh = std::make_shared<const Mesh>();
  // Both by name. There are no links unless the client has opted into them.
  std::map<std::string, v1::MeshObstacle, std::less<>> obstacles;
  std::map<std::string, v1::MeshLink, std::less<>> links;
  // Of the last update applied, for resuming a watch.
  std::uint64_t digest = 0;
};

}  // namespace wayline
