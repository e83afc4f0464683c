#include "server/index/mesh_sight/floorplan.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "server/index/mesh_sight/orientation.h"
#include "server/search/workspace.h"

namespace wayline::server {
namespace {

constexpr std::size_t kFloorplanBytesPerPolygon = 256;  // With five edges.

std::string FloorplanKey(const MeshView& view) { return "floorplan " + view.movement_key(); }

}  // namespace

std::shared_ptr<const Floorplan> Floorplan::Of(const MeshView& view) {
  return view.content().derived().GetOrBuild<Floorplan>(FloorplanKey(view), [&](const Floorplan*) {
    return std::make_shared<const Floorplan>(view);
  });
}

std::shared_ptr<const Floorplan> Floorplan::Of(const MeshView& view, Budget& budget) {
  if (auto plan = view.content().derived().Find<Floorplan>(FloorplanKey(view))) return plan;
  if (!budget.Reserve(view.mesh().polygon_limit() * kFloorplanBytesPerPolygon)) return nullptr;
  return Of(view);
}

Floorplan::Floorplan(const MeshView& view)
    : points_(view.mesh().vertex_limit()), faces_(view.mesh().polygon_limit() + 1) {
  CopyPolygons(view);
  for (EdgeId id = 0; id < edges_.size(); ++id) {
    if (edges_[id].twin == kNoEdge) AddIfCorner(id);
  }
  corners_.shrink_to_fit();
  FindBridges(view);
}

void Floorplan::CopyPolygons(const MeshView& view) {
  for (PolygonId id = 0; id < polygon_limit(); ++id) {
    faces_[id + 1].first_edge =
        faces_[id].first_edge + (view.IsOpen(id) ? view.mesh()[id].corners.size() : 0);
  }
  edges_.reserve(faces_.back().first_edge);
  for (PolygonId id = 0; id < polygon_limit(); ++id) {
    if (!view.IsOpen(id)) continue;
    const auto corners = view.mesh()[id].corners;
    Point2 second_last = corners.end()[-2].at;
    Point2 last = corners.back().at;
    for (const MeshCorner& corner : corners) {
      const PolygonId across = view.Across(corner);
      const EdgeId twin = across == kNoPolygon ? kNoEdge : FirstEdge(across) + corner.across_edge;
      edges_.push_back({corner.vertex, twin, kNoCorner, id});
      points_[corner.vertex] = corner.at;
      faces_[id].dented |= Orientation(second_last, last, corner.at) < 0;
      second_last = last;
      last = corner.at;
    }
  }
}

void Floorplan::AddIfCorner(EdgeId wall) {
  const Point2 at = StartOf(wall);
  Corner corner = {.first_wedge = wall, .first_wall = edges_[Next(wall)].from};
  bool reflex = false;
  for (EdgeId wedge = wall; wedge != kNoEdge; wedge = edges_[Previous(wedge)].twin) {
    corner.last_wedge = wedge;
    corner.last_wall = edges_[Previous(wedge)].from;
    const Point2 side = points_[corner.last_wall];
    // One straight wedge can take the fan from half a circle to a whole one.
    const bool past_half = Orientation(at, points_[corner.first_wall], side) < 0;
    reflex |= past_half || (wedge != wall && Orientation(at, StartOf(Next(wedge)), side) <= 0);
    corner.full_circle |= reflex && !past_half;
  }
  if (!reflex) return;
  constexpr double kNearlyClosed = 1e-3;  // In radians, and more than an Eye's overlap.
  const Point2 first = points_[corner.first_wall] - at;
  const Point2 last = points_[corner.last_wall] - at;
  corner.full_circle |= std::abs(Cross(first, last)) < kNearlyClosed * Dot(first, last);
  for (EdgeId wedge = wall; wedge != kNoEdge; wedge = edges_[Previous(wedge)].twin) {
    edges_[wedge].corner = corners_.size();
  }
  corners_.push_back(corner);
}

// A bridge is an edge that is the only way on foot between two parts of the mesh. Tarjan's
// depth-first search finds them, and ranks the polygons as it comes to them.
void Floorplan::FindBridges(const MeshView& view) {
  struct Visit {
    PolygonId polygon;
    EdgeId way_in;
    EdgeId next_edge;
    std::uint32_t least_rank;  // That its subtree has an edge to, but for the way in.
  };
  beyond_.resize(edges_.size());
  std::vector<Visit> stack;
  std::uint32_t next_rank = 1;
  const auto enter = [&](PolygonId polygon, EdgeId way_in) {
    stack.push_back({polygon, way_in, FirstEdge(polygon), next_rank});
    faces_[polygon].rank = next_rank++;
  };
  for (PolygonId root = 0; root < polygon_limit(); ++root) {
    if (RankOf(root) == 0) enter(root, kNoEdge);
    while (!stack.empty()) {
      Visit& visit = stack.back();
      if (visit.next_edge < EndEdge(visit.polygon)) {
        const EdgeId id = visit.next_edge++;
        const EdgeId twin = edges_[id].twin;
        if (twin == kNoEdge || id == visit.way_in) continue;
        if (const std::uint32_t rank = RankOf(edges_[twin].polygon); rank != 0) {
          visit.least_rank = std::min(visit.least_rank, rank);
        } else {
          enter(edges_[twin].polygon, twin);
        }
        continue;
      }
      const Visit done = visit;
      stack.pop_back();
      if (stack.empty()) break;
      stack.back().least_rank = std::min(stack.back().least_rank, done.least_rank);
      if (const std::uint32_t rank = RankOf(done.polygon); done.least_rank == rank) {
        beyond_[done.way_in] = {rank, next_rank - rank};
        beyond_[edges_[done.way_in].twin] = {next_rank, rank - next_rank};
      }
    }
  }
  // A link may lead anywhere.
  std::vector<std::uint32_t> with_links;
  for (const MeshHop& hop : view.hops()) with_links.push_back(RankOf(hop.from.polygon));
  std::ranges::sort(with_links);
  for (RankRun& run : beyond_) {
    if (run.HasAnyOf(with_links)) run = {};
  }
}

Point2 Floorplan::Inside(const MeshSpot& spot) const {
  const EdgeId first = FirstEdge(spot.polygon);
  const EdgeId end = EndEdge(spot.polygon);
  const auto edge_in_the_way = [&](Point2 point) {
    for (EdgeId next = first, id = end - 1; next < end; id = next++) {
      if (Orientation(StartOf(id), StartOf(next), point) > 0) continue;
      // The line of a short edge in a dent may run anywhere.
      if (!IsDented(spot.polygon) ||
          DistanceToSegment(StartOf(id), StartOf(next), point) < 2 * kMeshEpsilon)
        return id;
    }
    return kNoEdge;
  };
  // Straight across an edge is the least way, above all in a sliver.
  constexpr int kMostEdgesCrossed = 3;
  const double last_bits = 0x1p-51 * (1 + std::abs(spot.point.x) + std::abs(spot.point.z));
  Point2 point = spot.at();
  for (int crossed = 0; crossed < kMostEdgesCrossed; ++crossed) {
    const EdgeId id = edge_in_the_way(point);
    if (id == kNoEdge) return point;
    const Point2 along = StartOf(Next(id)) - StartOf(id);
    const Point2 normal = Point2{-along.z, along.x} * (1 / Length(along));
    point = point + normal * (last_bits + std::abs(Dot(normal, point - StartOf(id))));
  }
  // In a sharp corner, only the way to the middle leads in.
  Point2 inward;
  for (EdgeId id = first; id < end; ++id) inward = inward + (StartOf(id) - point);
  inward = inward * (1.0 / (end - first));
  for (int halvings = 48; halvings >= 0; halvings -= 2) {
    const Point2 moved = point + inward * std::ldexp(1, -halvings);
    if (edge_in_the_way(moved) == kNoEdge) return moved;
  }
  return point;
}

void Floorplan::AddEnds(const MeshView& view, const MeshSpot& spot, int index,
                        std::vector<MeshEnd>& ends) const {
  bool near_edge = false;
  const EdgeId end = EndEdge(spot.polygon);
  for (EdgeId id = FirstEdge(spot.polygon), previous = end - 1; id < end; previous = id++) {
    const Point2 along = StartOf(id) - StartOf(previous);
    near_edge |= Cross(along, spot.at() - StartOf(previous)) <=
                 2 * kMeshEpsilon * (std::abs(along.x) + std::abs(along.z));
  }
  if (!near_edge) return ends.push_back({spot, spot.at(), index});
  // Walking on to a neighbour takes care of that one.
  const std::size_t first = ends.size();
  for (const MeshSpot& same : view.SpotsAt(spot)) {
    const auto adjoins = [&](const MeshEnd& known) {
      for (EdgeId id = FirstEdge(same.polygon); id < EndEdge(same.polygon); ++id) {
        const EdgeId twin = edges_[id].twin;
        if (twin != kNoEdge && edges_[twin].polygon == known.spot.polygon &&
            DistanceToSegment(StartOf(id), StartOf(twin), same.at()) <= kMeshEpsilon) {
          return true;
        }
      }
      return false;
    };
    if (std::none_of(ends.begin() + first, ends.end(), adjoins)) {
      ends.push_back({same, Inside(same), index});
    }
  }
}

std::size_t Floorplan::bytes() const {
  return sizeof(*this) + BytesOf(points_, faces_, edges_, beyond_, corners_);
}

}  // namespace wayline::server
