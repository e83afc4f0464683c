#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "server/spaces/mesh/geometry.h"

namespace wayline::server::joining {

// A point seen from above, which the corners of all storeys that were welded there share.
using Site = std::uint32_t;

struct RingCorner {
  Site site = 0;
  bool inserted = false;  // Into an edge, for the sake of a neighbour.
  double y = 0;
};
using Loop = std::vector<RingCorner>;

// Polygons while they are being joined. Each turns left, and passes no site twice. An edge has the
// number of the corner that it leaves.
class Rings {
 public:
  // `origin` is the polygon of the source that the ring comes from.
  void Add(std::span<const RingCorner> corners, std::uint32_t origin);

  std::uint32_t size() const { return origins_.size(); }
  std::span<const RingCorner> operator[](std::uint32_t ring) const {
    return std::span(corners_).subspan(first_[ring], first_[ring + 1] - first_[ring]);
  }
  std::uint32_t OriginOf(std::uint32_t ring) const { return origins_[ring]; }
  std::uint32_t FirstEdgeOf(std::uint32_t ring) const { return first_[ring]; }

  std::uint32_t edge_count() const { return corners_.size(); }
  std::uint32_t RingOf(std::uint32_t edge) const { return ring_of_[edge]; }
  std::uint32_t EdgeAfter(std::uint32_t edge) const {
    const std::uint32_t ring = ring_of_[edge];
    return edge + 1 == first_[ring + 1] ? first_[ring] : edge + 1;
  }
  const RingCorner& From(std::uint32_t edge) const { return corners_[edge]; }
  const RingCorner& To(std::uint32_t edge) const { return corners_[EdgeAfter(edge)]; }

 private:
  std::vector<RingCorner> corners_;
  std::vector<std::uint32_t> ring_of_;      // By corner.
  std::vector<std::uint32_t> first_ = {0};  // By ring, and one more.
  std::vector<std::uint32_t> origins_;
};

// The loop's area over half its perimeter: about its width, and negative if it turns right.
double WidthOf(std::span<const RingCorner> loop, std::span<const Point2> sites);

// Welding may have pinched a loop, or folded part of it flat. This parts it wherever it passes a
// site again, and adds the parts that have any width.
void AddUntangled(std::span<const RingCorner> loop, std::uint32_t origin,
                  std::span<const Point2> sites, Rings& rings);

}  // namespace wayline::server::joining
