// Between meshes as files hold them and meshes as the server does.
#pragma once

#include "maps/formats/mesh/nav_mesh.h"
#include "wayline/mesh_data.h"

namespace wayline::cli {

inline maps::Vec3 FilePoint(Vector3 point) { return {point.x, point.y, point.z}; }

// What Client::PutMesh takes.
v1::Layout LayoutOf(const maps::NavMesh& file);
Mesh PolygonsOf(const maps::NavMesh& file);
v1::Furnishings FurnishingsOf(const maps::NavMesh& file);

maps::NavMesh ToNavMesh(const MeshData& data);

}  // namespace wayline::cli
