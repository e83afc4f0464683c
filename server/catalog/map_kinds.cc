#include <fmt/core.h>

#include "server/catalog/grid/grid_base.h"
#include "server/catalog/map_body.h"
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
      break;
  }
  in.FailAsNewer("has an unknown topology");
  return in.status();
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
