#include "server/catalog/mesh/mesh_records.h"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "server/catalog/mesh/mesh_draft.h"
#include "server/storage/records.h"

namespace wayline::server {
namespace {

std::string EncodeMeshLayout(const MapLayout& layout) {
  const MeshLayout& mesh = layout.mesh;
  RecordWriter out(RecordKind::kLayout, kMeshFormat);
  out.Number(static_cast<std::uint64_t>(Topology::kMesh));
  for (const std::size_t count :
       {mesh.vertices, mesh.polygons, mesh.corners, mesh.detail_triangles})
    out.Number(count);
  out.Real(mesh.join_height);
  WritePoint(mesh.bounds.min, out);
  WritePoint(mesh.bounds.max, out);
  WriteLegend(layout.legend, out);
  return out.Seal();
}

// The lists of numbers, in the order of the record.
template <typename Source>
auto NumberListsOf(Source& source) {
  return std::array{&source.corner_counts, &source.corners, &source.terrains, &source.detail_counts,
                    &source.detail_corners};
}

// Running out of memory says nothing about the record.
absl::Status InvalidMesh(const absl::Status& status) {
  if (absl::IsResourceExhausted(status)) return status;
  return absl::DataLossError(fmt::format("its mesh is invalid: {}", std::string{status.message()}));
}

}  // namespace

MapLayout LayoutOf(const MeshContent& content) {
  const MeshSource& source = content.source();
  return {.topology = Topology::kMesh,
          .legend = source.legend,
          .mesh = {source.vertices.size(), source.corner_counts.size(), source.corners.size(),
                   source.detail_corners.size() / 3, source.join_height, content.joined().bounds}};
}

absl::StatusOr<MapLayout> DecodeMeshLayout(std::string_view record) {
  RecordReader in(RecordKind::kLayout, "layout", record);
  MapLayout layout{static_cast<Topology>(in.Number())};
  layout.mesh = {in.Number(), in.Number(), in.Number(),
                 in.Number(), in.Real(),   {ReadPoint(in), ReadPoint(in)}};
  layout.legend = ReadLegend(in);
  return in.Finish(std::move(layout));
}

StoredBase EncodeMesh(const MeshContent& content) {
  const MeshSource& source = content.source();
  RecordWriter out(RecordKind::kCells, kMeshFormat);
  out.Number(source.vertices.size());
  for (const Point3 vertex : source.vertices) WritePoint(vertex, out);
  for (const std::vector<std::uint32_t>* list : NumberListsOf(source)) {
    out.Number(list->size());
    for (const std::uint32_t number : *list) out.Number(number);
  }
  std::vector<Change> links;
  content.links().ForEach(
      [&](const MeshLinks::ItemPtr& link) { links.emplace_back(MeshLink(*link)); });
  WriteChanges(links, out);
  return {EncodeMeshLayout(LayoutOf(content)), out.Seal()};
}

absl::StatusOr<MeshPtr> DecodeMesh(const StoredBase& base) {
  absl::StatusOr<MapLayout> layout = DecodeMeshLayout(base.layout);
  if (!layout.ok()) return layout.status();
  MeshSource source{std::move(layout->legend), layout->mesh.join_height};
  std::vector<Change> links;
  {
    RecordReader in(RecordKind::kCells, "polygons", base.cells);
    source.vertices.resize(in.Count());
    for (Point3& vertex : source.vertices) vertex = ReadPoint(in);
    for (std::vector<std::uint32_t>* list : NumberListsOf(source)) {
      list->resize(in.Count());
      for (std::uint32_t& number : *list) number = in.Int();
    }
    links = ReadChanges(in);
    if (absl::Status status = in.Finish(); !status.ok()) return status;
  }
  const absl::StatusOr<MeshPtr> bare = MeshContent::Create(std::move(source));
  if (!bare.ok()) return InvalidMesh(bare.status());
  MeshDraft draft(**bare, IfMissing::kRefuse);
  if (absl::Status status = draft.Apply(links); !status.ok()) return InvalidMesh(status);
  return std::move(draft).Finish();
}

std::string EncodeMeshCheckpoint(std::span<const Change> changes) {
  RecordWriter out(RecordKind::kCheckpoint, kMeshFormat);
  WriteChanges(changes, out);
  return out.Seal();
}

absl::StatusOr<std::vector<Change>> DecodeMeshCheckpoint(std::string_view record) {
  RecordReader in(RecordKind::kCheckpoint, "checkpoint", record);
  return in.Finish(ReadChanges(in));
}

}  // namespace wayline::server
