#include "server/catalog/history.h"

#include <algorithm>

namespace wayline::server {
namespace {

constexpr std::size_t kAllocationOverhead = 32;

// The smallest rectangle around the cells of a tile that differ.
std::optional<Rect> ChangedArea(const CellTiles& before, const CellTiles& after, int number) {
  const Rect area = after.tiling().Area(number);
  Cell least{kTileSide, kTileSide};
  Cell most{-1, -1};
  for (int y = 0; y < area.height; ++y) {
    const TerrainId* was = &before.tile(number)[y * kTileSide];
    const TerrainId* is = &after.tile(number)[y * kTileSide];
    if (std::equal(was, was + area.width, is)) continue;
    for (int x = 0; x < area.width; ++x) {
      if (was[x] == is[x]) continue;
      least = {std::min(least.x, x), std::min(least.y, y)};
      most = {std::max(most.x, x), y};
    }
  }
  if (most.y < 0) return std::nullopt;
  return Rect{area.x + least.x, area.y + least.y, most.x - least.x + 1, most.y - least.y + 1};
}

}  // namespace

void History::Record(const MapSnapshot& before, const MapSnapshot& after, std::size_t max_bytes) {
  const CellTiles& old_cells = before.content->cells();
  const CellTiles& cells = after.content->cells();
  Delta delta{.version = after.version, .bytes = sizeof(Delta) + 2 * kAllocationOverhead};
  for (const int number : cells.TilesChangedSince(old_cells)) {
    const std::optional<Rect> area = ChangedArea(old_cells, cells, number);
    if (!area) continue;
    delta.patches.push_back({*area, cells.Read(*area)});
    delta.bytes += sizeof(Patch) + kAllocationOverhead + delta.patches.back().cells.size();
    if (delta.bytes > max_bytes) break;  // Add will not keep it.
  }
  Add(std::make_shared<Delta>(std::move(delta)), max_bytes);
}

void History::Append(const History& later, std::size_t max_bytes) {
  if (later.deltas_.empty() ||
      (!deltas_.empty() && later.deltas_.front()->version != deltas_.back()->version + 1)) {
    *this = {};
  }
  for (const DeltaPtr& delta : later.deltas_) Add(delta, max_bytes);
}

void History::Add(DeltaPtr delta, std::size_t max_bytes) {
  bytes_ += delta->bytes;
  deltas_.push_back(std::move(delta));
  for (; bytes_ > max_bytes; deltas_.pop_front()) bytes_ -= deltas_.front()->bytes;
}

std::vector<DeltaPtr> History::After(std::uint64_t version, std::size_t limit) const {
  if (deltas_.empty() || version >= deltas_.back()->version ||
      version + 1 < deltas_.front()->version) {
    return {};
  }
  const auto first = deltas_.end() - static_cast<std::ptrdiff_t>(deltas_.back()->version - version);
  return {first, first + std::min<std::ptrdiff_t>(deltas_.end() - first, limit)};
}

void Progress::Step(MapState next, std::size_t max_history_bytes) {
  steps.Record(*state->snapshot, *next.snapshot, max_history_bytes);
  state = std::make_shared<MapState>(std::move(next));
}

}  // namespace wayline::server
