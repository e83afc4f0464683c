#include "server/spaces/mesh/joined_mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/spaces/disjoint_sets.h"
#include "server/spaces/mesh/joining/steps.h"
#include "server/spaces/mesh/mesh_editor.h"
#include "server/world/counted.h"

namespace wayline::server {
namespace {

struct Joined {
  joining::Rings rings;
  joining::Matching matching;
};

absl::StatusOr<Joined> JoinPolygons(joining::Plan& plan) {
  // A split may fold a sliver away, which loosens its neighbours' edges.
  constexpr int kMostRounds = 8;
  absl::StatusOr<joining::Rings> rings = joining::Weld(plan);
  if (!rings.ok()) return rings.status();
  absl::StatusOr<joining::Matching> matching = joining::Match(*rings, plan);
  for (int round = 0; round < kMostRounds && matching.ok(); ++round) {
    auto split = joining::SplitLooseEdges(*rings, *matching, plan);
    if (!split.ok()) return split.status();
    if (!split->has_value()) break;
    *rings = std::move(**split);
    matching = joining::Match(*rings, plan);
  }
  if (!matching.ok()) return matching.status();
  *rings = joining::MakeConvex(*rings, *matching, plan);
  if (rings->size() == 0) {
    return absl::InvalidArgumentError(
        "no polygon of the mesh has any area seen from above; is y its up axis?");
  }
  matching = joining::Match(*rings, plan);
  if (!matching.ok()) return matching.status();
  return Joined{*std::move(rings), *std::move(matching)};
}

// By edge. Corners are one vertex if joined edges lead from one to the other.
std::vector<VertexId> NumberVertices(const Joined& joined, WalkableMesh::Editor& editor) {
  DisjointSets fans;
  fans.Add(joined.rings.edge_count());
  for (std::uint32_t edge = 0; edge < fans.size(); ++edge) {
    const std::uint32_t twin = joined.matching.twins[edge];
    if (twin != joining::kNoEdge) fans.Unite(edge, joined.rings.EdgeAfter(twin));
  }
  std::vector<VertexId> vertices = std::move(fans).Roots();
  for (std::uint32_t edge = 0; edge < vertices.size(); ++edge)
    vertices[edge] = vertices[edge] == edge ? editor.NewVertex() : vertices[vertices[edge]];
  return vertices;
}

std::shared_ptr<const WalkableMesh> MakeWalkable(const Joined& joined, const joining::Plan& plan) {
  constexpr PolygonId kSealEvery = 256;
  const joining::Rings& rings = joined.rings;
  const auto terrain_of = [&](std::uint32_t ring) {
    return static_cast<TerrainId>(plan.surface.source().terrains[rings.OriginOf(ring)]);
  };
  WalkableMesh::Editor editor;
  const std::vector<VertexId> vertices = NumberVertices(joined, editor);
  for (std::uint32_t ring = 0; ring < rings.size(); ++ring) {
    if (ring % kSealEvery == 0) editor.Seal();
    WalkableMesh::Editor::Polygon& polygon = editor.Change(editor.NewPolygon());
    polygon = {.whole = ring, .terrain = terrain_of(ring)};
    polygon.corners.reserve(rings[ring].size());
    for (std::uint32_t edge = rings.FirstEdgeOf(ring); edge < rings.FirstEdgeOf(ring + 1); ++edge) {
      MeshCorner corner{plan.sites[rings.From(edge).site], vertices[edge]};
      if (const std::uint32_t twin = joined.matching.twins[edge]; twin != joining::kNoEdge) {
        corner.across = rings.RingOf(twin);
        corner.across_edge = twin - rings.FirstEdgeOf(corner.across);
        corner.across_terrain = terrain_of(corner.across);
      }
      polygon.corners.push_back(corner);
    }
  }
  return std::move(editor).Finish();
}

BoxTree TreeOfPolygons(const JoinedMesh& mesh) {
  std::vector<Box3> boxes(mesh.origins.size(), kEmptyBox);
  Box3 ground = kEmptyBox;
  for (PolygonId id = 0; id < boxes.size(); ++id) {
    if (id == 0 || mesh.origins[id] != mesh.origins[id - 1]) {
      ground = kEmptyBox;
      mesh.surface.ForEachTriangle(mesh.origins[id], [&](const GroundTriangle& triangle) {
        for (const Point3 corner : triangle) Include(ground, corner);
      });
    }
    for (const MeshCorner& corner : (*mesh.uncut)[id].corners)
      Include(boxes[id],
              Box3{AtHeight(corner.at, ground.min.y), AtHeight(corner.at, ground.max.y)});
    boxes[id] = Grown(boxes[id], kMeshEpsilon, kMeshEpsilon);
  }
  return BoxTree(boxes);
}

std::vector<std::string> NotesOn(const JoinedMesh& mesh, const joining::Matching& matching) {
  std::vector<std::string> notes;
  std::vector<bool> kept(mesh.surface.source().corner_counts.size());
  for (const std::uint32_t origin : mesh.origins) kept[origin] = true;
  if (const auto left_out = std::count(kept.begin(), kept.end(), false); left_out > 0) {
    notes.push_back(fmt::format(
        "left out {} of {} polygons, which have no area seen from above or repeat another; the "
        "first is polygon {}",
        left_out, kept.size(), std::find(kept.begin(), kept.end(), false) - kept.begin()));
  }
  if (matching.contested > 0) {
    notes.push_back(
        fmt::format("more than two polygons meet at {} of the edges, and only the upper two were "
                    "joined; the first is at {}",
                    matching.contested, DescribePoint(matching.first_contested)));
  }
  return notes;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const JoinedMesh>> JoinedMesh::Create(MeshSource source) {
  constexpr std::size_t kWorkBytesPerCorner = 128;
  absl::StatusOr<Legend> legend = Legend::Create(std::move(source.legend));
  if (!legend.ok()) return legend.status();
  source.legend = legend->terrains();
  if (absl::Status status = CheckMeshSource(source); !status.ok()) return status;
  if (source.join_height == 0) source.join_height = kDefaultJoinHeight;
  const auto room = MemoryBudget::Reserve(
      MemoryUse::kWork, source.corners.size() * kWorkBytesPerCorner, "joining the mesh");
  if (!room.ok()) return room.status();

  JoinedMesh mesh{*std::move(legend), Surface(std::move(source)), kEmptyBox};
  for (const Point3 vertex : mesh.surface.source().vertices) Include(mesh.bounds, vertex);
  {
    joining::Plan plan = joining::PlanFor(mesh.surface, mesh.bounds);
    const absl::StatusOr<Joined> joined = JoinPolygons(plan);
    if (!joined.ok()) return joined.status();
    mesh.uncut = MakeWalkable(*joined, plan);
    mesh.origins.resize(joined->rings.size());
    for (PolygonId id = 0; id < mesh.origins.size(); ++id)
      mesh.origins[id] = joined->rings.OriginOf(id);
    mesh.notes = NotesOn(mesh, joined->matching);
  }
  mesh.tree = TreeOfPolygons(mesh);
  const std::size_t bytes = mesh.surface.heap_bytes() + mesh.tree.heap_bytes() +
                            mesh.origins.size() * sizeof(std::uint32_t);
  return MakeCounted(std::move(mesh), bytes);
}

}  // namespace wayline::server
