#include "server/rpc/map_service.h"

#include "server/rpc/convert.h"
#include "server/rpc/gated_service.h"
#include "server/rpc/map_convert.h"
#include "server/rpc/map_download.h"
#include "server/rpc/map_upload.h"
#include "server/rpc/mesh_convert.h"
#include "server/rpc/paging.h"
#include "server/spaces/mesh/mesh_content.h"
#include "wayline/v1/maps.grpc.pb.h"

namespace wayline::server {
namespace {

// A page of a mesh's obstacles or links. Returns the next page's token.
template <typename Item, typename Message>
std::string FillMeshPage(const NamedSet<Item>& items, const std::string& token, int size,
                         google::protobuf::RepeatedPtrField<Message>& page) {
  return FillPage(items.After(token, size + 1), size, page, &Message::name,
                  [](const auto& item, Message& out) { ToProto(*item, out); });
}

class MapService final : public GatedService<v1::MapService> {
 public:
  explicit MapService(const Backend& backend)
      : GatedService(backend.gate), catalog_(backend.catalog), uploads_(backend.catalog) {
    Serve<v1::PutMapRequest>(Access::kCreate, CallKind::kStream,
                             [this](Call& call) { return ReceiveMap(call); });
    ServerStream(Access::kRead, &MapService::SendMap);
    Unary(Access::kRead, &MapService::AnswerGetMap);
    Unary(Access::kRead, &MapService::AnswerListMaps);
    Unary(Access::kWrite, &MapService::AnswerDeleteMap);
    Unary(Access::kWrite, &MapService::AnswerEditMap);
    Unary(Access::kCreate, &MapService::AnswerForkMap);
    Unary(Access::kRead, &MapService::AnswerListObstacles);
    Unary(Access::kRead, &MapService::AnswerListLinks);
  }

 private:
  absl::Status ReceiveMap(Call& call) {
    absl::Status unreadable;
    const auto read = [&](v1::PutMapRequest& next) {
      Parsed<v1::PutMapRequest> request;
      const absl::StatusOr<bool> came = call.Read(request);
      unreadable = came.status();
      if (came.value_or(false)) next = *request;
      return came.value_or(false);
    };
    const auto check = [&] {
      if (call.cancelled()) return absl::CancelledError("the upload was cancelled");
      return unreadable.ok() ? call.Authorize() : unreadable;
    };
    v1::PutMapResponse response;
    const absl::StatusOr<MapInfo> put = uploads_.Receive(read, check);
    if (Reply(put, response).ok()) {
      for (const std::string& note : put->notes) response.add_notes(ValidUtf8(note));
      call.Write(response);
    }
    return unreadable.ok() ? put.status() : unreadable;
  }

  absl::Status AnswerGetMap(const v1::GetMapRequest& request, v1::GetMapResponse& response) {
    return Reply(catalog_.Describe(request.name(), request.min_version()), response);
  }

  absl::Status SendMap(Call& call, const v1::ReadMapRequest& request) {
    return SendWholeMap(catalog_, request,
                        [&](const v1::ReadMapResponse& response) { return call.Write(response); });
  }

  absl::Status AnswerListMaps(const v1::ListMapsRequest& request, v1::ListMapsResponse& response) {
    const absl::StatusOr<int> size = PageSize(request.page_size());
    if (!size.ok()) return size.status();
    if (!request.page_token().empty() && !CheckMapName(request.page_token()).ok()) {
      return absl::InvalidArgumentError("the page token is not from a list of maps");
    }
    const auto maps = catalog_.List(request.page_token(), *size + 1);
    if (!maps.ok()) return maps.status();
    response.set_next_page_token(
        FillPage(*maps, *size, *response.mutable_maps(), &v1::MapInfo::name,
                 [&](const MapInfo& info, v1::MapInfo& out) { ToProto(info, catalog_, out); }));
    return absl::OkStatus();
  }

