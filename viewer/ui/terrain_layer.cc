#include "viewer/ui/terrain_layer.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "viewer/ui/opaque.h"

namespace wayline::viewer {
namespace {

constexpr int kCoarsestLevel = 6;

}  // namespace

Rect TerrainLayer::Place::Cells() const {
  const int side = kTilePixels << level;
  return {column * side, row * side, side, side};
}

void TerrainLayer::Draw(MapCopy& map, const CellPainter& painter, Rect visible) {
  constexpr std::chrono::milliseconds kBudget(8);
  constexpr std::size_t kMaxTiles = 384;  // 96 MiB.
  NoteChanges(map, visible.floor);
  loading_ = false;
  if (IsEmpty(visible)) return;

  const int level =
      std::clamp<int>(std::floor(-std::log2(painter.pixels_per_cell())), 0, kCoarsestLevel);
  const int side = kTilePixels << level;
  std::chrono::steady_clock::duration spent{};
  SetBlending(false);
  for (int row = visible.y / side; row * side < visible.y + visible.height; ++row) {
    for (int column = visible.x / side; column * side < visible.x + visible.width; ++column) {
      const Place place{level, column, row};
      const auto tile = tiles_.find(place);
      if (tile == tiles_.end() || !IsEmpty(tile->second.stale_cells)) {
        if (spent < kBudget) {
          const auto began = std::chrono::steady_clock::now();
          Refresh(map.data(), place);
          spent += std::chrono::steady_clock::now() - began;
        } else {
          loading_ = true;
        }
      }
      DrawTile(place, Intersection(place.Cells(), visible), painter);
    }
  }
  SetBlending(true);
  if (tiles_.size() > kMaxTiles) {
    // The coarse levels are few, and stand in for the others.
    std::erase_if(tiles_, [](const auto& entry) {
      return entry.first.level < 2 && entry.second.drawn_in_frame != ImGui::GetFrameCount();
    });
  }
}

void TerrainLayer::NoteChanges(MapCopy& map, int floor) {
  std::vector<Rect> changes = map.TakeChanges();
  const Rect whole{0, 0, map.data().width(), map.data().height(), floor};
  if (map.revision() != revision_ || whole != whole_) {
    revision_ = map.revision();
    colors_ = ColorsOf(map.info().layout());
    // A map of the same size is usually a fork, and its old tiles are better than a blank.
    if (whole != whole_) tiles_.clear();
    whole_ = whole;
    changes = {whole};
  }
  for (const Rect change : changes) {
    if (change.floor != floor) continue;
    for (auto& [place, tile] : tiles_) {
      tile.stale_cells = BoundingBox(tile.stale_cells, Intersection(change, place.Cells()));
    }
  }
}

void TerrainLayer::Refresh(const MapData& map, Place place) {
  const auto [entry, is_new] = tiles_.try_emplace(place);
  Tile& tile = entry->second;
  const Rect cells = is_new ? place.Cells() : tile.stale_cells;
  const int level = place.level;
  const Rect pixels =
      RectBetween({cells.x >> level, cells.y >> level, whole_.floor},
                  {(cells.x + cells.width - 1) >> level, (cells.y + cells.height - 1) >> level});
  tile.texture.Upload({pixels.x % kTilePixels, pixels.y % kTilePixels, pixels.width, pixels.height},
                      RasterizeTerrain(map, colors_, pixels, level));
  tile.stale_cells = {0, 0, 0, 0};
}

void TerrainLayer::DrawTile(Place place, Rect cells, const CellPainter& painter) {
  while (!tiles_.contains(place)) {
    if (place.level == kCoarsestLevel) return;
    place = {place.level + 1, place.column / 2, place.row / 2};
  }
  Tile& tile = tiles_.at(place);
  tile.drawn_in_frame = ImGui::GetFrameCount();
  painter.Paint(cells, tile.texture.id(), place.Cells());
}

}  // namespace wayline::viewer
