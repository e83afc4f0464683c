// Why a unit has no path: see ExplainAnswer in queries.proto.
#pragma once

#include <span>
#include <vector>

#include "wayline/cells.h"
#include "wayline/vectors.h"

namespace wayline {

// Give the group the profile and avoided cells of the path query that failed.
v1::Query& AddExplain(v1::Group& group, Cell start, std::span<const Cell> goals);
v1::Query& AddMeshExplain(v1::Group& group, Vector3 start, std::span<const Vector3> goals);
// For a path query on either kind of map, with its range and its avoided cells.
v1::Query& AddExplainOf(v1::Group& group, const v1::Query& path_query);

// Every position that the unit can reach, if it has no path.
std::vector<Cell> RegionOf(const v1::ExplainAnswer& explanation);
// The same on a mesh, as the corners of convex polygons.
std::vector<std::vector<Vector3>> MeshRegionOf(const v1::ExplainAnswer& explanation);

}  // namespace wayline
