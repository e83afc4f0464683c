#include "maps/formats/floors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "maps/formats/legend.h"
#include "maps/formats/remarks.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

bool WalksAlike(const Terrain& a, const Terrain& b) {
  return a.blocked == b.blocked && (a.blocked || a.cost == b.cost);
}

class FloorStack {
 public:
  explicit FloorStack(const Storey& ground) : ground_name_(ground.name) {
    const GridMap& map = ground.imported.map;
    map_ = {.width = map.width,
            .height = map.height,
            .legend = map.legend,
            .placement = map.placement,
            .topology = map.topology,
            .floors = 0};
  }

  absl::Status Add(Storey storey) {
    GridMap& map = storey.imported.map;
    MAPS_RETURN_IF_ERROR(CheckFit(storey));
    if (std::ranges::find(formats_, storey.imported.format) == formats_.end()) {
      formats_.push_back(storey.imported.format);
    }
    remarks_.Say(storey.imported.rule);
    if (map.placement != map_.placement) {
      remarks_.Say("every floor takes the first one's place in the world");
    }
    std::array<std::uint8_t, kMaxTerrains> new_ids{};
    for (size_t id = 0; id < map.legend.size(); ++id) {
      MAPS_ASSIGN_OR_RETURN(new_ids[id], Merge(storey.name, map.legend[id]));
    }
    for (std::uint8_t& cell : map.cells) cell = new_ids[cell];
    map_.cells.insert(map_.cells.end(), map.cells.begin(), map.cells.end());
    for (Link& link : map.links) {
      Rename(link_names_, link.name);
      link.from.floor += map_.floors;
      link.to.floor += map_.floors;
      map_.links.push_back(std::move(link));
    }
    for (Obstacle& obstacle : map.obstacles) {
      Rename(obstacle_names_, obstacle.name);
      obstacle.terrain = new_ids[obstacle.terrain];
      for (Rect& rect : obstacle.rects) rect.floor += map_.floors;
      map_.obstacles.push_back(std::move(obstacle));
    }
    map_.floors += map.floors;
    return absl::OkStatus();
  }

  ImportedMap Finish() && {
    return {std::move(map_), fmt::format("{}", fmt::join(formats_, " and ")), remarks_.Text()};
  }

 private:
  absl::Status CheckFit(const Storey& storey) const {
    const GridMap& map = storey.imported.map;
    if (map.width != map_.width || map.height != map_.height) {
      return absl::InvalidArgumentError(
          fmt::format("{}: its size is {} x {}, but that of {} is {} x {}; floors have one size",
                      storey.name, map.width, map.height, ground_name_, map_.width, map_.height));
    }
    if (map.topology != map_.topology) {
      return absl::InvalidArgumentError(fmt::format(
          "{}: its topology is {}, but that of {} is {}; floors have one topology", storey.name,
          TopologyName(map.topology), ground_name_, TopologyName(map_.topology)));
    }
    if (map_.floors + map.floors <= kMaxFloors) return absl::OkStatus();
    return absl::InvalidArgumentError(
        fmt::format("{}: past the limit of {} floors", storey.name, kMaxFloors));
  }

  // The terrain of the merged legend that is the same ground, if there is one.
  std::optional<std::uint8_t> FindSame(const Terrain& terrain) const {
    if (const auto id = FindSymbol(map_, terrain.symbol)) {
      const Terrain& known = map_.legend[*id];
      const bool named_apart = known.name != terrain.name && !known.name.empty() &&
                               !terrain.name.empty() && terrain.symbol != "#";
      if (WalksAlike(known, terrain) && !named_apart) return id;
    }
    for (size_t id = 0; id < map_.legend.size() && !terrain.name.empty(); ++id) {
      if (map_.legend[id].name == terrain.name && WalksAlike(map_.legend[id], terrain)) return id;
    }
    return std::nullopt;
  }

  absl::StatusOr<std::uint8_t> Merge(const std::string& storey, const Terrain& terrain) {
    std::optional<std::uint8_t> id = FindSame(terrain);
    if (!id) {
      if (map_.legend.size() == kMaxTerrains) {
        return absl::InvalidArgumentError(fmt::format(
            "{}: the floors together are past the limit of {} terrains", storey, kMaxTerrains));
      }
      Terrain added = terrain;
      if (FindSymbol(map_, added.symbol)) added.symbol = SpareSymbol(map_);
      id = map_.legend.size();
      map_.legend.push_back(std::move(added));
    }
    Terrain& merged = map_.legend[*id];
    if (merged.name.empty()) merged.name = terrain.name;
    if (merged.symbol != terrain.symbol) {
      remarks_.Say(fmt::format("{} of {} becomes {}, to agree with the floors below",
                               Quoted(terrain.symbol), storey, Quoted(merged.symbol)));
    }
    return *id;
  }

  void Rename(UniqueNames& names, std::string& name) {
    std::string unique = names.Take(name);
    if (unique != name) remarks_.Say("names that a lower floor has taken get a number");
    name = std::move(unique);
  }

  std::string ground_name_;
  GridMap map_;
  UniqueNames link_names_;
  UniqueNames obstacle_names_;
  std::vector<std::string> formats_;
  Remarks remarks_;
};

}  // namespace

absl::StatusOr<ImportedMap> StackFloors(std::vector<Storey> storeys) {
  if (storeys.empty()) return absl::InvalidArgumentError("a map needs at least one floor");
  if (storeys.size() == 1) return std::move(storeys[0].imported);
  FloorStack stack(storeys[0]);
  for (Storey& storey : storeys) MAPS_RETURN_IF_ERROR(stack.Add(std::move(storey)));
  return std::move(stack).Finish();
}

}  // namespace wayline::maps
