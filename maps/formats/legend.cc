#include "maps/formats/legend.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

using Symbols = std::vector<std::string>;

Symbols TerrainNames(const GridMap& map) {
  Symbols names;
  for (const Terrain& terrain : map.legend) {
    if (!terrain.name.empty()) names.push_back(terrain.name);
  }
  return names;
}

Symbols SymbolsNamed(const GridMap& map, std::string_view name) {
  Symbols symbols;
  for (const Terrain& terrain : map.legend) {
    if (!name.empty() && terrain.name == name) symbols.push_back(terrain.symbol);
  }
  return symbols;
}

// What one symbol or one terrain's name stands for.
absl::StatusOr<Symbols> Resolve(const Source& source, const GridMap& map, std::string_view flag,
                                std::string_view word) {
  if (FindSymbol(map, word)) return Symbols{std::string(word)};
  if (Symbols named = SymbolsNamed(map, word); !named.empty()) return named;
  if (IsSymbol(word)) return Symbols{std::string(word)};
  return source.Refuse(fmt::format("{}: {} is neither one symbol nor a terrain's name (names: {})",
                                   flag, Quoted(word), QuotedList(TerrainNames(map))));
}

absl::StatusOr<Symbols> ResolveBlocked(const Source& source, const GridMap& map,
                                       std::string_view text) {
  Symbols symbols;
  const bool has_names = !TerrainNames(map).empty();
  if (has_names && text.find(',') != std::string_view::npos && !FindSymbol(map, ",")) {
    for (std::string_view word; !(word = TakeWord(text, ",")).empty();) {
      MAPS_ASSIGN_OR_RETURN(const Symbols more, Resolve(source, map, "--blocked", Trim(word)));
      symbols.insert(symbols.end(), more.begin(), more.end());
    }
    return symbols;
  }
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(symbols.back().size())) {
    symbols.emplace_back(rest.substr(0, CharacterLength(rest)));
    if (!IsSymbol(symbols.back())) {
      return source.Refuse(fmt::format("--blocked: {} is not printable UTF-8", Quoted(text)));
    }
  }
  const auto known = [&](const std::string& symbol) { return FindSymbol(map, symbol).has_value(); };
  const Symbols named = SymbolsNamed(map, text);
  if (named.empty()) {
    // A misspelt name must not pass for a string of symbols, most of which do not occur.
    const auto stray_letter = [&](const std::string& symbol) {
      return absl::ascii_isalpha(symbol[0]) && !known(symbol);
    };
    if (has_names && symbols.size() > 1 &&
        (std::ranges::none_of(symbols, known) || std::ranges::any_of(symbols, stray_letter))) {
      return Resolve(source, map, "--blocked", text);
    }
    return symbols;
  }
  if (!std::ranges::all_of(symbols, known)) return named;
  if (symbols.size() == 1) return symbols;
  return source.Refuse(
      fmt::format("--blocked {0} could be one terrain or several symbols; write {0}, or {1}", text,
                  fmt::join(symbols, ",")));
}

absl::Status ApplyBlocked(const Source& source, std::string_view text, ImportedMap& imported) {
  GridMap& map = imported.map;
  MAPS_ASSIGN_OR_RETURN(const Symbols symbols, ResolveBlocked(source, map, text));
  for (Terrain& terrain : map.legend) terrain.blocked = terrain.symbol == "#";
  for (const std::string& symbol : symbols) {
    MAPS_ASSIGN_OR_RETURN(const auto id, FindOrAddTerrain(source, map, {.symbol = symbol}));
    map.legend[id].blocked = true;
  }
  Symbols blocked;
  for (const Terrain& terrain : map.legend) {
    if (terrain.blocked) blocked.push_back(terrain.symbol);
  }
  imported.rule += fmt::format("{}by --blocked, only these symbols block: {}",
                               imported.rule.empty() ? "" : "; ", QuotedList(blocked));
  return absl::OkStatus();
}

