// A mesh is drawn in the background and without the GPU, into one image. So a frame costs the same
// for a million polygons as for ten, and the image also tells what lies under the mouse.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "viewer/model/background.h"
#include "viewer/model/mesh/projection.h"
#include "viewer/model/raster.h"

namespace wayline::viewer {

struct MeshShot {
  std::shared_ptr<const MeshScene> scene;
  std::shared_ptr<const MeshScene> region;  // A part of it to shade, or null.
  TerrainColors colors{};
  Projection projection;
  // Those above it are left out, and those below it dimmed.
  std::optional<int> storey;
  // The image's top-left corner on the projection's plane, its pixels to a unit there, and its
  // size.
  Point corner;
  double scale = 1;
  int width = 1;
  int height = 1;

  friend bool operator==(const MeshShot&, const MeshShot&) = default;
};

class MeshPicture {
 public:
  explicit MeshPicture(MeshShot shot);

  const MeshShot& shot() const { return shot_; }
  // Row by row, and transparent where there is no ground.
  const std::vector<Rgba>& pixels() const { return pixels_; }
  std::uint64_t revision() const { return revision_; }

  // The ground that shows at a place on the plane.
  std::optional<MeshScene::Ground> Pick(Point place) const;
  // Whether ground well above a point is in the way.
  bool Hides(Point point) const;
  // On the storey shown, and not hidden.
  bool Shows(Point point) const;

 private:
  static constexpr std::uint32_t kNoPolygon = UINT32_MAX;

  Point ToPixels(Point point) const;
  std::array<Point, 3> ToPixels(const std::array<Point, 3>& corners) const;
  // Unset if no ground shows there.
  std::optional<int> IndexAt(Point place) const;
  bool IsInView(const Bounds& bounds) const;
  void Draw(const MeshScene::Triangle& triangle, double ceiling);
  void Tint(const MeshScene& region);
  void Shade();

  MeshShot shot_;
  std::vector<Rgba> pixels_;
  std::vector<std::uint32_t> polygons_;
  std::vector<double> heights_;
  std::uint64_t revision_ = NewRevision();
};

// Keeps a picture in step with the shot that is wanted, drawing one at a time.
class MeshPainter {
 public:
  explicit MeshPainter(Background& background) : background_(background) {}

  void Update(const MeshShot& wanted);

  bool busy() const { return job_.running(); }
  // The last one finished, or null.
  const MeshPicture* picture() const { return picture_ ? &*picture_ : nullptr; }

 private:
  Background& background_;
  Job<MeshPicture> job_;
  std::optional<MeshPicture> picture_;
};

}  // namespace wayline::viewer
