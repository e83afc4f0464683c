#include "server/spaces/mesh/cutting/recut.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "server/spaces/mesh/cutting/carve.h"
#include "server/spaces/mesh/cutting/seam.h"
#include "server/spaces/mesh/mesh_editor.h"

namespace wayline::server {
namespace {

absl::Status TooManyPieces() {
  return absl::InvalidArgumentError(
      fmt::format("the obstacles would cut the mesh into too many pieces; the limits are {} splits "
                  "of one polygon and {} more polygons in all",
                  kMaxSplitsOfPolygon, kMaxExtraPieces));
}

// The polygons whose obstacles differ are made anew, and so are their neighbours, whose edges gain
// or lose corners. The ring beyond those stays, but is carved too, to find its seams again.
class Recutter {
 public:
  Recutter(const MeshContent& before, const MeshObstacles& obstacles)
      : uncut_(*before.joined().uncut), before_(before.walkable()), editor_(before_) {
    const MeshObstacles::Changes changes = obstacles.ChangesSince(before.obstacles());
    for (const auto* list : {&changes.removed, &changes.added}) {
      for (const auto& obstacle : *list) {
        for (const ObstacleFootprint::Bite& bite : obstacle->footprint->bites)
          work_[bite.polygon].remade = true;
      }
    }
    AddNeighbours(/*remade=*/true);
    AddNeighbours(/*remade=*/false);
    GatherCutters(obstacles);
  }

  absl::StatusOr<std::shared_ptr<const WalkableMesh>> Run() && {
    constexpr std::size_t kWorkBytesPerEdge = 256;
    constexpr std::size_t kEdgesOfSmallEdit = 1 << 15;
    const std::size_t most_pieces = uncut_.polygon_limit() + kMaxExtraPieces;
    std::size_t pieces = 0;
    std::size_t edges = 0;
    for (auto& [whole, work] : work_) {
      std::optional<Carving> carving = Carve(uncut_[whole], work.cutters);
      if (!carving || (pieces += carving->piece_ends.size()) > most_pieces) return TooManyPieces();
      edges += carving->edges.size();
      work.carving = *std::move(carving);
    }
    // A small edit is never refused for memory, so that obstacles can be removed and replicas
    // follow.
    const auto room = edges < kEdgesOfSmallEdit
                          ? MemoryCharge(MemoryUse::kWork)
                          : MemoryBudget::Reserve(MemoryUse::kWork, edges * kWorkBytesPerEdge,
                                                  "cutting the mesh");
    if (!room.ok()) return room.status();

    LaySeams();
    FreeOldIds();
    for (const auto& [whole, work] : work_) {
      if (work.remade) Remake(whole, work.carving);
    }
    for (auto& [key, seam] : seams_) {
      for (const Seam::Station& station : seam.stations()) Join(station.edges[0], station.edges[1]);
    }
    std::shared_ptr<const WalkableMesh> mesh = std::move(editor_).Finish();
    if (mesh->polygon_count() > most_pieces) return TooManyPieces();
    return mesh;
  }

 private:
  struct Work {
    bool remade = false;
    std::vector<Cutter> cutters;
    Carving carving;
  };
  // A seam runs as the edge of its lesser polygon does.
  using SeamKey = std::pair<PolygonId, std::uint32_t>;

  SeamKey KeyOf(PolygonId whole, std::uint32_t rim) const {
    const MeshCorner& corner = uncut_[whole].corners[rim];
    return std::min(SeamKey(whole, rim), SeamKey(corner.across, corner.across_edge));
  }

  void AddNeighbours(bool remade) {
    std::vector<PolygonId> neighbours;
    for (const auto& [whole, work] : work_) {
      for (const MeshCorner& corner : uncut_[whole].corners) {
        if (corner.across != kNoPolygon) neighbours.push_back(corner.across);
      }
    }
    for (const PolygonId whole : neighbours) work_.try_emplace(whole, Work{remade});
  }

  void GatherCutters(const MeshObstacles& obstacles) {
    Box3 area = kEmptyBox;
    for (const auto& [whole, work] : work_) {
      for (const MeshCorner& corner : uncut_[whole].corners) Include(area, AtHeight(corner.at, 0));
    }
    area = Grown(area, kMeshEpsilon, 0);
    obstacles.ForEach([&](const MeshObstacles::ItemPtr& obstacle) {
      const ObstacleFootprint& footprint = *obstacle->footprint;
      if (!Overlap(footprint.bounds, area)) return;
      for (const ObstacleFootprint::Bite& bite : footprint.bites) {
        if (const auto found = work_.find(bite.polygon); found != work_.end())
          found->second.cutters.push_back({&footprint, &bite});
      }
    });
  }

  // Those around the polygons that are remade.
  void LaySeams() {
    for (const auto& [whole, work] : work_) {
      for (std::uint32_t rim = 0; work.remade && rim < uncut_[whole].corners.size(); ++rim) {
        const SeamKey key = KeyOf(whole, rim);
        const WalkablePolygon& owner = uncut_[key.first];
        seams_.try_emplace(key, owner.corners[key.second], owner.corners[owner.Next(key.second)]);
      }
    }
    for (const auto& [whole, work] : work_) {
      for (const Carving::Edge& edge : work.carving.edges) {
        const Carving::Point& point = work.carving.points[edge.from];
        if (point.rim == Carving::kNone) continue;
        if (const auto seam = seams_.find(KeyOf(whole, point.rim)); seam != seams_.end())
          seam->second.Add(point.at);
      }
    }
    for (auto& [key, seam] : seams_) seam.Settle();
    for (const auto& [whole, work] : work_) {
      if (!work.remade) TieToSeams(whole);
    }
  }

