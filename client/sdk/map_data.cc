#include "wayline/map_data.h"

#include <algorithm>
#include <cstring>

namespace wayline {
namespace {

bool PatchFits(const v1::Patch& patch, const v1::Layout& layout) {
  const v1::Rect& rect = patch.rect();
  return rect.floor() >= 0 && rect.floor() < FloorCount(layout) && rect.x() >= 0 && rect.y() >= 0 &&
         rect.width() >= 0 && rect.height() >= 0 && rect.width() <= layout.width() - rect.x() &&
         rect.height() <= layout.height() - rect.y() &&
         patch.cells().size() == static_cast<std::size_t>(rect.width()) * rect.height() &&
         std::ranges::all_of(patch.cells(), [&](char terrain) {
           return static_cast<std::uint8_t>(terrain) < layout.legend_size();
         });
}

std::uint64_t CountBlocked(std::span<const std::uint8_t> cells, const v1::Layout& layout) {
  return std::ranges::count_if(cells, [&](std::uint8_t id) { return layout.legend(id).blocked(); });
}

}  // namespace

absl::Status MapData::Apply(const v1::WatchMapResponse& update) {
  if (!update.has_snapshot() && update.uid() != info.uid()) {
    return absl::FailedPreconditionError("this update is for another map than the one held");
  }
  const v1::Layout& layout = update.has_snapshot() ? update.snapshot().layout() : info.layout();
  if (layout.topology() == v1::TOPOLOGY_MESH) {
    return absl::InvalidArgumentError("this update is of a mesh, which MeshData takes");
  }
  if (layout.width() <= 0 || layout.height() <= 0 || layout.legend().empty()) {
    return absl::InvalidArgumentError("a map update has no layout");
  }
  const std::size_t area =
      static_cast<std::size_t>(layout.width()) * layout.height() * FloorCount(layout);
  std::size_t covered = 0;
  for (const v1::Patch& patch : update.patches()) {
    if (!PatchFits(patch, layout)) {
      return absl::InvalidArgumentError("a patch of a map update does not fit the map");
    }
    covered += patch.cells().size();
  }
  if (update.has_snapshot()) {
    if (covered < area) return absl::InvalidArgumentError("a snapshot does not cover its map");
    info = update.snapshot();
    cells.assign(area, 0);
    links.clear();
    info.set_blocked_cells(layout.legend(0).blocked() ? area : 0);
  }

  for (const v1::Patch& patch : update.patches()) {
    const v1::Rect& rect = patch.rect();
    for (int y = 0; y < rect.height(); ++y) {
      const auto row =
          std::span(cells).subspan(IndexOf({rect.x(), rect.y() + y, rect.floor()}), rect.width());
      const std::uint64_t before = CountBlocked(row, layout);
      std::memcpy(row.data(), patch.cells().data() + y * row.size(), row.size());
      info.set_blocked_cells(info.blocked_cells() + CountBlocked(row, layout) - before);
    }
  }
  for (const std::string& name : update.removed_links()) links.erase(name);
  for (const v1::Link& link : update.placed_links()) links[link.name()] = link;
  if (!update.removed_links().empty() || !update.placed_links().empty())
    info.set_links(links.size());
  info.set_uid(update.uid());
  info.set_version(update.version());
  digest = update.digest();
  return absl::OkStatus();
}

}  // namespace wayline
