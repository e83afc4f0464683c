#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "maps/formats/mesh/mesh_draft.h"

namespace wayline::maps {

inline constexpr int kTileVoxels = 32;  // Along a side, as in RecastDemo.

// BakeOptions with the defaults filled in.
struct BakeSettings {
  double radius;
  double height;
  double climb;
  double slope;
  double voxel_size;
  double voxel_height;

  // In floats, to round as RecastDemo does.
  int radius_voxels() const {
    return static_cast<int>(std::ceil(static_cast<float>(radius) / static_cast<float>(voxel_size)));
  }
  // The voxels round a tile that must be seen for its edges to fit its neighbours'.
  int border() const { return radius_voxels() + 3; }
};

struct LevelTriangle {
  Facet corners;
  std::uint8_t terrain = 0;
};

struct LevelTile {
  Vec3 level_origin;  // The level's least corner.
  double level_height = 0;
  int column = 0;
  int row = 0;
  std::span<const LevelTriangle* const> triangles;
};

// Runs Recast's steps on one tile, and adds its polygons to `draft`.
absl::Status BakeTile(const Source& source, const LevelTile& tile, const BakeSettings& settings,
                      MeshDraft& draft);

}  // namespace wayline::maps