  absl::Status AnswerDeleteMap(const v1::DeleteMapRequest& request,
                               v1::DeleteMapResponse& /*response*/) {
    return catalog_.Remove(request.name(), request.if_uid());
  }

  absl::Status AnswerEditMap(const v1::EditMapRequest& request, v1::EditMapResponse& response) {
    const absl::StatusOr<Edit> edit = FromProto(request);
    if (!edit.ok()) return edit.status();
    const absl::StatusOr<EditResult> result = catalog_.Apply(request.name(), *edit);
    if (!result.ok()) return result.status();
    response.set_uid(result->uid);
    response.set_version(result->version);
    response.set_repeated_request(result->repeated_request);
    return absl::OkStatus();
  }

  absl::Status AnswerForkMap(const v1::ForkMapRequest& request, v1::ForkMapResponse& response) {
    return Reply(catalog_.Fork(request.name(), request.new_name(), FromProto(request.lifetime()),
                               request.min_version()),
                 response);
  }

  absl::Status AnswerListObstacles(const v1::ListObstaclesRequest& request,
                                   v1::ListObstaclesResponse& response) {
    const absl::StatusOr<int> size = PageSize(request.page_size());
    if (!size.ok()) return size.status();
    const absl::StatusOr<MeshPtr> mesh = MeshToList(request);
    if (!mesh.ok()) return mesh.status();
    if (*mesh) {
      response.set_next_page_token(FillMeshPage((*mesh)->obstacles(), request.page_token(), *size,
                                                *response.mutable_mesh_obstacles()));
      return absl::OkStatus();
    }
    const auto page = catalog_.ListObstacles(request.name(), request.page_token(), *size + 1,
                                             FeaturesFromProto(request.features()));
    if (!page.ok()) return page.status();
    response.set_next_page_token(
        FillPage(*page, *size, *response.mutable_obstacles(), &v1::Obstacle::name,
                 [](const Obstacle& obstacle, v1::Obstacle& out) { ToProto(obstacle, out); }));
    return absl::OkStatus();
  }

  absl::Status AnswerListLinks(const v1::ListLinksRequest& request,
                               v1::ListLinksResponse& response) {
    const absl::StatusOr<int> size = PageSize(request.page_size());
    if (!size.ok()) return size.status();
    const absl::StatusOr<MeshPtr> mesh = MeshToList(request);
    if (!mesh.ok()) return mesh.status();
    if (*mesh) {
      response.set_next_page_token(FillMeshPage((*mesh)->links(), request.page_token(), *size,
                                                *response.mutable_mesh_links()));
      return absl::OkStatus();
    }
    const auto page = catalog_.ListLinks(request.name(), request.page_token(), *size + 1);
    if (!page.ok()) return page.status();
    response.set_next_page_token(
        FillPage(*page, *size, *response.mutable_links(), &v1::Link::name,
                 [](const PlacedLink& link, v1::Link& out) { ToProto(link, out); }));
    return absl::OkStatus();
  }

  // Null if the map is a grid.
  template <typename Request>
  absl::StatusOr<MeshPtr> MeshToList(const Request& request) {
    const absl::StatusOr<MapInfo> info = catalog_.Describe(request.name());
    if (!info.ok()) return info.status();
    const MeshPtr& mesh = info->snapshot->mesh;
    if (!mesh) return mesh;
    absl::Status known =
        FeaturesFromProto(request.features()).Check(info->name, Topology::kMesh, 1);
    if (!known.ok()) return known;
    return mesh;
  }

  template <typename Response>
  absl::Status Reply(const absl::StatusOr<MapInfo>& info, Response& response) const {
    if (info.ok()) ToProto(*info, catalog_, *response.mutable_map());
    return info.status();
  }

  Catalog& catalog_;
  MapUploads uploads_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMapService(const Backend& backend) {
  return std::make_unique<MapService>(backend);
}

}  // namespace wayline::server
