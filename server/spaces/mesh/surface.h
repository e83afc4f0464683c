#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/spaces/mesh/mesh_source.h"

namespace wayline::server {

using GroundTriangle = std::array<Point3, 3>;  // Of either winding, and maybe of no area.

// The heights over the polygons of an upload: those of their detail triangles, or else of a fan
// from each one's first corner.
class Surface {
 public:
  // The source has passed CheckMeshSource.
  explicit Surface(MeshSource source);

  const MeshSource& source() const { return source_; }

  // Its vertices.
  std::span<const std::uint32_t> CornersOf(std::uint32_t polygon) const {
    return std::span(source_.corners)
        .subspan(first_corner_[polygon], source_.corner_counts[polygon]);
  }
  bool HasDetail(std::uint32_t polygon) const {
    return !first_detail_.empty() && source_.detail_counts[polygon] > 0;
  }

  // Calls `visit` with each GroundTriangle.
  template <typename Visit>
  void ForEachTriangle(std::uint32_t polygon, Visit visit) const {
    const std::vector<Point3>& vertices = source_.vertices;
    if (HasDetail(polygon)) {
      const std::uint32_t* corners = &source_.detail_corners[first_detail_[polygon]];
      for (std::uint32_t left = source_.detail_counts[polygon]; left > 0; --left, corners += 3)
        visit(GroundTriangle{vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]});
      return;
    }
    const std::span<const std::uint32_t> corners = CornersOf(polygon);
    for (std::size_t i = 2; i < corners.size(); ++i)
      visit(GroundTriangle{vertices[corners[0]], vertices[corners[i - 1]], vertices[corners[i]]});
  }

  // Beside the triangles, it is the height of their nearest point.
  double HeightAt(std::uint32_t polygon, Point2 point) const;

  std::size_t heap_bytes() const;

 private:
  MeshSource source_;
  std::vector<std::uint32_t> first_corner_;  // These two by polygon.
  std::vector<std::uint32_t> first_detail_;
};

}  // namespace wayline::server
