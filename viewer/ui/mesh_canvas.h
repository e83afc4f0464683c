#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "viewer/model/mesh/picture.h"
#include "viewer/model/mesh/shapes.h"
#include "viewer/ui/surface.h"
#include "viewer/ui/texture.h"

namespace wayline::viewer {

// How the user looks at a mesh.
struct MeshView {
  bool orbiting = false;
  Orbit orbit;
  std::optional<int> storey;  // Unset shows all.
};

// A mesh. Tools draw on it between Begin and End, in the projection of the last picture finished.
class MeshCanvas : public Surface {
 public:
  explicit MeshCanvas(Background& background) : painter_(background) {}

  void Begin(MapCopy& map, Camera& camera, MeshView& view);
  // Asks for the next picture, if this one is out of date.
  void End();
  bool loading() const override { return painter_.busy() || fresh_; }
  bool Shows(Point point) const override;
  std::string DescribeMouse() const override;

  const MeshData& mesh() const { return *copy().mesh(); }
  // The point at this height that lies under the mouse.
  Point MouseAt(double height) const;

  void Line(std::span<const Point> points, Rgba color, float thickness) override;
  // A level circle.
  void Ring(Point center, double radius, Rgba color);
  void Solid(const Prism& prism, Rgba fill, Rgba edges);
  // Shades a part of the mesh for this frame. It may be null.
  void Shade(std::shared_ptr<const MeshScene> region) { wanted_.region = std::move(region); }
  // Level lines at round values of x and z.
  void DrawAxes();

 private:
  Point ToPlane(Point point) const override { return projection_.ToPlane(point); }
  bool IsOnStorey(const Prism& prism) const;
  void DrawPicture(const MeshPicture& picture);

  MeshPainter painter_;
  MeshShot wanted_;
  Projection projection_;
  std::uint8_t hovered_terrain_ = 0;
  bool fresh_ = false;  // A picture has arrived that has yet to be shown.
  std::optional<Texture> texture_;
  std::uint64_t texture_revision_ = 0;
};

}  // namespace wayline::viewer
