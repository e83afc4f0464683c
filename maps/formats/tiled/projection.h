#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "maps/formats/grid_map.h"
#include "maps/formats/json/json.h"
#include "maps/formats/lattice.h"
#include "maps/formats/source.h"

namespace wayline::maps {

// How a Tiled map's three planes relate. Objects are measured in *pixels*, which isometric and
// oblique maps slant. Pictures, rotations and offsets are measured on the *screen*. *Cells* are
// the units of the lattice.
class Projection {
 public:
  enum class Orientation { kOrthogonal, kIsometric, kOblique, kHexagonal };

  static absl::StatusOr<Projection> Read(const Source& source, const Json& map);

  // From pixels to the screen, for isometric tiles of this size.
  static Transform IsometricSlant(Point tile);

  // Makes this cell of Tiled's the cell 0,0.
  void Crop(std::int64_t left, std::int64_t top);

  Orientation orientation() const { return orientation_; }
  Point tile_size() const { return tile_size_; }
  const Lattice& lattice() const { return lattice_; }
  const Transform& pixels_to_screen() const { return pixels_to_screen_; }

  // To cells, from the screen round an object's position. `offset` is its layer's.
  Transform AroundObject(Point position, double rotation, Point offset) const;

  // To cells, from the screen round the corner on which the cell's tile stands, its bottom left.
  Transform AroundCell(Cell cell) const;

  // How far a layer's offset moves the tile in this cell: into the cell that takes its centre.
  Cell ShiftOf(Cell cell, Point offset) const;

  // In Tiled's pixels, unless the cells of a map of this size are too far from regular for that.
  std::optional<Placement> PlacementInPixels(int width, int height) const;
  Placement PlacementInCells() const;

 private:
  void ReadHexes(JsonFields& fields, const Json& map);
  Transform ScreenToCells() const { return pixels_to_screen_.Inverse().Then(pixels_to_cells_); }

  Orientation orientation_ = Orientation::kOrthogonal;
  Point tile_size_;
  Point pitch_;  // From column to column and from row to row, in pixels.
  Point crop_;   // In cells.
  Lattice lattice_;
  Transform pixels_to_screen_;
  Transform pixels_to_cells_;
};

}  // namespace wayline::maps
