#pragma once

#include <functional>
#include <optional>

namespace wayline::maps {

// How Recast bakes level geometry. Each field is the flag named beside it; without one it is
// RecastDemo's default.
struct BakeOptions {
  std::optional<double> radius;        // --unit-radius, 0.6
  std::optional<double> height;        // --unit-height, 2
  std::optional<double> climb;         // --unit-climb, 0.9
  std::optional<double> slope;         // --unit-slope, 45 degrees
  std::optional<double> voxel_size;    // --voxel-size, 0.3
  std::optional<double> voxel_height;  // --voxel-height, 0.2

  bool operator==(const BakeOptions&) const = default;
};

// The options of `wayline map put` for meshes. --cost and --blocked take their terrains' names.
struct MeshOptions {
  enum class Up { kY, kZ };

  // OBJ and glTF need one of these two. --bake: the file is level geometry. --walkable: its
  // polygons are the mesh.
  bool bake = false;
  bool walkable = false;
  BakeOptions baking;
  // --up y|z: the file's up axis. With z, its x, y, z become x, z, -y.
  std::optional<Up> up;
  // --mirror x|z: negates that axis afterwards, for a game of the other handedness.
  std::optional<char> mirror;
  // --join-height: replaces the file's or the bake's NavMesh::join_height.
  std::optional<double> join_height;
  // --materials: each material in use becomes a terrain of that name.
  bool materials = false;
  // Told the share that is done, from 0 to 1, while baking.
  std::function<void(double)> progress;
};

}  // namespace wayline::maps
