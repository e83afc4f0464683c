#pragma once

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "server/spaces/mesh/geometry.h"

namespace wayline::server {

// Debian's Detour on a RecastDemo tile set with 32-bit references. It trusts the file.
class DetourPeer {
 public:
  explicit DetourPeer(const std::string& file);

  // Gives each polygon the terrain that `terrain_at` says of the middle of its bounds.
  void Paint(const std::function<int(Point2)>& terrain_at, std::span<const double> costs);

  // Finds both polygons, the corridor and its corners. False unless that reaches the goal.
  bool Find(Point3 start, Point3 goal) { return FindPoints(start, goal, 0) > 0; }
  // What that path costs, seen from above. Infinite unless it reaches the goal.
  double Cost(Point3 start, Point3 goal);

 private:
  static constexpr int kMostPoints = 4096;

  int FindPoints(Point3 start, Point3 goal, int options);

  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::vector<dtPolyRef> corridor_ = std::vector<dtPolyRef>(kMostPoints);
  std::vector<dtPolyRef> entered_ = std::vector<dtPolyRef>(kMostPoints);  // At each point.
  std::vector<float> points_ = std::vector<float>(3 * kMostPoints);
};

}  // namespace wayline::server
