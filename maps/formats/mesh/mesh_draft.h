#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "maps/formats/mesh/convex.h"
#include "maps/formats/remarks.h"
#include "maps/formats/source.h"

namespace wayline::maps {

inline constexpr size_t kMaxFaceCorners = 1024;

using Facet = std::array<Vec3, 3>;

// A position of the file in the mesh's axes, by --up and --mirror.
Vec3 Oriented(Vec3 position, const MeshOptions& options);

// Gathers what a reader finds into a NavMesh: equal corners become one vertex, and polygons
// become convex. Positions are in the mesh's axes.
class MeshDraft {
 public:
  explicit MeshDraft(const Source& source);

  // The id of the terrain with this name, which is added if it is new. It gets `symbol` if that is
  // given and free.
  absl::StatusOr<std::uint8_t> TerrainNamed(const std::string& name, std::string symbol = "");

  // Leaves out, with a note, one that has no area from above or crosses itself.
  absl::Status AddPolygon(Outline corners, std::uint8_t terrain,
                          std::span<const Facet> detail = {});

  NavMesh& mesh() { return mesh_; }
  Remarks& remarks() { return remarks_; }

  // Refuses a mesh without polygons.
  absl::StatusOr<ImportedMesh> Finish(std::string_view format) &&;

 private:
  using VertexIds = absl::flat_hash_map<std::array<double, 3>, std::uint32_t>;
  static std::uint32_t Weld(Vec3 position, VertexIds& ids, std::vector<Vec3>& vertices);

  const Source& source_;
  NavMesh mesh_;
  VertexIds corner_ids_;
  VertexIds detail_ids_;
  Remarks remarks_;
};

}  // namespace wayline::maps
