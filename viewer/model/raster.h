// Cells as pixels, ready to become textures.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "viewer/model/palette.h"
#include "wayline/map_data.h"
#include "wayline/requests.h"

namespace wayline::viewer {

// Never the same twice in a process, nor 0. Tells a cache whether its source has changed.
std::uint64_t NewRevision();

// These three take no notice of floors, and give that of their first argument.
// Of no width or height if they do not meet.
Rect Intersection(Rect a, Rect b);
Rect BoundingBox(Rect a, Rect b);
Rect RectBetween(Cell corner, Cell opposite);
// Of the cells on one floor, which must not be negative. Of no width or height if there are none.
Rect BoundingBox(const PackedCells& xy, const PackedCells& floors, int floor);
Rect Grown(Rect rect, int margin);
bool Contains(Rect rect, Cell cell);
inline bool IsEmpty(Rect rect) { return rect.width <= 0 || rect.height <= 0; }

// The cell at `index` of a list and its floors.
inline Cell CellOfList(const PackedCells& xy, const PackedCells& floors, int index) {
  return {xy[2 * index], xy[2 * index + 1], index < floors.size() ? floors[index] : 0};
}

using TerrainColors = std::array<Rgba, 256>;
TerrainColors ColorsOf(const v1::Layout& layout);

// The rectangle `pixels` of a floor shrunk by 2^level, row by row. A pixel is the mean of its
// cells, so thin walls fade rather than flicker. Pixels off the map are transparent.
std::vector<Rgba> RasterizeTerrain(const MapData& map, const TerrainColors& colors, Rect pixels,
                                   int level);

// Colours over part of a floor. Past 2,048 cells a side, neighbouring cells share a pixel.
class CellImage {
 public:
  CellImage() = default;
  explicit CellImage(Rect bounds);

  // Cells outside the bounds are transparent, and cannot be set.
  Rgba At(Cell cell) const;
  void Set(Cell cell, Rgba color);
  void Clear();
  // Call after a series of changes.
  void Touch() { revision_ = NewRevision(); }

  // The cells that the pixels cover.
  Rect bounds() const {
    return {origin_.x, origin_.y, width_ << shift_, height_ << shift_, origin_.floor};
  }
  int width() const { return width_; }
  int height() const { return height_; }
  const std::vector<Rgba>& pixels() const { return pixels_; }
  std::uint64_t revision() const { return revision_; }

 private:
  // -1 outside the bounds.
  int IndexOf(Cell cell) const;

  Cell origin_;
  int shift_ = 0;
  int width_ = 0;
  int height_ = 0;
  std::vector<Rgba> pixels_;
  std::uint64_t revision_ = NewRevision();
};

}  // namespace wayline::viewer
