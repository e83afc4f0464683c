#include "tests/benchmarks/meshes/detour_peer.h"

#include <recastnavigation/DetourAlloc.h>

#include <array>
#include <cmath>
#include <fstream>
#include <utility>

namespace wayline::server {
namespace {

template <typename T>
T ReadRaw(std::istream& in) {
  T value = {};
  in.read(reinterpret_cast<char*>(&value), sizeof(value));
  return value;
}

std::array<float, 3> AsFloats(Point3 point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

}  // namespace

DetourPeer::DetourPeer(const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  const int tiles = ReadRaw<std::array<int, 3>>(in).back();
  const auto params = ReadRaw<dtNavMeshParams>(in);
  mesh_.init(&params);
  for (int i = 0; i < tiles; ++i) {
    const auto reference = ReadRaw<dtTileRef>(in);
    const int size = ReadRaw<int>(in);
    void* data = dtAlloc(size, DT_ALLOC_PERM);
    in.read(static_cast<char*>(data), size);
    mesh_.addTile(static_cast<unsigned char*>(data), size, DT_TILE_FREE_DATA, reference, nullptr);
  }
  query_.init(&mesh_, 8192);
}

void DetourPeer::Paint(const std::function<int(Point2)>& terrain_at,
                       std::span<const double> costs) {
  for (int i = 0; i < std::ssize(costs); ++i) filter_.setAreaCost(i, costs[i]);
  for (int i = 0; i < mesh_.getMaxTiles(); ++i) {
    const dtMeshTile& tile = *std::as_const(mesh_).getTile(i);
    for (dtPoly& polygon :
         std::span(tile.polys, tile.header != nullptr ? tile.header->polyCount : 0)) {
      Box3 bounds = kEmptyBox;
      for (const int vertex : std::span(polygon.verts, polygon.vertCount)) {
        Include(bounds, Point3{tile.verts[3 * vertex], 0, tile.verts[3 * vertex + 2]});
      }
      polygon.setArea(terrain_at(Between(FromAbove(bounds.min), FromAbove(bounds.max), 0.5)));
    }
  }
}

int DetourPeer::FindPoints(Point3 start, Point3 goal, int options) {
  constexpr std::array<float, 3> kReach = {0.5, 4, 0.5};
  std::array<dtPolyRef, 2> ends = {};
  std::array<float, 3> from = {};
  std::array<float, 3> to = {};
  query_.findNearestPoly(AsFloats(start).data(), kReach.data(), &filter_, &ends[0], from.data());
  query_.findNearestPoly(AsFloats(goal).data(), kReach.data(), &filter_, &ends[1], to.data());
  int polygons = 0;
  query_.findPath(ends[0], ends[1], from.data(), to.data(), &filter_, corridor_.data(), &polygons,
                  kMostPoints);
  if (polygons == 0 || corridor_[polygons - 1] != ends[1]) return 0;
  int points = 0;
  query_.findStraightPath(from.data(), to.data(), corridor_.data(), polygons, points_.data(),
                          nullptr, entered_.data(), &points, kMostPoints, options);
  return points;
}

double DetourPeer::Cost(Point3 start, Point3 goal) {
  const int points = FindPoints(start, goal, DT_STRAIGHTPATH_ALL_CROSSINGS);
  const auto point = [&](int i) { return Point2{points_[3 * i], points_[3 * i + 2]}; };
  double cost = points > 0 ? 0 : HUGE_VAL;
  for (int i = 0; i + 1 < points; ++i) {
    unsigned char area = 0;
    mesh_.getPolyArea(entered_[i], &area);
    cost += filter_.getAreaCost(area) * Distance(point(i), point(i + 1));
  }
  return cost;
}

}  // namespace wayline::server
