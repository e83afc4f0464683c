#pragma once

#include <imgui.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "viewer/ui/cell_painter.h"
#include "viewer/ui/surface.h"
#include "viewer/ui/terrain_layer.h"
#include "viewer/ui/texture.h"

namespace wayline::viewer {

// One floor of a grid. What fills or outlines cells is left out on the other floors.
class Canvas : public Surface {
 public:
  void Begin(MapCopy& map, Camera& camera);
  bool loading() const override { return terrain_.loading(); }
  bool Shows(Point point) const override { return point.floor == floor(); }
  std::string DescribeMouse() const override;

  const MapData& map() const { return copy().data(); }
  int floor() const { return camera_->floor; }
  Rect visible() const { return visible_; }
  // Brings these cells and their floor into view, if there are any.
  void Frame(Rect cells);

  // The cell under the mouse, if that is over the map.
  std::optional<Cell> hovered() const { return hovered_; }
  // The cell nearest the mouse, also when a drag leaves the map.
  Cell nearest() const { return nearest_; }

  void Image(const CellImage& image);
  // Nothing joins two points on different floors.
  void Line(std::span<const Point> points, Rgba color, float thickness) override;
  void Fill(Rect cells, Rgba color);
  // Only on squares.
  void Hatch(Rect cells, Rgba color);
  void Outline(Rect cells, Rgba color);
  // Of the hexes within `steps` of one.
  void OutlineHexes(Cell center, int steps, Rgba color);

 private:
  struct CachedImage {
    std::uint64_t revision = 0;
    std::optional<Texture> texture;
  };

  CellPainter painter() const { return {grid_, *camera_, origin_}; }
  // The edges between the hexes of `box` that are `inside` and those that are not.
  void HexBorder(Rect box, const std::function<bool(Cell)>& inside, Rgba color);

  Rect visible_;
  std::optional<Cell> hovered_;
  Cell nearest_;

  TerrainLayer terrain_;
  std::deque<CachedImage> images_;  // In the order in which a frame draws them.
  std::size_t images_drawn_ = 0;
};

}  // namespace wayline::viewer
