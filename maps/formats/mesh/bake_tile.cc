#include "maps/formats/mesh/bake_tile.h"

#include <fmt/format.h>
#include <recastnavigation/Recast.h>

#include <memory>
#include <numeric>

#include "maps/formats/status_macros.h"

namespace wayline::maps {
namespace {

// The rest of RecastDemo's defaults, in voxels.
constexpr int kLeastIsland = 8 * 8;
constexpr int kMergedRegion = 20 * 20;
constexpr int kLongestEdge = 40;
constexpr float kEdgeError = 1.3F;
constexpr int kBakedCorners = 6;
constexpr float kDetailSpacing = 6;
constexpr float kDetailError = 1;

template <typename Part>
auto Owned(Part* part, void (*release)(Part*)) {
  if (part == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Part, void (*)(Part*)>(part, release);
}

class TileBaker : private rcContext {
 public:
  TileBaker(const LevelTile& tile, const BakeSettings& settings)
      : tile_(tile),
        settings_(settings),
        origin_(Corner(0, 0, 0)),
        across_(settings.voxel_size),
        up_(settings.voxel_height),
        height_(std::ceil(static_cast<float>(settings.height) / up_)),
        climb_(std::floor(static_cast<float>(settings.climb) / up_)) {}

  // If this fails, error() says why.
  bool Run(rcPolyMesh& polygons, rcPolyMeshDetail& detail) {
    const auto solid = Owned(rcAllocHeightfield(), rcFreeHeightField);
    const auto open = Owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const auto contours = Owned(rcAllocContourSet(), rcFreeContourSet);
    if (!Rasterize(*solid)) return false;
    rcFilterLowHangingWalkableObstacles(this, climb_, *solid);
    rcFilterLedgeSpans(this, height_, climb_, *solid);
    rcFilterWalkableLowHeightSpans(this, height_, *solid);
    if (!rcBuildCompactHeightfield(this, height_, climb_, *solid, *open)) return false;
    if (open->spanCount == 0) return true;
    if (!rcErodeWalkableArea(this, settings_.radius_voxels(), *open) ||
        !rcBuildDistanceField(this, *open) ||
        !rcBuildRegions(this, *open, settings_.border(), kLeastIsland, kMergedRegion) ||
        !rcBuildContours(this, *open, kEdgeError, kLongestEdge, *contours)) {
      return false;
    }
    return contours->nconts == 0 ||
           (rcBuildPolyMesh(this, *contours, kBakedCorners, polygons) &&
            rcBuildPolyMeshDetail(this, polygons, *open, across_ * kDetailSpacing,
                                  up_ * kDetailError, detail));
  }

  // From whole voxels of the level, so that neighbouring tiles agree to the last bit.
  Vec3 Corner(int x, int y, int z) const {
    return {tile_.level_origin.x + (tile_.column * kTileVoxels + x) * settings_.voxel_size,
            tile_.level_origin.y + y * settings_.voxel_height,
            tile_.level_origin.z + (tile_.row * kTileVoxels + z) * settings_.voxel_size};
  }

  Vec3 InLevel(const float* local) const {
    return {origin_.x + local[0], origin_.y + local[1], origin_.z + local[2]};
  }

  const std::string& error() const { return error_; }

 private:
  // Recast works in floats, so it is given positions from the tile's own corner.
  bool Rasterize(rcHeightfield& solid) {
    std::vector<float> corners;
    for (const LevelTriangle* triangle : tile_.triangles) {
      for (const auto [x, y, z] : triangle->corners) {
        for (const double local : {x - origin_.x, y - origin_.y, z - origin_.z})
          corners.push_back(local);
      }
    }
    const int count = tile_.triangles.size();
    std::vector<int> numbers(3 * count);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::vector<unsigned char> areas(count, RC_NULL_AREA);
    rcMarkWalkableTriangles(this, settings_.slope, corners.data(), 3 * count, numbers.data(), count,
                            areas.data());
    for (int i = 0; i < count; ++i) {
      if (areas[i] != RC_NULL_AREA) areas[i] = tile_.triangles[i]->terrain + 1;
    }
    const int side = kTileVoxels + 2 * settings_.border();
    const float border = settings_.border() * across_;
    const float min[] = {-border, 0, -border};
    const float max[] = {side * across_ - border, static_cast<float>(tile_.level_height) + up_,
                         side * across_ - border};
    return rcCreateHeightfield(this, solid, side, side, min, max, across_, up_) &&
           rcRasterizeTriangles(this, corners.data(), areas.data(), count, solid, climb_);
  }

  void doLog(const rcLogCategory category, const char* message, const int length) override {
    if (category == RC_LOG_ERROR) error_.assign(message, length);
  }

  const LevelTile& tile_;
  const BakeSettings& settings_;
  Vec3 origin_;
  float across_;  // A voxel's size, like the next.
  float up_;
  int height_;  // The unit's, in voxels, like the next.
  int climb_;
  std::string error_;
};

}  // namespace

absl::Status BakeTile(const Source& source, const LevelTile& tile, const BakeSettings& settings,
                      MeshDraft& draft) {
  const auto polygons = Owned(rcAllocPolyMesh(), rcFreePolyMesh);
  const auto detail = Owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
  TileBaker baker(tile, settings);
  if (!baker.Run(*polygons, *detail)) {
    const Vec3 place = baker.Corner(0, 0, 0);
    return source.Refuse(
        fmt::format("Recast failed near x {:g}, z {:g}: {}", place.x, place.z, baker.error()));
  }
  for (int i = 0; i < polygons->npolys; ++i) {
    Outline corners;
    for (const int number : std::span(polygons->polys + 2 * kBakedCorners * i, kBakedCorners)) {
      if (number == RC_MESH_NULL_IDX) break;
      const auto* voxel = polygons->verts + 3 * number;
      corners.push_back(baker.Corner(voxel[0], voxel[1], voxel[2]));
    }
    const unsigned* own =
        detail->meshes + 4 * i;  // First vertex, vertices, first triangle, triangles.
    std::vector<Facet> facets(own[3]);
    for (size_t t = 0; t < facets.size(); ++t) {
      for (int k = 0; k < 3; ++k) {
        const size_t number = detail->tris[4 * (own[2] + t) + k];
        facets[t][k] = number < corners.size()
                           ? corners[number]
                           : baker.InLevel(detail->verts + 3 * (own[0] + number));
      }
    }
    MAPS_RETURN_IF_ERROR(draft.AddPolygon(std::move(corners), polygons->areas[i] - 1, facets));
  }
  return absl::OkStatus();
}

}  // namespace wayline::maps
