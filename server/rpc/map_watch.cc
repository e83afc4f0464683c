#include "server/rpc/map_watch.h"

#include <algorithm>

#include "server/catalog/watch.h"
#include "server/rpc/convert.h"
#include "server/rpc/gate.h"
#include "server/rpc/map_convert.h"

namespace wayline::server {
namespace {

using WriteMapChange = absl::FunctionRef<bool(const v1::WatchMapResponse&)>;

// Sends one version, in as many responses as its patches and links need.
class VersionSender {
 public:
  VersionSender(const WatchCursor& version, WriteMapChange write) : write_(write) {
    response_.set_uid(version.uid);
    response_.set_version(version.version);
    response_.set_digest(version.digest);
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
  bool AddLink(const PlacedLink& link) {
    if (!MakeRoom(link.name.size() + link.kind.size())) return false;
    ToProto(link, *response_.add_placed_links());
    return true;
  }
  bool AddRemovedLink(const std::string& name) {
    if (!MakeRoom(name.size())) return false;
    response_.add_removed_links(name);
    return true;
  }
  bool Finish() { return Send(/*continued=*/false); }

 private:
  bool MakeRoom(std::size_t payload_bytes) {
    constexpr std::size_t kItemOverheadBytes = 48;
    if (bytes_ >= kResponseBytes && !Send(/*continued=*/true)) return false;
    bytes_ += payload_bytes + kItemOverheadBytes;
    return true;
  }

  bool Send(bool continued) {
    response_.set_continued(continued);
    const bool sent = write_(response_);
    response_.clear_snapshot();
    response_.clear_patches();
    response_.clear_placed_links();
    response_.clear_removed_links();
    bytes_ = 0;
    return sent;
  }

  WriteMapChange write_;
  v1::WatchMapResponse response_;
  std::size_t bytes_ = 0;
};

bool SendMapSnapshot(const MapInfo& info, const Catalog& catalog, bool with_links,
                     WriteMapChange write) {
  VersionSender sender({info.uid, info.version, info.snapshot->digest}, write);
  ToProto(info, catalog, sender.BeginSnapshot());
  const MapContent& content = *info.snapshot->content;
  for (const FloorRect& chunk : ChunksOf(content.floors())) {
    if (!sender.AddPatch(chunk, content.cells().Read(content.floors().RectOnSheet(chunk))))
      return false;
  }
  const auto add_link = [&](const PlacedLink& link) { return sender.AddLink(link); };
  return (!with_links || ForEachLink(*info.body, add_link)) && sender.Finish();
}

bool SendMapDelta(std::uint64_t uid, const Delta& delta, bool with_links, WriteMapChange write) {
  VersionSender sender({uid, delta.version, delta.digest}, write);
  for (const Patch& patch : delta.patches) {
    if (!sender.AddPatch(patch.rect, patch.cells)) return false;
  }
  if (!with_links) return sender.Finish();
  for (const std::string& name : delta.removed_links) {
    if (!sender.AddRemovedLink(name)) return false;
  }
  for (const PlacedLink& link : delta.placed_links) {
    if (!sender.AddLink(link)) return false;
  }
  return sender.Finish();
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
