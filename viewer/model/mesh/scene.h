#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "viewer/model/point.h"
#include "wayline/mesh_data.h"

namespace wayline::viewer {

// A box with its sides along the axes.
struct Bounds {
  static Bounds Of(Point point) { return {point, point}; }

  void Add(Point point);
  Point center() const { return Between(least, most, 0.5); }
  // The four at its foot in order round it, and then those above them.
  std::array<Point, 8> Corners() const;

  Point least;
  Point most;
};

// A mesh's ground as triangles, in patches of neighbours so that those out of view can be skipped.
// It never changes, so threads share it.
class MeshScene {
 public:
  struct Triangle {
    std::array<std::uint32_t, 3> vertices;
    std::uint32_t polygon;
  };

  struct Patch {
    Bounds bounds;
    std::vector<Triangle> triangles;
  };

  struct Ground {
    Point point;
    std::uint8_t terrain = 0;
  };

  explicit MeshScene(const Mesh& mesh);

  const Bounds& bounds() const { return bounds_; }
  std::span<const Patch> patches() const { return patches_; }
  std::array<Point, 3> CornersOf(const Triangle& triangle) const;
  int polygons() const { return static_cast<int>(terrains_.size()); }
  std::uint8_t TerrainOf(std::uint32_t polygon) const { return terrains_[polygon]; }

  // The heights at which one storey ends and the next begins, rising. They are the fewest that
  // part all ground from the ground above it.
  const std::vector<double>& cuts() const { return cuts_; }
  int storeys() const { return static_cast<int>(cuts_.size()) + 1; }
  int StoreyAt(double height) const;

  // Straight above or below a point, and nearest to it.
  std::optional<Ground> GroundAt(Point point) const;

 private:
  void SortIntoPatches(const std::vector<Triangle>& triangles);
  void FindCuts();

  std::vector<Point> vertices_;
  std::vector<std::uint8_t> terrains_;
  std::vector<Patch> patches_;
  Bounds bounds_;
  std::vector<double> cuts_;
};

}  // namespace wayline::viewer
