#include "server/rpc/map_watch.h"

#include <algorithm>

#include "server/catalog/watch.h"
#include "server/rpc/convert.h"
#include "server/rpc/gate.h"
#include "server/rpc/map_convert.h"
#include "server/rpc/mesh_convert.h"
#include "server/spaces/mesh/mesh_content.h"

namespace wayline::server {
namespace {

using WriteMapChange = absl::FunctionRef<bool(const v1::WatchMapResponse&)>;

// Sends one version, in as many responses as it needs.
class VersionSender {
 public:
  VersionSender(const WatchCursor& version, WriteMapChange write)
      : version_(version), write_(write) {
    Begin();
  }

  v1::MapInfo& BeginSnapshot() { return *response_.mutable_snapshot(); }

  // All are false once the client has gone.
  bool AddPatch(const FloorRect& rect, const std::vector<TerrainId>& cells) {
    if (!MakeRoom(cells.size())) return false;
    v1::Patch& patch = *response_.add_patches();
    RectToProto(rect, *patch.mutable_rect());
    patch.set_cells(cells.data(), cells.size());
    return true;
  }
  bool Add(const PlacedLink& link) {
    if (!MakeRoom(link.name.size() + link.kind.size())) return false;
    ToProto(link, *response_.add_placed_links());
    return true;
  }
  bool AddChunk(v1::MeshChunk chunk) {
    if (response_.has_mesh() && !Send(/*continued=*/true)) return false;
    bytes_ += chunk.ByteSizeLong();
    *response_.mutable_mesh() = std::move(chunk);
    return true;
  }
  bool Add(const MeshLink& link) {
    if (!MakeRoom(link.name.size() + link.kind.size() + 2 * sizeof(Point3))) return false;
    ToProto(link, *response_.add_placed_mesh_links());
    return true;
  }
  bool Add(const MeshObstacle& obstacle) {
    if (!MakeRoom(obstacle.name.size() + sizeof(Box3))) return false;
    ToProto(obstacle, *response_.add_placed_mesh_obstacles());
    return true;
  }
  bool AddRemovedObstacle(const std::string& name) {
    if (!MakeRoom(name.size())) return false;
    response_.add_removed_mesh_obstacles(name);
    return true;
  }
  bool AddRemovedLink(const std::string& name) {
    if (!MakeRoom(name.size())) return false;
    response_.add_removed_links(name);
    return true;
  }
  bool Finish() { return Send(/*continued=*/false); }

 private:
  void Begin() {
    response_.Clear();
    response_.set_uid(version_.uid);
    response_.set_version(version_.version);
    response_.set_digest(version_.digest);
    bytes_ = 0;
  }

  bool MakeRoom(std::size_t payload_bytes) {
    constexpr std::size_t kItemOverheadBytes = 48;
    if (bytes_ >= kResponseBytes && !Send(/*continued=*/true)) return false;
    bytes_ += payload_bytes + kItemOverheadBytes;
    return true;
  }

  bool Send(bool continued) {
    response_.set_continued(continued);
    const bool sent = write_(response_);
    Begin();
    return sent;
  }

  const WatchCursor version_;
  WriteMapChange write_;
  v1::WatchMapResponse response_;
  std::size_t bytes_ = 0;
};

bool AddGrid(const MapInfo& info, bool with_links, VersionSender& sender) {
  const MapContent& content = *info.snapshot->content;
  for (const FloorRect& chunk : ChunksOf(content.floors())) {
    if (!sender.AddPatch(chunk, content.cells().Read(content.floors().RectOnSheet(chunk))))
      return false;
  }
  return !with_links ||
         ForEachLink(*info.body, [&](const PlacedLink& link) { return sender.Add(link); });
}

bool AddMesh(const MeshContent& mesh, bool with_links, VersionSender& sender) {
  const auto add = [&](const auto& item) { return sender.Add(item); };
  const auto add_chunk = [&](v1::MeshChunk chunk) { return sender.AddChunk(std::move(chunk)); };
  return ForEachChunk(mesh.source(), add_chunk) && ForEachItem(mesh.obstacles(), add) &&
         (!with_links || ForEachItem(mesh.links(), add));
}

bool SendMapSnapshot(const MapInfo& info, const Catalog& catalog, bool with_links,
                     WriteMapChange write) {
  VersionSender sender({info.uid, info.version, info.snapshot->digest}, write);
  ToProto(info, catalog, sender.BeginSnapshot());
  const MeshPtr& mesh = info.snapshot->mesh;
  return (mesh ? AddMesh(*mesh, with_links, sender) : AddGrid(info, with_links, sender)) &&
         sender.Finish();
}

bool SendMapDelta(std::uint64_t uid, const Delta& delta, bool with_links, WriteMapChange write) {
  VersionSender sender({uid, delta.version, delta.digest}, write);
  for (const Patch& patch : delta.patches) {
    if (!sender.AddPatch(patch.rect, patch.cells)) return false;
  }
  for (const std::string& name : delta.removed_mesh_obstacles) {
    if (!sender.AddRemovedObstacle(name)) return false;
  }
  const auto add = [&](const auto& item) { return sender.Add(item); };
  if (!std::ranges::all_of(delta.placed_mesh_obstacles, add)) return false;
  if (!with_links) return sender.Finish();
  for (const std::string& name : delta.removed_links) {
    if (!sender.AddRemovedLink(name)) return false;
  }
  return std::ranges::all_of(delta.placed_links, add) &&
         std::ranges::all_of(delta.placed_mesh_links, add) && sender.Finish();
}

}  // namespace

absl::Status StreamMapChanges(const Backend& backend, const v1::WatchMapRequest& request,
                              absl::FunctionRef<bool(const v1::WatchMapResponse&)> write,
                              absl::FunctionRef<absl::Status()> check) {
  // A change or the catalog's stop wakes a watch at once. It looks for a client that has gone less
  // often when there are many, so that idle ones cost little in all.
  const auto check_interval = [&] {
    return std::chrono::milliseconds(std::clamp(5 * backend.gate.streams(), 200, 5'000));
  };
  const Features features = FeaturesFromProto(request.features());
  const auto opened = backend.catalog.Watch(
      request.name(), {request.uid(), request.version(), request.digest()}, features);
  if (!opened.ok()) return opened.status();
  MapWatch& watch = **opened;
  while (true) {
    if (absl::Status status = check(); !status.ok()) return status;
    const auto step = watch.Next(std::chrono::steady_clock::now() + check_interval());
    if (!step.ok()) return step.status();
    bool heard =
        !step->snapshot || SendMapSnapshot(*step->snapshot, backend.catalog, features.links, write);
    for (const DeltaPtr& delta : step->deltas) {
      heard = heard && SendMapDelta(watch.uid(), *delta, features.links, write);
    }
    if (!heard) return absl::CancelledError("the watcher has gone");
  }
}

}  // namespace wayline::server
