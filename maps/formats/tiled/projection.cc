#include "maps/formats/tiled/projection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/tiled/tmx.h"

namespace wayline::maps {

absl::StatusOr<Projection> Projection::Read(const Source& source, const Json& map) {
  JsonFields fields(source);
  const std::string orientation = fields.String(map, "orientation", "orthogonal");
  if (!IsOneOf(orientation, {"orthogonal", "isometric", "oblique", "hexagonal"})) {
    return RefuseAt(source, map,
                    fmt::format("the orientation is {}; only orthogonal, isometric, oblique and "
                                "hexagonal maps are read",
                                Quoted(orientation)));
  }
  Projection projection;
  Point& tile = projection.tile_size_;
  tile.x = fields.Int(map, "tilewidth");
  tile.y = fields.Int(map, "tileheight");
  if (tile.x < 1 || tile.y < 1) fields.Fail("tilewidth and tileheight must be at least 1");
  MAPS_RETURN_IF_ERROR(fields.status());
  projection.pitch_ = orientation == "isometric" ? Point{tile.y, tile.y} : tile;
  projection.pixels_to_cells_ = Transform::Scale(1 / projection.pitch_.x, 1 / projection.pitch_.y);
  if (orientation == "isometric") {
    projection.orientation_ = Orientation::kIsometric;
    projection.pixels_to_screen_ = IsometricSlant(tile);
  } else if (orientation == "oblique") {
    projection.orientation_ = Orientation::kOblique;
    const Point skew{fields.Number(map, "skewx", 0), fields.Number(map, "skewy", 0)};
    if (skew.x * skew.y == tile.x * tile.y)
      fields.Fail("skewx and skewy flatten the map to a line");
    projection.pixels_to_screen_ = {{}, {1, skew.y / tile.x}, {skew.x / tile.y, 1}};
  } else if (orientation == "hexagonal") {
    projection.ReadHexes(fields, map);
  }
  MAPS_RETURN_IF_ERROR(fields.status());
  return projection;
}

// Worked out for shifted rows, and swapped for columns. Tiled halves in whole pixels.
void Projection::ReadHexes(JsonFields& fields, const Json& map) {
  orientation_ = Orientation::kHexagonal;
  const std::string axis = fields.String(map, "staggeraxis", "y");
  const std::string index = fields.String(map, "staggerindex", "odd");
  if (!IsOneOf(axis, {"x", "y"})) fields.Fail("staggeraxis must be x or y");
  if (!IsOneOf(index, {"odd", "even"})) fields.Fail("staggerindex must be odd or even");
  const bool rows = axis == "y";
  const Transform swap = rows ? Transform() : Transform::SwapAxes();
  const Point tile = swap(tile_size_);
  const double side = fields.Int(map, "hexsidelength", 0);
  if (std::min(tile.x, tile.y) < 2 || side < 0 || side > tile.y) {
    return fields.Fail(fmt::format("a hexsidelength of {} does not fit tiles of {} x {}", side,
                                   tile_size_.x, tile_size_.y));
  }
  const double slope = std::floor((tile.y - side) / 2);  // The height of a slanted edge.
  const Point pitch{2 * std::floor(tile.x / 2), slope + side};
  pitch_ = swap(pitch);
  tile_size_ = swap({pitch.x, pitch.y + slope});
  lattice_ = {HexTopology(rows, index == "odd"), (slope + side / 2) / pitch.y};
  pixels_to_cells_ =
      Transform{swap({0, -slope / 2})}.Then(Transform::Scale(1 / pitch_.x, 1 / pitch_.y));
}

Transform Projection::IsometricSlant(Point tile) {
  const double across = tile.x / tile.y / 2;
  return {{}, {across, 0.5}, {-across, 0.5}};
}

void Projection::Crop(std::int64_t left, std::int64_t top) {
  crop_ = {static_cast<double>(left), static_cast<double>(top)};
  pixels_to_cells_ = pixels_to_cells_.Then(Transform::Move(-crop_.x, -crop_.y));
  Topology& topology = lattice_.topology;
  if (topology != Topology::kSquare && (ShiftsRows(topology) ? top : left) % 2 != 0) {
    topology = HexTopology(ShiftsRows(topology), /*odd=*/!IsShifted(topology, 1));
  }
}

Transform Projection::AroundObject(Point position, double rotation, Point offset) const {
  return Transform::Clockwise(rotation)
      .Then({offset})
      .Then(pixels_to_screen_.Inverse())
      .Then({position})
      .Then(pixels_to_cells_);
}

Transform Projection::AroundCell(Cell cell) const {
  const Point to_centre = orientation_ == Orientation::kOblique
                              ? pixels_to_screen_({tile_size_.x / 2, -tile_size_.y / 2})
                              : Point{tile_size_.x / 2, -tile_size_.y / 2};
  Transform from_centre = ScreenToCells();
  from_centre.origin = lattice_.CentreOf(cell);
  return Transform::Move(-to_centre.x, -to_centre.y).Then(from_centre);
}

Cell Projection::ShiftOf(Cell cell, Point offset) const {
  Transform moved = ScreenToCells();
  moved.origin = {};
  const Point by = moved(offset);
  if (orientation_ != Orientation::kHexagonal) {
    return lattice_.CellAt({std::round(by.x), std::round(by.y)});
  }
  const Cell target = lattice_.CellAt(Transform{by}(lattice_.CentreOf(cell)));
  return {target.x - cell.x, target.y - cell.y};
}

std::optional<Placement> Projection::PlacementInPixels(int width, int height) const {
  const Point origin{crop_.x * pitch_.x, crop_.y * pitch_.y};
  if (orientation_ != Orientation::kHexagonal) {
    if (pitch_.x != pitch_.y) return std::nullopt;
    return Placement{pitch_.x, origin.x, origin.y};
  }
  // No hex of whole pixels is regular. It will do if the last row is out by under a quarter.
  const bool rows = ShiftsRows(lattice_.topology);
  const Point pitch = rows ? pitch_ : Point{pitch_.y, pitch_.x};
  const double drift = std::abs(pitch.y / pitch.x - kHexRowPitch) * (rows ? height : width);
  if (drift >= 0.25) return std::nullopt;
  return Placement{pitch.x, origin.x, origin.y};
}

Placement Projection::PlacementInCells() const {
  return {1, crop_.x * (ShiftsColumns(lattice_.topology) ? kHexRowPitch : 1),
          crop_.y * (ShiftsRows(lattice_.topology) ? kHexRowPitch : 1)};
}

}  // namespace wayline::maps
