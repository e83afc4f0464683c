#include "server/world/legend.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace wayline::server {
namespace {

constexpr std::size_t kMaxTerrainNameBytes = 128;

bool IsOnePrintableCharacter(std::string_view text) {
  if (text.empty()) return false;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return text.size() == 1 && lead >= ' ' && lead != 0x7f;
  return text.size() > 1 && text.size() == static_cast<std::size_t>(std::countl_one(lead));
}

}  // namespace

absl::Status CheckCost(std::string_view symbol, double cost) {
  if (cost >= kMinCost && cost <= kMaxCost) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("the cost of '{}' is {}, but costs lie in {} to {}; block a terrain to forbid it",
                  symbol, cost, kMinCost, kMaxCost));
}

absl::StatusOr<Legend> Legend::Create(std::vector<Terrain> terrains) {
  for (const Terrain& required : {Terrain{"."}, Terrain{"#", 1, true}}) {
    if (std::ranges::count(terrains, required.symbol, &Terrain::symbol) == 0) {
      terrains.push_back(required);
    }
  }
  if (terrains.size() > kMaxTerrains) {
    return absl::InvalidArgumentError(
        fmt::format("the legend has {} terrains, counting '.' and '#'; the limit is {}",
                    terrains.size(), kMaxTerrains));
  }
  for (Terrain& terrain : terrains) {
    if (!IsOnePrintableCharacter(terrain.symbol)) {
      return absl::InvalidArgumentError(
          fmt::format("the symbol '{:.16}' is not one printable character", terrain.symbol));
    }
    if (std::ranges::count(terrains, terrain.symbol, &Terrain::symbol) > 1) {
      return absl::InvalidArgumentError(
          fmt::format("the legend has the symbol '{}' twice", terrain.symbol));
    }
    if (terrain.name.size() > kMaxTerrainNameBytes) {
      return absl::InvalidArgumentError(fmt::format("the name of '{}' is longer than {} bytes",
                                                    terrain.symbol, kMaxTerrainNameBytes));
    }
    if (terrain.color > 0xffffffU) {
      return absl::InvalidArgumentError(
          fmt::format("the colour of '{}' has more than 24 bits", terrain.symbol));
    }
    if (terrain.symbol == "#" && !terrain.blocked) {
      return absl::InvalidArgumentError("'#' must be blocked in every legend");
    }
    if (terrain.blocked && terrain.cost == 0) terrain.cost = 1;
    if (absl::Status status = CheckCost(terrain.symbol, terrain.cost); !status.ok()) return status;
  }
  Legend legend;
  legend.terrains_ = std::move(terrains);
  legend.wall_ = *legend.Find("#");
  return legend;
}

absl::StatusOr<TerrainId> Legend::Find(const TerrainRef& terrain) const {
  if (const auto* id = std::get_if<std::uint32_t>(&terrain)) {
    if (*id < terrains_.size()) return static_cast<TerrainId>(*id);
    return absl::InvalidArgumentError(
        fmt::format("no terrain has the id {}; this map's are 0 to {}", *id, size() - 1));
  }
  const auto& symbol = std::get<std::string>(terrain);
  const auto found = std::ranges::find(terrains_, symbol, &Terrain::symbol);
  if (found != terrains_.end()) return static_cast<TerrainId>(found - terrains_.begin());
  std::string known;
  std::vector<TerrainId> named;
  for (std::size_t id = 0; id < terrains_.size(); ++id) {
    const Terrain& each = terrains_[id];
    known += fmt::format(" '{}'{}", each.symbol,
                         each.name.empty() ? "" : fmt::format(" ({:.24})", each.name));
    if (!symbol.empty() && each.name == symbol) named.push_back(static_cast<TerrainId>(id));
  }
  if (named.size() == 1) return named.front();
  return absl::InvalidArgumentError(
      fmt::format("{} '{:.24}'; this map's are{}",
                  named.empty() ? "no terrain has the symbol or name"
                                : "give a symbol, since several terrains have the name",
                  symbol, known));
}

}  // namespace wayline::server