absl::Status ApplyCost(const Source& source, std::string_view word, double cost,
                       ImportedMap& imported) {
  if (!IsValidCost(cost)) {
    return source.Refuse(CostRangeComplaint("--cost: the cost of " + Quoted(word), cost));
  }
  MAPS_ASSIGN_OR_RETURN(const Symbols symbols, Resolve(source, imported.map, "--cost", word));
  for (const std::string& symbol : symbols) {
    if (symbol == "#") return source.Refuse("--cost: \"#\" is always blocked, so it has no cost");
    MAPS_ASSIGN_OR_RETURN(const auto id, FindOrAddTerrain(source, imported.map, {symbol}));
    Terrain& terrain = imported.map.legend[id];
    if (terrain.blocked && source.options().blocked) {
      return source.Refuse(Quoted(symbol) + " is given both to --blocked and to --cost");
    }
    if (terrain.blocked) imported.rule += "; --cost opens " + Quoted(symbol);
    terrain.blocked = false;
    terrain.cost = cost;
  }
  return absl::OkStatus();
}

}  // namespace

GridMap OpenMap(int width, int height, int floors) {
  return {.width = width,
          .height = height,
          .legend = {{.symbol = "."}, {.symbol = "#", .blocked = true}},
          .cells = std::vector<std::uint8_t>(static_cast<size_t>(width) * height * floors, kFloor),
          .floors = floors};
}

std::optional<std::uint8_t> FindSymbol(const GridMap& map, std::string_view symbol) {
  const auto found = std::ranges::find(map.legend, symbol, &Terrain::symbol);
  if (found == map.legend.end()) return std::nullopt;
  return found - map.legend.begin();
}

absl::StatusOr<std::uint8_t> FindOrAddTerrain(const Source& source, GridMap& map, Terrain terrain) {
  if (const auto id = FindSymbol(map, terrain.symbol)) return *id;
  if (map.legend.size() >= kMaxTerrains) {
    return source.Refuse(
        fmt::format("past the limit of {} terrains, which counts \".\" and \"#\"", kMaxTerrains));
  }
  map.legend.push_back(std::move(terrain));
  return map.legend.size() - 1;
}

std::string SymbolForNumber(int number) {
  if (number < 10) return ToUtf8(U'0' + number);
  if (number < 36) return ToUtf8(U'a' + number - 10);
  if (number < 62) return ToUtf8(U'A' + number - 36);
  return ToUtf8(U'\u0100' + number - 62);
}

std::string SpareSymbol(const GridMap& map) {
  int number = 36;
  while (FindSymbol(map, SymbolForNumber(number))) ++number;
  return SymbolForNumber(number);
}

bool NamesCollisions(std::string_view layer) {
  const std::string name = Lowercase(Trim(layer));
  return name == "collision" || name == "collisions";
}

std::string CostRangeComplaint(std::string_view what, double cost) {
  return fmt::format("{} is {}, but costs lie in 0.01 to 10000", what, cost);
}

absl::Status ApplyOptions(const Source& source, ImportedMap& imported) {
  const ReadOptions& options = source.options();
  if (options.blocked) MAPS_RETURN_IF_ERROR(ApplyBlocked(source, *options.blocked, imported));
  for (const auto& [word, cost] : options.costs) {
    MAPS_RETURN_IF_ERROR(ApplyCost(source, word, cost, imported));
  }
  for (const auto& [word, color] : options.terrain_colors) {
    MAPS_ASSIGN_OR_RETURN(const Symbols symbols,
                          Resolve(source, imported.map, "--terrain-color", word));
    for (const std::string& symbol : symbols) {
      const std::optional<std::uint8_t> id = FindSymbol(imported.map, symbol);
      if (!id) return source.Refuse("--terrain-color: the legend lacks " + Quoted(symbol));
      imported.map.legend[*id].color = color;
    }
  }
  if (options.topology) {
    Topology& topology = imported.map.topology;
    if (topology != Topology::kSquare && topology != *options.topology) {
      return source.Refuse(fmt::format("--topology is {}, but the file says {}",
                                       TopologyName(*options.topology), TopologyName(topology)));
    }
    topology = *options.topology;
  }
  Placement& placement = imported.map.placement;
  placement.cell_size = options.cell_size.value_or(placement.cell_size);
  placement.y_up = options.y_up.value_or(placement.y_up);
  if (options.origin) {
    placement.origin_x = (*options.origin)[0];
    placement.origin_y = (*options.origin)[1];
  }
  return absl::OkStatus();
}

}  // namespace wayline::maps
