#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "server/spaces/mesh/walkable_mesh.h"

namespace wayline::server {

inline constexpr VertexId kNoVertex = UINT32_MAX;

// An edge of a polygon of the cut mesh.
struct PieceEdge {
  PolygonId polygon = kNoPolygon;
  std::uint32_t edge = 0;
};

// An edge of the mesh without obstacles, with the points at which the pieces on either side have
// corners. Both sides take all of them, and so share whole edges.
class Seam {
 public:
  struct Station {
    double along = 0;
    Point2 at;
    VertexId vertex = kNoVertex;
    // From here to the next station: the edge that runs forward, and the one that runs back.
    std::array<PieceEdge, 2> edges;
  };

  Seam(const MeshCorner& from, const MeshCorner& to)
      : start_(from.at), direction_((to.at - from.at) * (1 / Distance(from.at, to.at))) {
    stations_ = {{Along(from.at), from.at, from.vertex}, {Along(to.at), to.at, to.vertex}};
  }

  // Add the points of both sides, and then settle the seam.
  void Add(Point2 at) { stations_.push_back({Along(at), at}); }
  void Settle();

  std::vector<Station>& stations() { return stations_; }
  // The station of an end, or of a point that was added.
  std::size_t Find(Point2 at) const;

 private:
  // The two sides work out a crossing apart, so they differ by rounding. The points of one side lie
  // over twice as far apart as this, so no two of those become one.
  static constexpr double kSamePoint = kMeshEpsilon / 4;

  double Along(Point2 at) const { return Dot(at - start_, direction_); }

  Point2 start_;
  Point2 direction_;
  std::vector<Station> stations_;
};

}  // namespace wayline::server
