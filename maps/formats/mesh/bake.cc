// Cuts a level into tiles and bakes one at a time, so that memory follows a tile, not the level.
#include "maps/formats/mesh/bake.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "maps/formats/mesh/bake_tile.h"
#include "maps/formats/status_macros.h"

namespace wayline::maps {
namespace {

constexpr double kMaxVoxelsUp = 8000;  // Recast keeps a height in 13 bits.
constexpr double kMaxBakedTiles = 1'000'000;
constexpr double kMaxTileTriangles =
    100'000'000;                          // Each counts once for every tile that it touches.
constexpr size_t kMaxBakedTerrains = 63;  // Recast keeps an area in 6 bits, and 0 is not walkable.

absl::StatusOr<BakeSettings> SettingsOf(const Source& source) {
  const BakeOptions& given = source.options().mesh.baking;
  const BakeSettings settings{.radius = given.radius.value_or(0.6),
                              .height = given.height.value_or(2),
                              .climb = given.climb.value_or(0.9),
                              .slope = given.slope.value_or(45),
                              .voxel_size = given.voxel_size.value_or(0.3),
                              .voxel_height = given.voxel_height.value_or(0.2)};
  const struct {
    std::string_view flag;
    double value;
    double least;
    double most;
  } ranges[] = {
      {"--voxel-size", settings.voxel_size, 0.001, 1000},
      {"--voxel-height", settings.voxel_height, 0.001, 1000},
      {"--unit-radius", settings.radius, 0, 100 * settings.voxel_size},
      {"--unit-height", settings.height, 2.01 * settings.voxel_height, 250 * settings.voxel_height},
      {"--unit-climb", settings.climb, 0, settings.height},
      {"--unit-slope", settings.slope, 0.1, 89},
  };
  for (const auto& [flag, value, least, most] : ranges) {
    if (value >= least && value <= most) continue;
    return source.Refuse(fmt::format("{} is {}, but with the other sizes must be {:g} to {:g}",
                                     flag, value, least, most));
  }
  return settings;
}

// Splits faces that are not convex where they should be; a wall, with no area from above, is a fan.
absl::StatusOr<std::vector<LevelTriangle>> TrianglesOf(const Source& source, const Model& level,
                                                       std::span<const std::uint8_t> terrains) {
  std::vector<LevelTriangle> triangles;
  for (size_t i = 0; i < level.faces.size(); ++i) {
    Outline outline = OutlineOf(level, level.faces[i]);
    if (outline.size() > kMaxFaceCorners || terrains[i] >= kMaxBakedTerrains) {
      return source.Refuse(fmt::format("--bake takes at most {} corners a face and {} materials",
                                       kMaxFaceCorners, kMaxBakedTerrains - 2));
    }
    if (source.options().mesh.mirror)
      std::ranges::reverse(outline);  // So that floors still face up.
    std::vector<Outline> pieces;
    if (outline.size() > 3) pieces = ConvexPieces(outline);
    if (pieces.size() < 2) pieces = {std::move(outline)};
    for (const Outline& piece : pieces) {
      for (size_t k = 2; k < piece.size(); ++k) {
        triangles.push_back({{piece[0], piece[k - 1], piece[k]}, terrains[i]});
      }
    }
  }
  return triangles;
}

struct LevelBounds {
  Vec3 min{kMaxCoordinate, kMaxCoordinate, kMaxCoordinate};
  Vec3 max{-kMaxCoordinate, -kMaxCoordinate, -kMaxCoordinate};

