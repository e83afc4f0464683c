// The Client's calls to MapService.
#include <algorithm>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/sdk/ask.h"
#include "client/sdk/upload.h"
#include "wayline/client.h"

namespace wayline {
namespace {

using internal::Ask;
using internal::AskAllPages;
using internal::Call;
using internal::kChunkBytes;
using internal::Repeat;

template <typename Response>
absl::StatusOr<v1::MapInfo> MapOf(absl::StatusOr<Response> response) {
  if (!response.ok()) return response.status();
  return std::move(*response->mutable_map());
}

std::string NewRequestId() {
  std::random_device random;
  std::string id;
  for (int word = 0; word < 4; ++word) absl::StrAppend(&id, absl::Hex(random(), absl::kZeroPad8));
  return id;
}

std::size_t CellCount(const v1::Layout& layout) {
  return static_cast<std::size_t>(std::max(layout.width(), 0)) * std::max(layout.height(), 0) *
         FloorCount(layout);
}

absl::StatusOr<MapParts> Download(const internal::Route& route, std::string_view name,
                                  std::uint64_t min_version, bool obstacles_apart) {
  v1::ReadMapRequest request;
  request.set_name(std::string(name));
  request.set_min_version(min_version);
  request.set_obstacles_apart(obstacles_apart);
  route.OptIn(request);
  MapParts map;
  absl::Status status = RunCall(route, "MapService/ReadMap", Repeat::kSafe, [&](Call& call) {
    map = {};
    call.WriteLast(request);
    for (v1::ReadMapResponse chunk; call.Read(chunk);) {
      if (chunk.has_map()) map.info = chunk.map();
      map.cells.insert(map.cells.end(), chunk.cells().begin(), chunk.cells().end());
      map.furnishings.MergeFrom(chunk.furnishings());
    }
  });
  if (!status.ok()) return status;
  if (IsMesh(map.info.layout())) {
    return absl::InvalidArgumentError(
        absl::StrCat("map '", request.name(), "' is a mesh, which has no cells"));
  }
  if (map.cells.empty() || map.cells.size() != CellCount(map.info.layout()) ||
      std::ranges::max(map.cells) >= map.info.layout().legend_size()) {
    return absl::InternalError("the cells that the server sent do not match the map's layout");
  }
  return map;
}

}  // namespace

absl::StatusOr<v1::MapInfo> Client::PutMap(const v1::PutMapHeader& header,
                                           std::span<const std::uint8_t> cells) const {
  return PutMap(header, cells, {});
}

absl::StatusOr<v1::MapInfo> Client::PutMap(const v1::PutMapHeader& header,
                                           std::span<const std::uint8_t> cells,
                                           const v1::Furnishings& furnishings) const {
  const v1::Layout& layout = header.layout();
  if (cells.empty() || cells.size() != CellCount(layout)) {
    return absl::InvalidArgumentError(absl::StrCat(
        cells.size(), " cells do not make a map of ", layout.width(), " x ", layout.height(),
        FloorCount(layout) > 1 ? absl::StrCat(" x ", layout.floors(), " floors") : ""));
  }
  v1::PutMapResponse response;
  absl::Status status = RunCall(*route_, "MapService/PutMap", Repeat::kUnsafe, [&](Call& call) {
    v1::PutMapRequest request;
    *request.mutable_header() = header;
    // One floor goes without saying, and release 1 would refuse the field.
    if (layout.floors() == 1) request.mutable_header()->mutable_layout()->clear_floors();
    bool open = call.Write(request) && WriteFurnishings(call, furnishings);
    for (std::span rest = cells; open && !rest.empty();) {
      const std::size_t size = std::min(rest.size(), kChunkBytes);
      request.mutable_cells()->assign(reinterpret_cast<const char*>(rest.data()), size);
      rest = rest.subspan(size);
      open = rest.empty() ? call.WriteLast(request) : call.Write(request);
    }
    ReadAll(call, response);
  });
  if (!status.ok()) return status;
  return std::move(*response.mutable_map());
}

absl::StatusOr<MapData> Client::ReadMap(std::string_view name, std::uint64_t min_version) const {
  absl::StatusOr<MapParts> parts = Download(*route_, name, min_version, /*obstacles_apart=*/false);
  if (!parts.ok()) return parts.status();
  MapData map;
  map.info = std::move(parts->info);
  map.cells = std::move(parts->cells);
  for (const v1::Link& link : parts->furnishings.links()) map.links[link.name()] = link;
  return map;
}

absl::StatusOr<MapParts> Client::ExportMap(std::string_view name, std::uint64_t min_version) const {
  return Download(*route_, name, min_version, /*obstacles_apart=*/true);
}

absl::StatusOr<v1::MapInfo> Client::GetMap(std::string_view name, std::uint64_t min_version) const {
  v1::GetMapRequest request;
  request.set_name(std::string(name));
  request.set_min_version(min_version);
  return MapOf(Ask<v1::GetMapResponse>(*route_, "MapService/GetMap", request));
}

absl::StatusOr<std::vector<v1::MapInfo>> Client::ListMaps() const {
  return AskAllPages(*route_, "MapService/ListMaps", v1::ListMapsRequest(),
                     &v1::ListMapsResponse::mutable_maps);
}

absl::Status Client::DeleteMap(std::string_view name, std::uint64_t if_uid) const {
  v1::DeleteMapRequest request;
  request.set_name(std::string(name));
  request.set_if_uid(if_uid);
  return Ask<v1::DeleteMapResponse>(*route_, "MapService/DeleteMap", request, Repeat::kUnsafe)
      .status();
}

absl::StatusOr<v1::EditMapResponse> Client::EditMap(v1::EditMapRequest edit) const {
  if (edit.request_id().empty()) edit.set_request_id(NewRequestId());
  route_->OptIn(edit);
  return Ask<v1::EditMapResponse>(*route_, "MapService/EditMap", edit);
}

absl::StatusOr<v1::MapInfo> Client::ForkMap(std::string_view name, std::string_view new_name,
                                            const v1::Lifetime& lifetime,
                                            std::uint64_t min_version) const {
  v1::ForkMapRequest request;
  request.set_name(std::string(name));
  request.set_new_name(std::string(new_name));
  *request.mutable_lifetime() = lifetime;
  request.set_min_version(min_version);
  return MapOf(Ask<v1::ForkMapResponse>(*route_, "MapService/ForkMap", request, Repeat::kUnsafe));
}

absl::StatusOr<std::vector<v1::Obstacle>> Client::ListObstacles(std::string_view map) const {
  v1::ListObstaclesRequest request;
  request.set_name(std::string(map));
  route_->OptIn(request);
  // A mesh must be refused, and not taken for a grid without obstacles.
  auto& features = *request.mutable_features();
  features.erase(std::remove(features.begin(), features.end(), v1::FEATURE_MESHES), features.end());
  return AskAllPages(*route_, "MapService/ListObstacles", request,
                     &v1::ListObstaclesResponse::mutable_obstacles);
}

absl::StatusOr<std::vector<v1::Link>> Client::ListLinks(std::string_view map) const {
  v1::ListLinksRequest request;
  request.set_name(std::string(map));
  return AskAllPages(*route_, "MapService/ListLinks", request,
                     &v1::ListLinksResponse::mutable_links);
}

}  // namespace wayline