  // Tells the seams of a polygon that stays about its pieces' vertices and edges.
  void TieToSeams(PolygonId whole) {
    absl::flat_hash_map<std::pair<double, double>, VertexId> vertices;
    absl::flat_hash_map<std::pair<VertexId, VertexId>, PieceEdge> edges;
    before_.ForEachPiece(whole, [&](PolygonId id) {
      const WalkablePolygon& piece = before_[id];
      for (std::uint32_t i = 0; i < piece.corners.size(); ++i) {
        const MeshCorner& corner = piece.corners[i];
        vertices[{corner.at.x, corner.at.z}] = corner.vertex;
        edges[{corner.vertex, piece.corners[piece.Next(i)].vertex}] = {id, i};
      }
    });
    for (std::uint32_t rim = 0; rim < uncut_[whole].corners.size(); ++rim) {
      const auto seam = seams_.find(KeyOf(whole, rim));
      if (seam == seams_.end()) continue;
      std::vector<Seam::Station>& stations = seam->second.stations();
      for (Seam::Station& station : stations) {
        const auto found = vertices.find({station.at.x, station.at.z});
        if (found != vertices.end()) station.vertex = found->second;
      }
      const bool forward = seam->first.first == whole;
      for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
        const VertexId a = stations[i].vertex;
        const VertexId b = stations[i + 1].vertex;
        const auto found = edges.find(forward ? std::pair(a, b) : std::pair(b, a));
        if (found != edges.end()) stations[i].edges[forward ? 0 : 1] = found->second;
      }
    }
  }

  void FreeOldIds() {
    absl::flat_hash_set<VertexId> spoken_for;
    for (auto& [key, seam] : seams_) {
      for (const Seam::Station& station : seam.stations()) spoken_for.insert(station.vertex);
    }
    for (const auto& [whole, work] : work_) {
      if (!work.remade) continue;
      before_.ForEachPiece(whole, [&, first = whole](PolygonId id) {
        for (const MeshCorner& corner : before_[id].corners) {
          if (corner.vertex >= uncut_.vertex_limit() && spoken_for.insert(corner.vertex).second)
            editor_.FreeVertex(corner.vertex);
        }
        if (id != first) editor_.FreePolygon(id);
      });
      editor_.Change(whole) = {};
    }
  }

  MeshCorner CornerAt(Point2 at, VertexId& vertex) {
    if (vertex == kNoVertex) vertex = editor_.NewVertex();
    return {at, vertex};
  }

  // Gives a piece the edges along a seam from one of its points to the next.
  void FollowSeam(PolygonId whole, std::uint32_t rim, Point2 from, Point2 to, PolygonId piece) {
    Seam& seam = seams_.at(KeyOf(whole, rim));
    std::vector<Seam::Station>& stations = seam.stations();
    std::vector<MeshCorner>& corners = editor_.Change(piece).corners;
    for (std::size_t at = seam.Find(from), end = seam.Find(to); at != end;) {
      const std::size_t next = at < end ? at + 1 : at - 1;
      stations[std::min(at, next)].edges[at < end ? 0 : 1] = {
          piece, static_cast<std::uint32_t>(corners.size())};
      corners.push_back(CornerAt(stations[at].at, stations[at].vertex));
      at = next;
    }
  }

  void Remake(PolygonId whole, const Carving& carving) {
    std::vector<VertexId> vertices(carving.points.size(), kNoVertex);
    std::ranges::transform(uncut_[whole].corners, vertices.begin(), &MeshCorner::vertex);
    const auto corner_at = [&](std::uint32_t point) {
      const auto& [at, rim] = carving.points[point];
      if (rim == Carving::kNone) return CornerAt(at, vertices[point]);
      Seam& seam = seams_.at(KeyOf(whole, rim));
      Seam::Station& station = seam.stations()[seam.Find(at)];
      return CornerAt(station.at, station.vertex);
    };

    std::vector<PieceEdge> made(carving.edges.size());
    PolygonId id = whole;
    std::uint32_t first = 0;
    for (const std::uint32_t end : carving.piece_ends) {
      WalkableMesh::Editor::Polygon& piece = editor_.Change(id);
      piece = {.whole = whole, .terrain = uncut_[whole].terrain};
      for (std::uint32_t i = first; i < end; ++i) {
        const Carving::Edge& edge = carving.edges[i];
        if (edge.rim != Carving::kNone) {
          const std::uint32_t to = carving.edges[i + 1 == end ? first : i + 1].from;
          FollowSeam(whole, edge.rim, carving.points[edge.from].at, carving.points[to].at, id);
          continue;
        }
        made[i] = {id, static_cast<std::uint32_t>(piece.corners.size())};
        piece.corners.push_back(corner_at(edge.from));
        if (edge.twin < i) Join(made[i], made[edge.twin]);
      }
      if (end < carving.edges.size()) id = piece.next_piece = editor_.NewPolygon();
      first = end;
    }
  }

  // Unless one is missing. The other is then a wall already.
  void Join(PieceEdge a, PieceEdge b) {
    if (a.polygon == kNoPolygon || b.polygon == kNoPolygon) return;
    for (const auto& [near, far] : {std::pair(a, b), std::pair(b, a)}) {
      MeshCorner& corner = editor_.Change(near.polygon).corners[near.edge];
      corner.across = far.polygon;
      corner.across_edge = far.edge;
      corner.across_terrain = editor_.Change(far.polygon).terrain;
    }
  }

  const WalkableMesh& uncut_;
  const WalkableMesh& before_;
  WalkableMesh::Editor editor_;
  std::map<PolygonId, Work> work_;
  std::map<SeamKey, Seam> seams_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const WalkableMesh>> Recut(const MeshContent& before,
                                                          const MeshObstacles& obstacles) {
  return Recutter(before, obstacles).Run();
}

}  // namespace wayline::server
