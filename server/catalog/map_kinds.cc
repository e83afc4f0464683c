#include <fmt/core.h>

#include "server/catalog/grid/grid_base.h"
#include "server/catalog/map_body.h"
#include "server/catalog/mesh/mesh_base.h"
#include "server/storage/record_io.h"

namespace wayline::server {

absl::StatusOr<const MapKind*> KindOf(std::string_view layout_record) {
  RecordReader in(RecordKind::kLayout, "layout", layout_record);
  const std::uint64_t number = in.Number();
  switch (static_cast<Topology>(number <= UINT8_MAX ? number : 0)) {
    case Topology::kSquareGrid:
    case Topology::kHexOddR:
    case Topology::kHexEvenR:
    case Topology::kHexOddQ:
    case Topology::kHexEvenQ:
      return &GridKind();
    case Topology::kMesh:
      return &MeshKind();
  }
  in.FailAsNewer("has an unknown topology");
  return in.status();
}

absl::Status Missing(std::string_view what, std::string_view name) {
  return absl::InvalidArgumentError(fmt::format("the map has no {} named '{}'", what, name));
}

absl::Status UnreadableMap(std::string_view name, const absl::Status& cause) {
  const std::string why{cause.message()};
  if (absl::IsUnimplemented(cause)) {
    return absl::UnimplementedError(
        fmt::format("the stored map '{}' was made by a newer release of Wayline: {}", name, why));
  }
  return absl::DataLossError(fmt::format("the stored map '{}' is damaged: {}", name, why));
}

}  // namespace wayline::server
