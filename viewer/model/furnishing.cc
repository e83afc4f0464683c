#include "viewer/model/furnishing.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace wayline::viewer {
namespace {

// The present state of the thing that `change` names.
v1::Change StateOf(const MapData& map, std::span<const v1::Obstacle> obstacles,
                   const v1::Change& change) {
  v1::Change state;
  if (change.has_place_link() || change.has_remove_link()) {
    state.set_remove_link(change.has_place_link() ? change.place_link().name()
                                                  : change.remove_link());
    const auto link = map.links.find(state.remove_link());
    if (link != map.links.end()) *state.mutable_place_link() = link->second;
  } else {
    state.set_remove_obstacle(change.has_place_obstacle() ? change.place_obstacle().name()
                                                          : change.remove_obstacle());
    const auto obstacle =
        std::ranges::find(obstacles, state.remove_obstacle(), &v1::Obstacle::name);
    if (obstacle != obstacles.end()) *state.mutable_place_obstacle() = *obstacle;
  }
  return state;
}

v1::Change StateOf(const MeshData& mesh, const v1::Change& change) {
  v1::Change state;
  if (change.has_place_mesh_link() || change.has_remove_link()) {
    state.set_remove_link(change.has_remove_link() ? change.remove_link()
                                                   : change.place_mesh_link().name());
    const auto link = mesh.links.find(state.remove_link());
    if (link != mesh.links.end()) *state.mutable_place_mesh_link() = link->second;
  } else {
    state.set_remove_obstacle(change.has_remove_obstacle() ? change.remove_obstacle()
                                                           : change.place_mesh_obstacle().name());
    const auto obstacle = mesh.obstacles.find(state.remove_obstacle());
    if (obstacle != mesh.obstacles.end()) *state.mutable_place_mesh_obstacle() = obstacle->second;
  }
  return state;
}

// Equal for equal states, whether they name a terrain by its id or by its symbol.
std::string FingerprintOf(const MapData& map, v1::Change state) {
  if (state.has_place_obstacle()) {
    v1::TerrainRef& terrain = *state.mutable_place_obstacle()->mutable_terrain();
    const auto& legend = map.info.layout().legend();
    if (terrain.has_id() && terrain.id() < static_cast<unsigned>(legend.size())) {
      terrain.set_symbol(legend[static_cast<int>(terrain.id())].symbol());
    }
  }
  return state.SerializeAsString();
}

}  // namespace

std::optional<FurnishingChange> PlanFurnishing(const MapData& map,
                                               std::span<const v1::Obstacle> obstacles,
                                               const v1::Change& change) {
  const v1::Change now = StateOf(map, obstacles, change);
  if (FingerprintOf(map, now) == FingerprintOf(map, change)) return std::nullopt;
  return FurnishingChange{now, change};
}

std::optional<FurnishingChange> PlanReversal(const MapData& map,
                                             std::span<const v1::Obstacle> obstacles,
                                             const FurnishingChange& change) {
  if (PlanFurnishing(map, obstacles, change.after)) return std::nullopt;
  return FurnishingChange{change.after, change.before};
}

std::optional<FurnishingChange> PlanFurnishing(const MeshData& mesh, const v1::Change& change) {
  const v1::Change now = StateOf(mesh, change);
  if (now.SerializeAsString() == change.SerializeAsString()) return std::nullopt;
  return FurnishingChange{now, change};
}

std::optional<FurnishingChange> PlanReversal(const MeshData& mesh, const FurnishingChange& change) {
  if (PlanFurnishing(mesh, change.after)) return std::nullopt;
  return FurnishingChange{change.after, change.before};
}

const v1::Link* LinkAt(const MapData& map, Cell cell) {
  for (const auto& [name, link] : map.links) {
    if (ToCell(link.from()) == cell || ToCell(link.to()) == cell) return &link;
  }
  return nullptr;
}

std::string FreshName(const std::string& stem) {
  return fmt::format("{}-{:06x}", stem, std::random_device()() & 0xffffff);
}

}  // namespace wayline::viewer
