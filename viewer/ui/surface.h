#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/model/camera.h"
#include "viewer/model/grid.h"
#include "viewer/model/map_copy.h"
#include "viewer/ui/glyph.h"

namespace wayline::viewer {

struct LegendKey {
  Glyph glyph;
  Rgba color;
  std::string label;
};

// A map of any kind in the current window, with pan and zoom, for tools to draw on.
// Lengths are in cells, or a mesh's own units. Thicknesses and marker sizes are in pixels at
// scale 1.
class Surface {
 public:
  virtual ~Surface() = default;

  virtual bool loading() const = 0;
  // Lines and markers are faint where it does not: on another floor, or behind the ground.
  virtual bool Shows(Point point) const = 0;
  // For the status bar.
  virtual std::string DescribeMouse() const = 0;

  const MapCopy& copy() const { return *copy_; }
  const Grid& grid() const { return grid_; }
  double pixels_per_cell() const { return camera_->pixels_per_cell(); }
  ImVec2 ToScreen(Point point) const { return PlaneToScreen(ToPlane(point)); }
  bool IsInView(Point point, double radius_cells = 0) const {
    const ImVec2 there = ToScreen(point);
    return IsOnScreen(there, there, radius_cells * pixels_per_cell());
  }

  // The point under the mouse, if that is over the map.
  const std::optional<Point>& ground() const { return ground_; }
  bool IsMouseNear(Point point, double radius_cells = 0.5) const;
  // The left button went down in this frame: anywhere in the window, or on the map.
  bool clicked() const { return mouse_inside_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left); }
  bool pressed() const { return ground_ && clicked(); }
  // The right button came up without a drag.
  bool right_clicked() const;
  bool right_drag_pans() const { return right_drag_pans_; }

  virtual void Line(std::span<const Point> points, Rgba color, float thickness) = 0;
  void Arrow(Point from, Point to, Rgba color, float thickness);
  // About a cell wide, but never too small to see.
  void Marker(Glyph glyph, Point center, Rgba color, float least_radius = 7);
  // Of its true size.
  void Shape(Glyph glyph, Point center, double radius_cells, Rgba color);
  // A convex polygon, which is never faint.
  void Patch(std::span<const Point> corners, Rgba color);
  // A label above a point.
  void Tag(Point point, const std::string& text);
  static Rgba Faded(Rgba color);

  // Adds to this frame's legend, unless the label is there.
  void Key(Glyph glyph, Rgba color, const std::string& label);
  const std::vector<LegendKey>& keys() const { return keys_; }
  // What the tool knows of the place under the mouse, for the status bar.
  std::string readout;

 protected:
  // Begins a frame in which the camera looks at a plane of this size.
  void Open(MapCopy& map, Camera& camera, Point plane, bool right_drag_pans);
  virtual Point ToPlane(Point point) const { return point; }
  ImVec2 PlaneToScreen(Point place) const;
  Point MouseOnPlane() const;
  void Polyline(std::span<const Point> points, Rgba color, float thickness);

  Camera* camera_ = nullptr;
  Grid grid_;
  ImVec2 origin_;
  ImVec2 size_;
  bool mouse_inside_ = false;
  std::optional<Point> ground_;

 private:
  void TakeInput();
  bool IsOnScreen(ImVec2 least, ImVec2 most, float margin) const;

  const MapCopy* copy_ = nullptr;
  bool right_drag_pans_ = true;
  std::vector<LegendKey> keys_;
};

}  // namespace wayline::viewer