  void Include(const Facet& corners) {
    for (const auto [x, y, z] : corners) {
      min = {std::min(min.x, x), std::min(min.y, y), std::min(min.z, z)};
      max = {std::max(max.x, x), std::max(max.y, y), std::max(max.z, z)};
    }
  }
};

// The tiles that a triangle reaches, their borders included.
struct TileRange {
  int first_column;
  int last_column;
  int first_row;
  int last_row;
};

TileRange TilesUnder(const LevelTriangle& triangle, const LevelBounds& level,
                     const BakeSettings& settings) {
  LevelBounds own;
  own.Include(triangle.corners);
  const double border = settings.border() * settings.voxel_size;
  const auto tile = [&](double at, double min, double max) {
    return static_cast<int>((std::clamp(at, min, max) - min) / (kTileVoxels * settings.voxel_size));
  };
  return {tile(own.min.x - border, level.min.x, level.max.x),
          tile(own.max.x + border, level.min.x, level.max.x),
          tile(own.min.z - border, level.min.z, level.max.z),
          tile(own.max.z + border, level.min.z, level.max.z)};
}

// The triangles of each tile, by row and then column.
using TileContents = std::map<std::pair<int, int>, std::vector<const LevelTriangle*>>;

absl::StatusOr<TileContents> SortIntoTiles(const Source& source,
                                           const std::vector<LevelTriangle>& triangles,
                                           const LevelBounds& level, const BakeSettings& settings) {
  const Vec3 size{level.max.x - level.min.x, level.max.y - level.min.y, level.max.z - level.min.z};
  const auto too_large = [&](std::string_view flag) {
    return source.Refuse(
        fmt::format("the level measures {:g} x {:g} x {:g}, which is too many voxels; raise {}, "
                    "and check its unit of length",
                    size.x, size.y, size.z, flag));
  };
  const double side = kTileVoxels * settings.voxel_size;
  if (size.y / settings.voxel_height > kMaxVoxelsUp) return too_large("--voxel-height");
  if ((size.x / side + 1) * (size.z / side + 1) > kMaxBakedTiles) return too_large("--voxel-size");
  double entries = 0;
  for (const LevelTriangle& triangle : triangles) {
    const TileRange range = TilesUnder(triangle, level, settings);
    entries +=
        (range.last_column - range.first_column + 1.0) * (range.last_row - range.first_row + 1);
  }
  if (entries > kMaxTileTriangles) return too_large("--voxel-size");
  TileContents tiles;
  for (const LevelTriangle& triangle : triangles) {
    const TileRange range = TilesUnder(triangle, level, settings);
    for (int row = range.first_row; row <= range.last_row; ++row) {
      for (int column = range.first_column; column <= range.last_column; ++column) {
        tiles[{row, column}].push_back(&triangle);
      }
    }
  }
  return tiles;
}

}  // namespace

absl::Status Bake(const Source& source, const Model& level, std::span<const std::uint8_t> terrains,
                  MeshDraft& draft) {
  MAPS_ASSIGN_OR_RETURN(const BakeSettings settings, SettingsOf(source));
  MAPS_ASSIGN_OR_RETURN(const auto triangles, TrianglesOf(source, level, terrains));
  if (triangles.empty()) return source.Refuse("nothing is walkable: no face has three corners");
  LevelBounds bounds;
  for (const LevelTriangle& triangle : triangles) bounds.Include(triangle.corners);
  MAPS_ASSIGN_OR_RETURN(const TileContents tiles,
                        SortIntoTiles(source, triangles, bounds, settings));
  const std::function<void(double)>& progress = source.options().mesh.progress;
  double done = 0;
  for (const auto& [place, contents] : tiles) {
    const LevelTile tile{bounds.min, bounds.max.y - bounds.min.y, place.second, place.first,
                         contents};
    MAPS_RETURN_IF_ERROR(BakeTile(source, tile, settings, draft));
    if (progress) progress(++done / tiles.size());
  }
  const std::string unit =
      fmt::format("a unit of radius {} and height {} that climbs {} and slopes of {} degrees",
                  settings.radius, settings.height, settings.climb, settings.slope);
  if (draft.mesh().polygons.empty()) {
    return source.Refuse(fmt::format(
        "nothing is walkable for {}; check --up, the level's scale, and that floors face up",
        unit));
  }
  draft.mesh().join_height = settings.climb;
  draft.remarks().Say("baked for " + unit);
  return absl::OkStatus();
}

}  // namespace wayline::maps
