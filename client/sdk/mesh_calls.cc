// The Client's calls for meshes.
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/sdk/ask.h"
#include "client/sdk/mesh_chunks.h"
#include "client/sdk/upload.h"
#include "wayline/client.h"

namespace wayline {

absl::StatusOr<v1::PathAnswer> Client::FindMeshPath(std::string_view map, Vector3 start,
                                                    Vector3 goal) const {
  v1::Batch batch;
  AddMeshPath(AddGroup(batch, map), start, goal);
  Results results = Answer(std::move(batch));
  if (results.front().has_error()) return StatusOf(results.front());
  return std::move(*results.front().mutable_path());
}

absl::StatusOr<v1::PutMapResponse> Client::PutMesh(const v1::PutMapHeader& header, const Mesh& mesh,
                                                   const v1::Furnishings& furnishings) const {
  v1::PutMapRequest first;
  v1::Layout& layout = *(*first.mutable_header() = header).mutable_layout();
  layout.set_topology(v1::TOPOLOGY_MESH);
  // The layout may be one that the server described.
  if (layout.floors() == 1) layout.clear_floors();
  layout.mutable_mesh()->clear_bounds();
  internal::CountMesh(mesh, *layout.mutable_mesh());

  v1::PutMapResponse response;
  const auto exchange = [&](internal::Call& call) {
    // Each chunk is held back until the next is there, so that the last can end the stream.
    v1::PutMapRequest held;
    const auto write = [&](v1::MeshChunk& chunk) {
      const bool open = !held.has_mesh() || call.Write(held);
      held.mutable_mesh()->Swap(&chunk);
      return open;
    };
    if (call.Write(first) && internal::WriteFurnishings(call, furnishings) &&
        internal::SplitMesh(mesh, internal::kChunkBytes, write)) {
      held.mutable_mesh();  // An empty mesh is the server's to refuse.
      call.WriteLast(held);
    }
    ReadAll(call, response);
  };
  absl::Status status = RunCall(*route_, "MapService/PutMap", internal::Repeat::kUnsafe, exchange);
  if (!status.ok()) return status;
  return response;
}

absl::StatusOr<MeshData> Client::ReadMesh(std::string_view name, std::uint64_t min_version) const {
  v1::ReadMapRequest request;
  request.set_name(std::string(name));
  request.set_min_version(min_version);
  route_->OptIn(request);
  absl::StatusOr<v1::ReadMapResponse> whole =
      internal::Ask<v1::ReadMapResponse>(*route_, "MapService/ReadMap", request);
  if (!whole.ok()) return whole.status();
  if (!IsMesh(whole->map().layout())) {
    return absl::InvalidArgumentError(
        absl::StrCat("map '", request.name(), "' is a grid, which ReadMap reads"));
  }
  v1::WatchMapResponse snapshot;
  snapshot.set_uid(whole->map().uid());
  snapshot.set_version(whole->map().version());
  snapshot.mutable_snapshot()->Swap(whole->mutable_map());
  snapshot.mutable_mesh()->Swap(whole->mutable_mesh());
  *snapshot.mutable_placed_mesh_obstacles() = whole->furnishings().mesh_obstacles();
  *snapshot.mutable_placed_mesh_links() = whole->furnishings().mesh_links();
  MeshData data;
  if (absl::Status status = data.Apply(snapshot); !status.ok()) {
    return absl::InternalError(status.message());
  }
  return data;
}

absl::StatusOr<std::vector<v1::MeshObstacle>> Client::ListMeshObstacles(
    std::string_view map) const {
  v1::ListObstaclesRequest request;
  request.set_name(std::string(map));
  route_->OptIn(request);
  return internal::AskAllPages(*route_, "MapService/ListObstacles", request,
                               &v1::ListObstaclesResponse::mutable_mesh_obstacles);
}

absl::StatusOr<std::vector<v1::MeshLink>> Client::ListMeshLinks(std::string_view map) const {
  v1::ListLinksRequest request;
  request.set_name(std::string(map));
  route_->OptIn(request);
  return internal::AskAllPages(*route_, "MapService/ListLinks", request,
                               &v1::ListLinksResponse::mutable_mesh_links);
}

}  // namespace wayline
