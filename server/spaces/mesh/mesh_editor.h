#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "server/spaces/mesh/walkable_mesh.h"

namespace wayline::server {

// Makes a changed copy of a mesh, which shares the pages that it did not change. Checks nothing.
class WalkableMesh::Editor {
 public:
  // A WalkablePolygon that owns its corners.
  struct Polygon {
    std::vector<MeshCorner> corners;
    PolygonId whole = kNoPolygon;
    PolygonId next_piece = kNoPolygon;
    TerrainId terrain = 0;
  };

  explicit Editor(WalkableMesh original = {}) : mesh_(std::move(original)) {}

  // Ids that are not in use, freed ones first.
  PolygonId NewPolygon();
  VertexId NewVertex();
  void FreePolygon(PolygonId id);
  void FreeVertex(VertexId id) { mesh_.unused_vertices_.push_back(id); }

  // The reference holds until the next Seal.
  Polygon& Change(PolygonId id);
  // Packs the changes so far into pages, which take less memory.
  void Seal();

  std::shared_ptr<const WalkableMesh> Finish() &&;

 private:
  void SealPage(PolygonId first);

  WalkableMesh mesh_;
  std::map<PolygonId, Polygon> changed_;
};

}  // namespace wayline::server
