#include "server/spaces/mesh/cutting/carve.h"

#include <algorithm>
#include <utility>

namespace wayline::server {
namespace {

// Splits a polygon along the lines of obstacles' sides. A split edge is split for the faces on both
// of its sides at once, so that faces share whole edges whatever the rounding. A corner within
// kMeshEpsilon of a line counts as on it, so that no hairline is left between things that abut.
class Carver {
 public:
  explicit Carver(const WalkablePolygon& polygon) {
    for (std::uint32_t i = 0; i < polygon.corners.size(); ++i) {
      points_.push_back({polygon.corners[i].at});
      edges_.push_back({{.from = i, .rim = i}, polygon.Next(i)});
    }
    AddFace(0);
  }

  void Remove(const Cutter& cutter) {
    sides_ = cutter.footprint->sides;
    sides_.insert(sides_.end(), cutter.bite->limits.begin(), cutter.bite->limits.end());
    for (std::vector<std::uint32_t> pending = {0}; !pending.empty();) {
      const std::uint32_t face = pending.back();
      pending.pop_back();
      if (faces_[face].removed || !Overlap(faces_[face].bounds, cutter.footprint->bounds)) continue;
      if (const std::uint32_t halves = faces_[face].halves; halves != kNone) {
        pending.insert(pending.end(), {halves, halves + 1});
      } else if (IsBitten(face)) {
        RemoveFrom(face);
      }
    }
  }

  std::size_t splits() const { return faces_.size() / 2; }

  Carving Finish() && {
    Carving carving{std::move(points_)};
    std::vector<std::uint32_t> numbers(edges_.size(), kNone);
    for (const Face& face : faces_) {
      if (face.removed || face.halves != kNone) continue;
      ForEachEdge(face.edge, [&](std::uint32_t edge) {
        numbers[edge] = carving.edges.size();
        carving.edges.push_back(edges_[edge]);
      });
      carving.piece_ends.push_back(carving.edges.size());
    }
    for (Carving::Edge& edge : carving.edges) {
      if (edge.twin != kNone) edge.twin = numbers[edge.twin];
    }
    return carving;
  }

 private:
  static constexpr std::uint32_t kNone = Carving::kNone;

  struct HalfEdge : Carving::Edge {
    std::uint32_t next;
  };
  // Faces that were split stay, as a tree in which to find those that an obstacle reaches.
  struct Face {
    std::uint32_t edge;
    Box3 bounds;
    std::uint32_t halves = kNone;  // The first of two faces.
    bool removed = false;
  };

  template <typename Visit>
  void ForEachEdge(std::uint32_t first, Visit visit) const {
    std::uint32_t edge = first;
    do {
      visit(edge);
      edge = edges_[edge].next;
    } while (edge != first);
  }

  Point2 StartOf(std::uint32_t edge) const { return points_[edges_[edge].from].at; }

  void AddFace(std::uint32_t first) {
    Face face{first, kEmptyBox};
    ForEachEdge(first,
                [&](std::uint32_t edge) { Include(face.bounds, AtHeight(StartOf(edge), 0)); });
    faces_.push_back(face);
  }

  // The edges that leave a face's corners deepest inside a side, and farthest beyond it.
  std::pair<std::uint32_t, std::uint32_t> Extremes(std::uint32_t face,
                                                   const HalfPlane& side) const {
    std::uint32_t inmost = faces_[face].edge;
    std::uint32_t outmost = inmost;
    ForEachEdge(inmost, [&](std::uint32_t edge) {
      const double beyond = side.Beyond(StartOf(edge));
      if (beyond < side.Beyond(StartOf(inmost))) inmost = edge;
      if (beyond > side.Beyond(StartOf(outmost))) outmost = edge;
    });
    return {inmost, outmost};
  }

  bool IsBitten(std::uint32_t face) const {
    Outline common;
    ForEachEdge(faces_[face].edge,
                [&](std::uint32_t edge) { common.push_back(AtHeight(StartOf(edge), 0)); });
    for (const HalfPlane& side : sides_) {
      const auto is_beyond = [&](Point3 point) {
        return side.Beyond(FromAbove(point)) > kMeshEpsilon;
      };
      if (std::ranges::any_of(common, is_beyond)) ClipToAll(common, {&side, 1}, kMeshEpsilon);
    }
    return !common.empty();
  }

  void RemoveFrom(std::uint32_t face) {
    for (const HalfPlane& side : sides_) {
      const auto [inmost, outmost] = Extremes(face, side);
      if (side.Beyond(StartOf(outmost)) <= kMeshEpsilon) continue;
      if (side.Beyond(StartOf(inmost)) >= -kMeshEpsilon) return;
      const std::uint32_t leaving = ReachLine(inmost, side);
      const std::uint32_t entering = ReachLine(outmost, {side.through, side.outward * -1});
      // Each half gets a new edge along the line.
      const std::uint32_t inner = edges_.size();
      const std::uint32_t outer = inner + 1;
      const HalfEdge inner_edge = {{edges_[edges_[leaving].next].from, outer},
                                   edges_[entering].next};
      const HalfEdge outer_edge = {{edges_[edges_[entering].next].from, inner},
                                   edges_[leaving].next};
      edges_.insert(edges_.end(), {inner_edge, outer_edge});
      edges_[leaving].next = inner;
      edges_[entering].next = outer;
      faces_[face].halves = faces_.size();
      AddFace(outer);
      AddFace(inner);
      face = faces_.size() - 1;
    }
    faces_[face].removed = true;
  }

  // From an edge that starts inside, finds the first that reaches the line, and makes it end there.
  std::uint32_t ReachLine(std::uint32_t edge, const HalfPlane& side) {
    while (side.Beyond(StartOf(edges_[edge].next)) < -kMeshEpsilon) edge = edges_[edge].next;
    const Point2 from = StartOf(edge);
    const Point2 to = StartOf(edges_[edge].next);
    if (side.Beyond(to) <= kMeshEpsilon) return edge;
    Point2 crossing = Between(from, to, side.Beyond(from) / (side.Beyond(from) - side.Beyond(to)));
    // So that a box's corners come out as they were given.
    if (side.outward.z == 0) crossing.x = side.through.x;
    if (side.outward.x == 0) crossing.z = side.through.z;
    SplitEdge(edge, crossing);
    return edge;
  }

  void SplitEdge(std::uint32_t edge, Point2 at) {
    const std::uint32_t point = points_.size();
    points_.push_back({at, edges_[edge].rim});
    const auto add_rest = [&](std::uint32_t first) {
      HalfEdge rest = edges_[first];
      rest.from = point;
      edges_[first].next = edges_.size();
      edges_.push_back(rest);
      return edges_[first].next;
    };
    const std::uint32_t twin = edges_[edge].twin;
    const std::uint32_t rest = add_rest(edge);
    if (twin == kNone) return;
    const std::uint32_t twins_rest = add_rest(twin);
    edges_[edge].twin = twins_rest;
    edges_[twin].twin = rest;
  }

  std::vector<Carving::Point> points_;
  std::vector<HalfEdge> edges_;
  std::vector<Face> faces_;
  std::vector<HalfPlane> sides_;  // Of the cutter at work.
};

}  // namespace

std::optional<Carving> Carve(const WalkablePolygon& polygon, std::span<const Cutter> cutters) {
  Carver carver(polygon);
  for (const Cutter& cutter : cutters) {
    carver.Remove(cutter);
    if (carver.splits() > kMaxSplitsOfPolygon) return std::nullopt;
  }
  return std::move(carver).Finish();
}

}  // namespace wayline::server
