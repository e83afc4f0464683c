#include "server/rpc/map_service.h"

#include "server/rpc/convert.h"
#include "server/rpc/gate.h"
#include "server/rpc/map_convert.h"
#include "server/rpc/map_upload.h"
#include "server/rpc/paging.h"
#include "wayline/v1/maps.grpc.pb.h"

namespace wayline::server {
namespace {

class MapService final : public v1::MapService::StreamedService {
 public:
  explicit MapService(const Backend& backend)
      : catalog_(backend.catalog), gate_(backend.gate), uploads_(backend.catalog) {}

  grpc::Status PutMap(grpc::ServerContext* call, grpc::ServerReader<v1::PutMapRequest>* reader,
                      v1::PutMapResponse* response) override {
    return gate_.Stream(*call, Access::kCreate, [&] {
      const auto read = [&](v1::PutMapRequest& next) {
        return gate_.Transfer(*call, [&] { return reader->Read(&next); });
      };
      const auto check = [&] {
        if (call->IsCancelled()) return absl::CancelledError("the upload was cancelled");
        return gate_.Authorize(*call, Access::kWrite);
      };
      return Reply(uploads_.Receive(read, check), *response);
    });
  }

  grpc::Status StreamedGetMap(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::GetMapRequest, v1::GetMapResponse>* exchange) override {
    return gate_.Unary(*call, Access::kRead, *exchange, [&](const auto& request, auto& response) {
      return Reply(catalog_.Describe(request.name(), request.min_version()), response);
    });
  }

  grpc::Status StreamedReadMap(
      grpc::ServerContext* call,
      grpc::ServerSplitStreamer<v1::ReadMapRequest, v1::ReadMapResponse>* stream) override {
    return gate_.ServerStream(*call, Access::kRead, *stream, [&](const auto& request) {
      const auto info = catalog_.Describe(request.name(), request.min_version());
      v1::ReadMapResponse response;
      if (absl::Status status = Reply(info, response); !status.ok()) return status;
      const CellTiles& tiles = info->snapshot->content->cells();
      for (const Rect& chunk : ChunksOf(tiles)) {
        const std::vector<TerrainId> cells = tiles.Read(chunk);
        response.set_cells(cells.data(), cells.size());
        if (!gate_.Transfer(*call, [&] { return stream->Write(response); })) {
          return absl::CancelledError("the reader has gone");
        }
        response.clear_map();
      }
      return absl::OkStatus();
    });
  }

  grpc::Status StreamedListMaps(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::ListMapsRequest, v1::ListMapsResponse>* exchange) override {
    return gate_.Unary(*call, Access::kRead, *exchange, [&](const auto& request, auto& response) {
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
    });
  }

  grpc::Status StreamedDeleteMap(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::DeleteMapRequest, v1::DeleteMapResponse>* exchange) override {
    return gate_.Unary(*call, Access::kWrite, *exchange,
                       [&](const auto& request, auto& /*response*/) {
                         return catalog_.Remove(request.name(), request.if_uid());
                       });
  }

  grpc::Status StreamedEditMap(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::EditMapRequest, v1::EditMapResponse>* exchange) override {
    return gate_.Unary(*call, Access::kWrite, *exchange, [&](const auto& request, auto& response) {
      const absl::StatusOr<Edit> edit = FromProto(request);
      if (!edit.ok()) return edit.status();
      const absl::StatusOr<EditResult> result = catalog_.Apply(request.name(), *edit);
      if (!result.ok()) return result.status();
      response.set_uid(result->uid);
      response.set_version(result->version);
      response.set_repeated_request(result->repeated_request);
      return absl::OkStatus();
    });
  }

  grpc::Status StreamedForkMap(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::ForkMapRequest, v1::ForkMapResponse>* exchange) override {
    return gate_.Unary(*call, Access::kCreate, *exchange, [&](const auto& request, auto& response) {
      return Reply(catalog_.Fork(request.name(), request.new_name(), FromProto(request.lifetime()),
                                 request.min_version()),
                   response);
    });
  }

  grpc::Status StreamedListLinks(
      grpc::ServerContext* /*call*/,
      grpc::ServerUnaryStreamer<v1::ListLinksRequest, v1::ListLinksResponse>* /*exchange*/)
      override {
    return {grpc::UNIMPLEMENTED, "this server keeps no links"};
  }

  grpc::Status StreamedListObstacles(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::ListObstaclesRequest, v1::ListObstaclesResponse>* exchange)
      override {
    return gate_.Unary(*call, Access::kRead, *exchange, [&](const auto& request, auto& response) {
      const absl::StatusOr<int> size = PageSize(request.page_size());
      if (!size.ok()) return size.status();
      const auto page = catalog_.ListObstacles(request.name(), request.page_token(), *size + 1);
      if (!page.ok()) return page.status();
      response.set_next_page_token(
          FillPage(*page, *size, *response.mutable_obstacles(), &v1::Obstacle::name,
                   [](const Obstacle& obstacle, v1::Obstacle& out) { ToProto(obstacle, out); }));
      return absl::OkStatus();
    });
  }

 private:
  template <typename Response>
  absl::Status Reply(const absl::StatusOr<MapInfo>& info, Response& response) const {
    if (info.ok()) ToProto(*info, catalog_, *response.mutable_map());
    return info.status();
  }

  Catalog& catalog_;
  Gate& gate_;
  MapUploads uploads_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMapService(const Backend& backend) {
  return std::make_unique<MapService>(backend);
}

}  // namespace wayline::server
