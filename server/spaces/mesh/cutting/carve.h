#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/spaces/mesh/cutting/footprint.h"

namespace wayline::server {

// How often obstacles may split the pieces of one polygon.
inline constexpr std::size_t kMaxSplitsOfPolygon = std::size_t{1} << 18;

// One obstacle on one polygon.
struct Cutter {
  const ObstacleFootprint* footprint;
  const ObstacleFootprint::Bite* bite;
};

// What obstacles leave of one polygon: convex pieces, which share whole edges with one another.
struct Carving {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Point {
    Point2 at;
    std::uint32_t rim = kNone;  // The polygon's edge that it lies within.
  };
  struct Edge {
    std::uint32_t from = 0;      // A point.
    std::uint32_t twin = kNone;  // Another piece's edge that runs back along it.
    std::uint32_t rim = kNone;   // The polygon's edge that it is part of.
  };

  // The polygon's corners come first. Any two on an edge are more than kMeshEpsilon apart. Some may
  // belong to no piece.
  std::vector<Point> points;
  std::vector<Edge> edges;                // Those of each piece in turn.
  std::vector<std::uint32_t> piece_ends;  // By piece: where its edges end.
};

// The same arguments give the same carving, to the last bit. Empty past kMaxSplitsOfPolygon.
std::optional<Carving> Carve(const WalkablePolygon& polygon, std::span<const Cutter> cutters);

}  // namespace wayline::server
