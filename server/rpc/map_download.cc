#include "server/rpc/map_download.h"

#include <algorithm>

#include "server/rpc/convert.h"
#include "server/rpc/map_convert.h"
#include "server/rpc/mesh_convert.h"
#include "server/spaces/mesh/mesh_content.h"

namespace wayline::server {
namespace {

// Fills one response after another. Each method is false once the client has gone.
class Download {
 public:
  using Write = absl::FunctionRef<bool(const v1::ReadMapResponse&)>;

  Download(const MapInfo& info, const Catalog& catalog, Write write) : write_(write) {
    ToProto(info, catalog, *response_.mutable_map());
  }

  bool SendGrid(const MapInfo& info, bool obstacles_apart, bool with_links) {
    const ContentPtr& shown = info.snapshot->content;
    return SendCells(*(obstacles_apart ? shown->ground() : shown)) &&
           (!obstacles_apart || SendObstacles(info.body->obstacles())) &&
           (!with_links || SendLinks(*info.body));
  }

  bool SendCells(const MapContent& content) {
    return std::ranges::all_of(ChunksOf(content.floors()), [&](const FloorRect& chunk) {
      const std::vector<TerrainId> cells =
          content.cells().Read(content.floors().RectOnSheet(chunk));
      response_.set_cells(cells.data(), cells.size());
      return Send();
    });
  }

  bool SendObstacles(const Obstacles& obstacles) {
    return std::ranges::all_of(obstacles, [&](const auto& obstacle) {
      return Add(*obstacle, *response_.mutable_furnishings()->add_obstacles());
    });
  }

  bool SendLinks(const MapBody& body) {
    return ForEachLink(body, [&](const PlacedLink& link) {
      return Add(link, *response_.mutable_furnishings()->add_links());
    });
  }

  bool SendMesh(const MeshContent& mesh, bool with_links) {
    const auto send_chunk = [&](v1::MeshChunk chunk) {
      *response_.mutable_mesh() = std::move(chunk);
      return Send();
    };
    const auto add_obstacle = [&](const MeshObstacle& obstacle) {
      return Add(obstacle, *response_.mutable_furnishings()->add_mesh_obstacles());
    };
    const auto add_link = [&](const MeshLink& link) {
      return Add(link, *response_.mutable_furnishings()->add_mesh_links());
    };
    return ForEachChunk(mesh.source(), send_chunk) && ForEachItem(mesh.obstacles(), add_obstacle) &&
           (!with_links || ForEachItem(mesh.links(), add_link));
  }

  bool Finish() { return !response_.has_furnishings() || Send(); }

 private:
  template <typename Item, typename Message>
  bool Add(const Item& item, Message& out) {
    ToProto(item, out);
    bytes_ += out.ByteSizeLong();
    return bytes_ < kResponseBytes || Send();
  }

  bool Send() {
    const bool sent = write_(response_);
    response_.Clear();
    bytes_ = 0;
    return sent;
  }

  Write write_;
  v1::ReadMapResponse response_;
  std::size_t bytes_ = 0;
};

}  // namespace

absl::Status SendWholeMap(Catalog& catalog, const v1::ReadMapRequest& request,
                          absl::FunctionRef<bool(const v1::ReadMapResponse&)> write) {
  const absl::StatusOr<MapInfo> info = catalog.Describe(request.name(), request.min_version());
  if (!info.ok()) return info.status();
  const Features features = FeaturesFromProto(request.features());
  if (absl::Status status = features.Check(info->name, info->layout.topology, info->layout.floors);
      !status.ok())
    return status;

  Download download(*info, catalog, write);
  const MeshPtr& mesh = info->snapshot->mesh;
  const bool heard = mesh ? download.SendMesh(*mesh, features.links)
                          : download.SendGrid(*info, request.obstacles_apart(), features.links);
  return heard && download.Finish() ? absl::OkStatus()
                                    : absl::CancelledError("the reader has gone");
}

}  // namespace wayline::server
