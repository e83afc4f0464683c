#include "server/spaces/mesh/mesh_editor.h"

#include "server/world/counted.h"

namespace wayline::server {
namespace {

std::uint32_t TakeId(std::vector<std::uint32_t>& unused, std::uint32_t& limit) {
  if (unused.empty()) return limit++;
  const std::uint32_t id = unused.back();
  unused.pop_back();
  return id;
}

}  // namespace

PolygonId WalkableMesh::Editor::NewPolygon() {
  const PolygonId id = TakeId(mesh_.unused_polygons_, mesh_.polygon_limit_);
  static const auto blank = std::make_shared<const Page>();
  if (id / kPageSize == mesh_.pages_.size()) mesh_.pages_.push_back(blank);
  return id;
}

VertexId WalkableMesh::Editor::NewVertex() {
  return TakeId(mesh_.unused_vertices_, mesh_.vertex_limit_);
}

void WalkableMesh::Editor::FreePolygon(PolygonId id) {
  changed_[id] = {};
  mesh_.unused_polygons_.push_back(id);
}

WalkableMesh::Editor::Polygon& WalkableMesh::Editor::Change(PolygonId id) {
  const auto [entry, is_new] = changed_.try_emplace(id);
  if (is_new) {
    const WalkablePolygon& old = mesh_[id];
    entry->second = {
        {old.corners.begin(), old.corners.end()}, old.whole, old.next_piece, old.terrain};
  }
  return entry->second;
}

void WalkableMesh::Editor::Seal() {
  while (!changed_.empty()) SealPage(changed_.begin()->first / kPageSize * kPageSize);
}

// It is the first page with changes.
void WalkableMesh::Editor::SealPage(PolygonId first) {
  std::shared_ptr<const Page>& sealed = mesh_.pages_[first / kPageSize];
  Page page{sealed->polygons};
  const auto end = changed_.lower_bound(first + kPageSize);
  for (auto entry = changed_.begin(); entry != end; ++entry) {
    const Polygon& now = entry->second;
    WalkablePolygon& polygon = page.polygons[entry->first - first];
    if (!polygon.corners.empty()) --mesh_.counts_[polygon.terrain];
    if (!now.corners.empty()) ++mesh_.counts_[now.terrain];
    polygon = {now.corners, now.whole, now.next_piece, now.terrain};
  }
  std::size_t corners = 0;
  for (const WalkablePolygon& polygon : page.polygons) corners += polygon.corners.size();
  page.corners.reserve(corners);  // So that they never move.
  for (WalkablePolygon& polygon : page.polygons) {
    page.corners.insert(page.corners.end(), polygon.corners.begin(), polygon.corners.end());
    polygon.corners = std::span(page.corners).last(polygon.corners.size());
  }
  sealed = MakeCounted(std::move(page), corners * sizeof(MeshCorner));
  changed_.erase(changed_.begin(), end);
}

std::shared_ptr<const WalkableMesh> WalkableMesh::Editor::Finish() && {
  Seal();
  const std::size_t bytes = mesh_.pages_.capacity() * sizeof(mesh_.pages_[0]) +
                            mesh_.unused_polygons_.capacity() * sizeof(PolygonId) +
                            mesh_.unused_vertices_.capacity() * sizeof(VertexId);
  return MakeCounted(std::move(mesh_), bytes);
}

}  // namespace wayline::server
