#include "viewer/model/raster.h"

#include <algorithm>
#include <atomic>

#include "maps/formats/image/palette.h"

namespace wayline::viewer {

std::uint64_t NewRevision() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Rect Intersection(Rect a, Rect b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(0, std::min(a.x + a.width, b.x + b.width) - x),
          std::max(0, std::min(a.y + a.height, b.y + b.height) - y), a.floor};
}

Rect BoundingBox(Rect a, Rect b) {
  if (IsEmpty(a)) return b;
  if (IsEmpty(b)) return a;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
          std::max(a.y + a.height, b.y + b.height) - y, a.floor};
}

Rect RectBetween(Cell corner, Cell opposite) {
  return BoundingBox({corner.x, corner.y, 1, 1, corner.floor}, {opposite.x, opposite.y});
}

Rect BoundingBox(const PackedCells& xy, const PackedCells& floors, int floor) {
  Rect box{0, 0, 0, 0};
  for (int i = 0; i < xy.size() / 2; ++i) {
    const Cell cell = CellOfList(xy, floors, i);
    if (cell.floor == floor) box = BoundingBox(box, RectBetween(cell, cell));
  }
  return box;
}

Rect Grown(Rect rect, int margin) {
  return {rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin,
          rect.floor};
}

bool Contains(Rect rect, Cell cell) {
  return cell.floor == rect.floor && cell.x >= rect.x && cell.y >= rect.y &&
         cell.x < rect.x + rect.width && cell.y < rect.y + rect.height;
}

TerrainColors ColorsOf(const v1::Layout& layout) {
  TerrainColors colors{};
  for (int id = 0; id < std::min<int>(layout.legend_size(), colors.size()); ++id) {
    const v1::Terrain& terrain = layout.legend(id);
    const maps::Color color =
        maps::TerrainColor({terrain.symbol(), terrain.cost(), terrain.blocked(), terrain.name(),
                            maps::ParseColor(terrain.color())});
    colors[id] = MakeColor(color.red, color.green, color.blue);
  }
  return colors;
}

std::vector<Rgba> RasterizeTerrain(const MapData& map, const TerrainColors& colors, Rect pixels,
                                   int level) {
  // Three 21-bit channels add in one instruction, and hold the sum of 64 x 64 cells.
  constexpr int kChannelBits = 21;
  constexpr int kMaxSummedLevel = 6;
  std::array<std::uint64_t, 256> wide{};
  for (std::size_t id = 0; id < wide.size(); ++id) {
    for (int channel = 0; channel < 3; ++channel) {
      wide[id] |= std::uint64_t{colors[id] >> 8 * channel & 255} << kChannelBits * channel;
    }
  }
  const int side = 1 << std::min(level, kMaxSummedLevel);
  const Rect whole{0, 0, map.width(), map.height()};

  std::vector<Rgba> image;
  image.reserve(static_cast<std::size_t>(pixels.width) * pixels.height);
  for (int y = pixels.y; y < pixels.y + pixels.height; ++y) {
    for (int x = pixels.x; x < pixels.x + pixels.width; ++x) {
      const Rect cells = Intersection({x << level, y << level, side, side}, whole);
      if (IsEmpty(cells)) {
        image.push_back(0);
        continue;
      }
      std::uint64_t sum = 0;
      for (int row = cells.y; row < cells.y + cells.height; ++row) {
        const std::uint8_t* ids = &map.cells[map.IndexOf({cells.x, row, pixels.floor})];
        for (int i = 0; i < cells.width; ++i) sum += wide[ids[i]];
      }
      const Rgba count = cells.width * cells.height;
      const auto mean = [&](int channel) {
        return static_cast<Rgba>(sum >> kChannelBits * channel & ((1 << kChannelBits) - 1)) / count;
      };
      image.push_back(MakeColor(mean(0), mean(1), mean(2)));
    }
  }
  return image;
}

CellImage::CellImage(Rect bounds) : origin_{bounds.x, bounds.y, bounds.floor} {
  constexpr int kMaxSide = 2048;
  if (IsEmpty(bounds)) return;
  while ((std::max(bounds.width, bounds.height) - 1) >> shift_ >= kMaxSide) ++shift_;
  width_ = ((bounds.width - 1) >> shift_) + 1;
  height_ = ((bounds.height - 1) >> shift_) + 1;
  pixels_.resize(static_cast<std::size_t>(width_) * height_);
}

int CellImage::IndexOf(Cell cell) const {
  if (cell.floor != origin_.floor) return -1;
  const int x = (cell.x - origin_.x) >> shift_;
  const int y = (cell.y - origin_.y) >> shift_;
  return x < 0 || y < 0 || x >= width_ || y >= height_ ? -1 : y * width_ + x;
}

Rgba CellImage::At(Cell cell) const {
  const int index = IndexOf(cell);
  return index < 0 ? 0 : pixels_[index];
}

void CellImage::Set(Cell cell, Rgba color) {
  if (const int index = IndexOf(cell); index >= 0) pixels_[index] = color;
}

void CellImage::Clear() { std::fill(pixels_.begin(), pixels_.end(), 0); }

}  // namespace wayline::viewer
