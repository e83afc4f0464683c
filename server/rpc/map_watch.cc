#include "server/rpc/map_watch.h"

#include <algorithm>

#include "server/catalog/watch.h"
#include "server/rpc/convert.h"
#include "server/rpc/gate.h"
#include "server/rpc/map_convert.h"

namespace wayline::server {
namespace {

using WriteMapChange = absl::FunctionRef<bool(const v1::WatchMapResponse&)>;

// Sends one version, in as many responses as its patches need.
class VersionSender {
 public:
  VersionSender(std::uint64_t uid, std::uint64_t version, WriteMapChange write) : write_(write) {
    response_.set_uid(uid);
    response_.set_version(version);
  }

  v1::MapInfo& BeginSnapshot() { return *response_.mutable_snapshot(); }

  // Both are false once the client has gone.
  bool Add(const Rect& rect, const std::vector<TerrainId>& cells) {
    constexpr std::size_t kPatchOverheadBytes = 32;
    if (bytes_ >= kResponseBytes && !Send(/*continued=*/true)) return false;
    v1::Patch& patch = *response_.add_patches();
    ToProto(rect, *patch.mutable_rect());
    patch.set_cells(cells.data(), cells.size());
    bytes_ += cells.size() + kPatchOverheadBytes;
    return true;
  }
  bool Finish() { return Send(/*continued=*/false); }

 private:
  bool Send(bool continued) {
    response_.set_continued(continued);
    const bool sent = write_(response_);
    response_.clear_snapshot();
    response_.clear_patches();
    bytes_ = 0;
    return sent;
  }

  WriteMapChange write_;
  v1::WatchMapResponse response_;
  std::size_t bytes_ = 0;
};

bool SendMapSnapshot(const MapInfo& info, const Catalog& catalog, WriteMapChange write) {
  VersionSender sender(info.uid, info.version, write);
  ToProto(info, catalog, sender.BeginSnapshot());
  const CellTiles& cells = info.snapshot->content->cells();
  for (const Rect& chunk : ChunksOf(cells)) {
    if (!sender.Add(chunk, cells.Read(chunk))) return false;
  }
  return sender.Finish();
}

bool SendMapDelta(std::uint64_t uid, const Delta& delta, WriteMapChange write) {
  VersionSender sender(uid, delta.version, write);
  for (const Patch& patch : delta.patches) {
    if (!sender.Add(patch.rect, patch.cells)) return false;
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
  const auto opened = backend.catalog.Watch(request.name(), request.uid(), request.version());
  if (!opened.ok()) return opened.status();
  MapWatch& watch = **opened;
  while (true) {
    if (absl::Status status = check(); !status.ok()) return status;
    const auto step = watch.Next(std::chrono::steady_clock::now() + check_interval());
    if (!step.ok()) return step.status();
    bool heard = !step->snapshot || SendMapSnapshot(*step->snapshot, backend.catalog, write);
    for (const DeltaPtr& delta : step->deltas) {
      heard = heard && SendMapDelta(watch.uid(), *delta, write);
    }
    if (!heard) return absl::CancelledError("the watcher has gone");
  }
}

}  // namespace wayline::server
