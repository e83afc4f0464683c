#pragma once

#include <imgui.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/model/camera.h"
#include "viewer/model/map_copy.h"
#include "viewer/ui/cell_painter.h"
#include "viewer/ui/glyph.h"
#include "viewer/ui/terrain_layer.h"
#include "viewer/ui/texture.h"

namespace wayline::viewer {

struct LegendKey {
  Glyph glyph;
  Rgba color;
  std::string label;
};

// The map in the current window, with pan and zoom. Tools draw on it after Begin.
// Places are in cells, and thicknesses and marker sizes in pixels at scale 1.
// Lines and markers on other floors than the one shown are faint, and the rest is left out.
class Canvas {
 public:
  void Begin(MapCopy& map, Camera& camera);
  bool loading() const { return terrain_.loading(); }

  const MapData& map() const { return map_->data(); }
  const Grid& grid() const { return grid_; }
  int floor() const { return camera_->floor; }
  double pixels_per_cell() const { return camera_->pixels_per_cell(); }
  Rect visible() const { return visible_; }
  ImVec2 ToScreen(Point point) const;
  // Brings these cells and their floor into view, if there are any.
  void Frame(Rect cells);

  // The cell under the mouse, if that is over the map.
  std::optional<Cell> hovered() const { return hovered_; }
  // The cell nearest the mouse, also when a drag leaves the map.
  Cell nearest() const { return nearest_; }
  bool IsMouseNear(Point point) const;
  // The left button went down on the map in this frame.
  bool pressed() const { return hovered_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left); }
  // The right button came up without having panned.
  bool right_clicked() const;

  void Image(const CellImage& image);
  // Nothing joins two points on different floors.
  void Line(std::span<const Point> points, Rgba color, float thickness);
  void Arrow(Point from, Point to, Rgba color, float thickness);
  // About a cell wide, but never too small to see.
  void Marker(Glyph glyph, Point center, Rgba color, float least_radius = 7);
  // Of its true size.
  void Shape(Glyph glyph, Point center, double radius_cells, Rgba color);
  void Fill(Rect cells, Rgba color);
  void Outline(Rect cells, Rgba color);
  // Of the hexes within `steps` of one.
  void OutlineHexes(Cell center, int steps, Rgba color);
  // A label above a point.
  void Tag(Point point, const std::string& text);

  // Adds to this frame's legend, unless the label is there.
  void Key(Glyph glyph, Rgba color, const std::string& label);
  const std::vector<LegendKey>& keys() const { return keys_; }
  // What the tool knows of the hovered cell, for the status bar.
  std::string readout;

 private:
  struct CachedImage {
    std::uint64_t revision = 0;
    std::optional<Texture> texture;
  };

  CellPainter painter() const { return {grid_, *camera_, origin_}; }
  Rgba OnFloor(int floor, Rgba color) const;
  void Polyline(std::span<const Point> points, Rgba color, float thickness);
  // The edges between the hexes of `box` that are `inside` and those that are not.
  void HexBorder(Rect box, const std::function<bool(Cell)>& inside, Rgba color);
  void TakeInput();
  bool IsOnScreen(ImVec2 least, ImVec2 most, float margin) const;

  MapCopy* map_ = nullptr;
  Camera* camera_ = nullptr;
  Grid grid_;
  ImVec2 origin_;
  ImVec2 size_;
  Rect visible_;
  bool mouse_inside_ = false;
  std::optional<Cell> hovered_;
  Cell nearest_;

  TerrainLayer terrain_;
  std::deque<CachedImage> images_;  // In the order in which a frame draws them.
  std::size_t images_drawn_ = 0;
  std::vector<LegendKey> keys_;
};

}  // namespace wayline::viewer
