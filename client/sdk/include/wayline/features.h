// What a client must opt into: see `Feature` in common.proto, and ClientOptions::features.
#pragma once

#include <vector>

#include "wayline/v1/common.pb.h"
#include "wayline/v1/maps.pb.h"

namespace wayline {

using Features = std::vector<v1::Feature>;

// Links, floors and hexes. The list will not grow, so no later release opts a program into more.
Features GridFeatures();
// Meshes and links, and both lists together. These will not grow either.
Features MeshFeatures();
Features GridAndMeshFeatures();

// What it takes to use all that the map has now. None for one flat square grid without links.
Features FeaturesNeededBy(const v1::MapInfo& map);

// What the server that described this map accepts. None for release 1, which refuses them all.
Features FeaturesKnownTo(const v1::MapInfo& map);

}  // namespace wayline
