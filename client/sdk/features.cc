#include "wayline/features.h"

#include "wayline/hexes.h"

namespace wayline {

Features GridFeatures() { return {v1::FEATURE_LINKS, v1::FEATURE_FLOORS, v1::FEATURE_HEXES}; }

Features FeaturesNeededBy(const v1::MapInfo& map) {
  Features features;
  if (map.links() > 0) features.push_back(v1::FEATURE_LINKS);
  if (FloorCount(map.layout()) > 1) features.push_back(v1::FEATURE_FLOORS);
  if (IsHex(map.layout().topology())) features.push_back(v1::FEATURE_HEXES);
  return features;
}

Features FeaturesKnownTo(const v1::MapInfo& map) {
  return map.layout().floors() > 0 ? GridFeatures() : Features();
}

}  // namespace wayline
