#include "wayline/features.h"

#include "wayline/hexes.h"
#include "wayline/mesh_data.h"

namespace wayline {

Features GridFeatures() { return {v1::FEATURE_LINKS, v1::FEATURE_FLOORS, v1::FEATURE_HEXES}; }

Features MeshFeatures() { return {v1::FEATURE_LINKS, v1::FEATURE_MESHES}; }

Features GridAndMeshFeatures() {
  Features features = GridFeatures();
  features.push_back(v1::FEATURE_MESHES);
  return features;
}

Features FeaturesNeededBy(const v1::MapInfo& map) {
  Features features;
  if (map.links() > 0) features.push_back(v1::FEATURE_LINKS);
  if (FloorCount(map.layout()) > 1) features.push_back(v1::FEATURE_FLOORS);
  if (IsHex(map.layout().topology())) features.push_back(v1::FEATURE_HEXES);
  if (IsMesh(map.layout())) features.push_back(v1::FEATURE_MESHES);
  return features;
}

Features FeaturesKnownTo(const v1::MapInfo& map) {
  return map.layout().floors() > 0 || IsMesh(map.layout()) ? GridAndMeshFeatures() : Features();
}

}  // namespace wayline
