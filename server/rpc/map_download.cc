#include "server/rpc/map_download.h"

#include <algorithm>

#include "server/rpc/convert.h"
#include "server/rpc/map_convert.h"

namespace wayline::server {
namespace {

// Fills one response after another. Each method is false once the client has gone.
class Download {
 public:
  using Write = absl::FunctionRef<bool(const v1::ReadMapResponse&)>;

  Download(const MapInfo& info, const Catalog& catalog, Write write) : write_(write) {
    ToProto(info, catalog, *response_.mutable_map());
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

  const bool apart = request.obstacles_apart();
  const ContentPtr& shown = info->snapshot->content;
  Download download(*info, catalog, write);
  const bool heard = download.SendCells(*(apart ? shown->ground() : shown)) &&
                     (!apart || download.SendObstacles(info->body->obstacles())) &&
                     (!features.links || download.SendLinks(*info->body)) && download.Finish();
  return heard ? absl::OkStatus() : absl::CancelledError("the reader has gone");
}

}  // namespace wayline::server
