#include "viewer/model/grid.h"

#include <numbers>

#include "maps/formats/topology.h"
#include "viewer/model/raster.h"

namespace wayline::viewer {
namespace {

constexpr double kHexRadius = std::numbers::inv_sqrt3;

}  // namespace

Grid::Grid(const v1::Layout& layout) {
  layout_.set_topology(layout.topology());
  layout_.set_width(layout.width());
  layout_.set_height(layout.height());
}

Point Grid::size() const {
  const Point margin = CornerOf(0, 0);
  const Point end = CornerOf(layout_.width(), layout_.height());
  return {end.x + margin.x, end.y + margin.y};
}

Point Grid::CenterOf(Cell cell, int unit_size) const {
  if (!hex()) return viewer::CenterOf(cell, unit_size);
  const WorldPosition center = CellToWorld(layout_, cell);
  return {center.x, center.y, cell.floor};
}

std::vector<Point> Grid::CentersOf(std::span<const Cell> cells, int unit_size) const {
  std::vector<Point> points;
  points.reserve(cells.size());
  for (const Cell cell : cells) points.push_back(CenterOf(cell, unit_size));
  return points;
}

Cell Grid::CellAt(Point point) const {
  return WorldToCell(layout_, {point.x, point.y}, point.floor);
}

Cell Grid::CellOfUnit(Point center, int unit_size) const {
  const double back = hex() ? 0 : (unit_size - 1) / 2.0;
  return CellAt({center.x - back, center.y - back, center.floor});
}

Rect Grid::CellsIn(Point least, Point most) const {
  const Rect corners = RectBetween(CellAt(least), CellAt(most));
  return Intersection(Grown(corners, hex() ? 1 : 0), {0, 0, layout_.width(), layout_.height()});
}

Point Grid::CornerOf(double column, double row) const {
  if (!hex()) return {column, row};
  const auto across = [](double line) { return kHexRadius + (line - 0.5) * maps::kHexRowPitch; };
  return HasShiftedRows(topology()) ? Point{column + 0.25, across(row)}
                                    : Point{across(column), row + 0.25};
}

std::array<Point, 6> Grid::HexCorners(Cell cell) const {
  constexpr double kHalf = kHexRadius / 2;
  static constexpr std::array<Point, 6> kPointed = {{{0.5, -kHalf},
                                                     {0.5, kHalf},
                                                     {0, kHexRadius},
                                                     {-0.5, kHalf},
                                                     {-0.5, -kHalf},
                                                     {0, -kHexRadius}}};
  static constexpr std::array<Point, 6> kFlat = {{{kHexRadius, 0},
                                                  {kHalf, 0.5},
                                                  {-kHalf, 0.5},
                                                  {-kHexRadius, 0},
                                                  {-kHalf, -0.5},
                                                  {kHalf, -0.5}}};
  const Point center = CenterOf(cell);
  std::array<Point, 6> corners = HasShiftedRows(topology()) ? kPointed : kFlat;
  for (Point& corner : corners) corner = {center.x + corner.x, center.y + corner.y, cell.floor};
  return corners;
}

}  // namespace wayline::viewer
