// Placing and removing a map's named things, which are links and obstacles, so that it can be
// undone.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "wayline/map_data.h"
#include "wayline/mesh_data.h"

namespace wayline::viewer {

// Each side is the change that gives the named thing that state: a placing or a removal.
struct FurnishingChange {
  v1::Change before;
  v1::Change after;
};

// Unset if the map is like that already.
std::optional<FurnishingChange> PlanFurnishing(const MapData& map,
                                               std::span<const v1::Obstacle> obstacles,
                                               const v1::Change& change);
std::optional<FurnishingChange> PlanFurnishing(const MeshData& mesh, const v1::Change& change);

// Unset if somebody has changed the thing since.
std::optional<FurnishingChange> PlanReversal(const MapData& map,
                                             std::span<const v1::Obstacle> obstacles,
                                             const FurnishingChange& change);
std::optional<FurnishingChange> PlanReversal(const MeshData& mesh, const FurnishingChange& change);

// One of the links that have an end on the cell, or null.
const v1::Link* LinkAt(const MapData& map, Cell cell);

// A name such as "stairs-3f9a1c". It is random, as a name in use would move another client's thing.
std::string FreshName(const std::string& stem);

}  // namespace wayline::viewer
